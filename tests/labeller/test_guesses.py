"""What the user says wins over what was guessed, whatever they say first."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from selenium.webdriver import Keys

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.labeller.examples import marks_from
from scrapy_treewrapper.labeller.resuming import State
from scrapy_treewrapper.labeller.sheet import Sheet
from scrapy_treewrapper.labeller.workspace import Workspace
from scrapy_treewrapper.labels.files import read_entries
from tests.labeller.desk import Desk, labels
from tests.support.browser import Tab

TEAS = [["Assam", "Sencha", "Oolong", "Matcha", "Rooibos"], ["Puer", "Chai", "Mate", "Ceylon", "Nilgiri"]]
ORGANIC = {"Oolong", "Chai", "Ceylon"}


def card(tea, kind=""):
    badge = '<em class="bio">Organic</em>' if tea in ORGANIC else ""
    stars = "".join(f'<i class="{"on" if n < stars_of(tea) else "off"}"></i>' for n in range(5))
    grams = "–" if tea == "Sencha" else f"{len(tea)}0"
    return f"""<li class="result {kind}"><h2><a href="/tea/{tea.lower()}">{tea} loose leaf tea</a></h2>{badge}
    <span class="price">${len(tea)}.{ord(tea[0])}</span> <p class="note">Picked by hand on the {tea} estate.</p>
    <div class="stars">{stars if tea != "Mate" else ""}</div><dl><dt>Grams:</dt><dd>{grams}</dd></dl></li>"""


def stars_of(tea):
    return 1 if tea == "Matcha" else 2 + len(tea) % 4


def page(number, advert):
    """Nothing says that the second entry is an advert, so the suggestion takes it."""
    first, *rest = map(card, TEAS[number])
    form = '<form action="/search"><input name="q"><button>Search</button></form>'
    more = f'<button data-url="/more?page={number + 2}">Load more</button>'
    return (
        f"<html><body>{form}<h1>Teas</h1><ul>{first}{card(advert, 'from-friends')}{''.join(rest)}</ul>{more}"
    )


PAGES = page(0, "Mower"), page(1, "Spanish")
TITLES = [[f"{tea} loose leaf tea" for tea in teas] for teas in TEAS]


def row_of(desk, word):
    return next(
        n for n, record in enumerate(desk.records) if any(word in str(one) for one in record.values())
    )


def resumed(desk):
    old = desk.workspace
    entries = {entry.page: entry for entry in read_entries(old.labels_path, may_be_empty=True)}
    examples = [entries[one.name].example_on(one.page) if one.name in entries else None for one in old.sheets]
    marks = State.read(old.labels_path).restored(marks_from(examples, old.sheets), old.sheets)
    return Desk(Workspace(old.sheets, marks, old.labels_path, old.wrapper_path)).on(desk.page)


@pytest.mark.parametrize("is_resumed", [False, True])
def test_an_advert_that_is_rejected_on_one_page_leaves_all(desk, tmp_path, is_resumed):
    desk = desk(*PAGES).do("accept_suggestion")
    assert "Mower" in str(labels(tmp_path))
    desk = (resumed(desk) if is_resumed else desk).on(1)
    desk.do("reject_record", row=row_of(desk, "Spanish"))
    assert [desk.on(n).column("title") for n in (0, 1)] == TITLES
    assert desk.amber == []
    assert tw.learn(tw.read_labels(tmp_path / "labels.jsonl")).extract(PAGES[0])[1]["title"] == TITLES[0][1]
    assert resumed(desk).do("remove_field", field="title").column("url")[1].endswith("/chai")


def stories(number):
    """The learner has no reading for a byline without the elements inside it."""
    entries = (
        f"""<article><h2><a href="/{tea.lower()}">News of the {tea} harvest</a></h2>
        <span class="byline">Posted by {tea}fan <time>{n + 1} May 2024</time> from the <cite>{tea[::-1]}</cite> desk</span>
        <p>It rained for {n + 2} weeks on the {tea} estate, and the leaves are small this year.</p></article>"""
        for n, tea in enumerate(TEAS[number])
    )
    return f"<html><body><h1>News</h1><main>{''.join(entries)}</main>"


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_column_keeps_its_rule_until_the_user_speaks_against_it(desk, is_resumed):
    desk = desk(stories(0), stories(1)).do("keep_columns", on=True)
    suggested = desk.workspace.suggestions()[0].wrapper
    shown = suggested.extract(desk.workspace.sheets[1].page)
    assert shown[0]["author"] == "Puerfan from the desk"
    assert desk.do("accept_suggestion").on(1).records == shown
    desk = (resumed(desk) if is_resumed else desk).do("rename_field", field="author", name="by")
    desk.label("Puer harvest", "title", selected="Puer").label("Chai harvest", "title", selected="Chai")
    assert desk.column("title") == TEAS[1]
    assert desk.column("by") == [record["author"] for record in shown]


def test_a_badge_or_one_star_needs_no_other_click_in_its_record(desk):
    desk = (
        desk(*PAGES)
        .label("Assam loose", "title")
        .label("Sencha loose", "title")
        .label("Mower loose", "title")
    )
    desk.label("//em", "organic", "Yes").label("//li[5]//i", "stars", "Count").on(1)
    found = {record["title"].split()[0]: (record["organic"], record["stars"]) for record in desk.records}
    assert found == {tea: (tea in ORGANIC, None if tea == "Mate" else stars_of(tea)) for tea in found}
    assert len(found) == 6


def test_a_suggested_column_with_a_dash_can_be_numbers(desk):
    desk = desk(*PAGES).do("keep_columns", on=True).do("accept_suggestion")
    desk.do("set_number", field="grams", on=False).do("set_number", field="grams", on=True)
    assert desk.column("grams")[:4] == [50, 50, None, 60]


def test_an_action_with_wide_effects_says_so(desk):
    desk = desk(*PAGES).label("Assam loose", "title").label("Mower loose", "title").label("$5.65", "price")
    assert desk.found["effect"] == ""
    desk.do("remove_record", record=1)
    assert desk.found["effect"].startswith("That removed ")


def test_what_a_click_most_likely_means(desk):
    head = '<meta name="description" content="Tea"><meta property="og:image" content="/a.png">'
    desk = desk(f'{head}<p><span class="rate r2" title="2 out of 5"></span><span class="new"></span></p>')
    assert desk.choices("//span")[0]["value"] == "2 out of 5"
    offered = desk.label("//meta", "summary").choices("//meta", nth=1)
    assert offered[0]["value"] == "http://shop.example/a.png"
    assert not any(one["field"] for one in offered)


ACTIONS = st.tuples(
    st.sampled_from(["reject", "keep", "click", "badge", "answer", "rename", "resume", "all"]),
    st.integers(0, 1),
    st.integers(0, 4),
)


@settings(max_examples=12, phases=[Phase.generate])  # Shrinking would learn for minutes.
@given(st.lists(ACTIONS, min_size=3, max_size=6))
def test_truthful_actions_are_never_lost(tmp_path_factory, actions):
    folder = tmp_path_factory.mktemp("labels")
    sheets = [
        Sheet(f"{n}.html", as_page(html, f"http://shop.example/?page={n}")) for n, html in enumerate(PAGES)
    ]
    desk = Desk(Workspace(sheets, marks_from([None] * 2, sheets), folder / "labels.jsonl", folder / "w.json"))
    desk.do("accept_suggestion")
    confirmed, rejected, price = {}, set(), "price"
    for action, number, position in actions:
        desk.on(number)
        tea, advert = TEAS[number][position], ("Mower", "Spanish")[number]
        is_shown, said = advert in str(desk.records), confirmed.setdefault((number, tea), {})
        if action == "reject" and is_shown:
            desk.do("reject_record", row=row_of(desk, advert))
            rejected.add((number, advert))
        elif action == "keep" or (action == "all" and not is_shown):
            said |= {key: value for key, value in desk.records[row_of(desk, tea)].items() if key != price}
            desk.do("accept_record", row=row_of(desk, tea)) if action == "keep" else desk.do("accept_page")
        elif action == "click" and "estate" not in said:
            desk.label(f"the {tea} estate", "estate", selected=tea)
            said["estate"] = tea
        elif action == "badge" and tea in ORGANIC and "organic" not in said:
            desk.label(f"//li[contains(., '{tea}')]/em", "organic", "Yes")
            said["organic"] = True
        elif action == "answer" and (
            asked := [one for one in desk.found["questions"] if advert in one["message"]]
        ):
            desk.do("reject_asked", key=asked[0]["key"])
            rejected.add((number, advert))
        elif action == "rename":
            desk.do("rename_field", field=price, name=(price := f"{price}s"))
        elif action == "resume":
            desk = resumed(desk)
        for (index, name), values in confirmed.items():
            record = desk.on(index).records[row_of(desk, name)]
            assert {key: record[key] for key in values if values[key] is not None}.items() <= values.items()
            assert record[price] == float(f"{len(name)}.{ord(name[0])}")
        assert not any(name in str(desk.on(index).records) for index, name in rejected)


def test_from_the_suggestion_to_a_saved_wrapper_by_keys(browser, serve, tmp_path):
    size = browser.get_window_size()
    browser.set_window_size(1366, 650)
    tab = Tab(browser, serve(*PAGES).url)
    assert "/more?page=2" in tab.texts("#next-page")[0]
    tab.type("u")
    assert tab.texts("#examples .chip") == []
    tab.press(tab.find("#fields input")[0])
    tab.type(Keys.END + "s" + Keys.ENTER)
    tab.type("z", holding=Keys.CONTROL)
    assert tab.find("#fields input")[0].get_property("value") == "title"
    browser.execute_script(
        "document.getElementById('problems').append(...Array(30).fill('A doubt').map(t => new Option(t)))"
    )
    bottoms = "return ['records', 'next-page'].map(id => innerHeight - document.getElementById(id).getBoundingClientRect().bottom)"
    assert min(browser.execute_script(bottoms)) >= 0
    browser.set_window_size(size["width"], size["height"])
    tab.click("Search")
    tab.press_button("This is the search form")
    tab.type("s", holding=Keys.CONTROL)
    said = tab.texts("#saved-body")[0]
    assert "/more?page=2" in said
    assert "--form-field 'q={query}'" in said
    assert (
        tw.load(tmp_path / "wrapper.json")
        .next_page(PAGES[0], "http://shop.example/")
        .endswith("/more?page=2")
    )
