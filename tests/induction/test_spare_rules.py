"""Where a field's rules find nothing, its spare rules vote. They fill a gap, and never invent a value."""

import json

import pytest

import scrapy_treewrapper as tw
from tests.support.learning import document, example, extract, learned, stored

TEAS = {"Assam Gold": "$4.50", "Sencha Fuji": "$6.25", "Oolong Jade": "$7.80"}
ELSEWHERE = (
    '<div class="more"><h2>Also</h2><div><a href="/lid">Lid</a><span class="price">$1.25</span></div></div>'
)


def product(name, price, heading='<h1 class="title">{}</h1>', more=""):
    data = json.dumps({"@type": "Product", "name": name})
    amount = f'<span class="price">{price}</span>' if price else ""
    return (
        f'<script type="application/ld+json">{data}</script><div class="product">{heading.format(name)}'
        f'<div class="buy">{amount}<button>Add</button></div></div>{more}'
    )


@pytest.fixture(scope="module")
def wrapper():
    return learned(
        *(example(product(*tea), dict(zip(("name", "price"), tea, strict=True))) for tea in TEAS.items())
    )


def test_another_place_on_the_page_gives_the_value(wrapper):
    page = product("Keemun Hao", "$9.75", heading="<p><b>{}</b></p>")
    assert extract(wrapper, page) == [{"name": "Keemun Hao", "price": "$9.75"}]


def test_the_like_of_the_value_outside_its_box_does_not(wrapper):
    assert extract(wrapper, product("Keemun Hao", None, more=ELSEWHERE)) == [{"name": "Keemun Hao"}]


def test_a_rule_that_was_edited_by_hand_is_never_outvoted(wrapper, tmp_path):
    content = json.loads(stored(wrapper))
    assert content["fields"]["name"]["stand_ins"]
    content["fields"]["name"]["rules"] = [{"path": "button"}]
    (tmp_path / "edited.json").write_text(json.dumps(content))
    assert extract(tw.load(tmp_path / "edited.json"), product("Keemun Hao", "$9.75"))[0]["name"] == "Add"


def test_a_page_gives_the_same_whatever_was_read_before(wrapper):
    pages = [
        document(product("Mate", "$3.10", heading=heading)) for heading in ("<h1>{}</h1>", "<p>{}</p>", "")
    ]
    assert [wrapper.extract(page) for page in pages] == [wrapper.extract(page) for page in pages[::-1]][::-1]


@pytest.mark.parametrize("weight", [-0.1, 2, "heavy", True, None])
def test_a_weight_that_is_no_share_is_refused(wrapper, tmp_path, weight):
    content = json.loads(stored(wrapper))
    content["fields"]["name"]["stand_ins"][0]["weight"] = weight
    (tmp_path / "edited.json").write_text(json.dumps(content))
    with pytest.raises(
        tw.TreeWrapperError, match=r'"name", stand_in 1.*"weight" must be a number from 0 to 1'
    ):
        tw.load(tmp_path / "edited.json")


def test_the_profile_takes_one_line_of_the_file(wrapper):
    *_, profile, end = stored(wrapper).splitlines()
    assert (json.loads(f"{{{profile}}}").keys(), end) == ({"profile"}, "}")


def album(name, released):
    rows = f"<tr><td>Label</td><td>Leaf</td></tr><tr><td>Released</td><td>{released}</td></tr>"
    return f'<div class="album"><h1>{name}</h1><table>{rows}</table></div>'


def test_a_value_whose_cell_has_gained_other_parts_is_doubted():
    dates = {"First Flush": "Mar 4, 2019", "Monsoon": "Jul 12, 2020", "Autumnal": "Oct 30, 2021"}
    wrapper = learned(
        *(example(album(n, f'<a href="/day">{d}</a>'), {"name": n, "released": d}) for n, d in dates.items())
    )
    link = '<a href="/day">Dec 1, 2022</a>'
    assert not wrapper.diagnose(document(album("Winter", link)))
    (problem,) = wrapper.diagnose(document(album("Winter", f"{link} <span>at Tea Fair 81</span>")))
    assert problem.field == "released"


def article(authors, box="{}"):
    def byline(names, more=""):
        links = "".join(f'<a rel="author" href="/by/{name[0]}">{name}</a> ' for name in names)
        return f'<div class="post-info{more}">{links}</div>'

    related = "".join(f"<div><h4>Story {n}</h4>{byline([f'Desk {n}'], ' teaser')}</div>" for n in range(3))
    return f"<main>{box.format(byline(authors))}<p>Text.</p><div><div>{related}</div></div></main>"


def test_a_list_leaves_out_its_likes_in_teasers_however_many_the_pages_have():
    pages = {"Ash Desk": "{}", "Birch Desk": "<section>{}</section>", "Cedar Desk": "<header>{}</header>"}
    wrapper = learned(*(example(article([name], box), {"authors": [name]}) for name, box in pages.items()))
    names = ["Elm Desk", "Fir Desk"]
    assert extract(wrapper, article(names, "<aside>{}</aside>")) == [{"authors": names}]
