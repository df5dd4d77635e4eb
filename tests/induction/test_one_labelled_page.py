"""One labelled page leaves much open. The learner settles it as the person who labelled would."""

import json

import pytest

import scrapy_treewrapper as tw

TEAS = "Assam Sencha Oolong Matcha Rooibos Keemun".split()


def learned(pages, record):
    return tw.learn([tw.Example(pages[0], [record])], unlabelled=pages[1:])


def test_a_rule_does_not_take_its_own_label_for_a_caption():
    page = "<main><h1>{0} tea</h1><div class=story><p><b>{0} tea.</b> Picked by hand.</p></div></main>".format
    wrapper = learned([page("Assam")], {"title": "Assam tea"})
    assert wrapper.extract(page("Sencha")) == [{"title": "Sencha tea"}]


def test_the_text_that_a_visitor_sees_wins_over_its_copy_in_metadata():
    page = (
        '<head><meta property="og:description" content="{}"></head>'
        "<body><h1>Tea</h1><article class=box>{}</article></body>"
    ).format
    texts = [f"{name} is picked by hand in spring." for name in TEAS]
    pages = [page(texts[0], texts[0]), *(page(f"Buy it now: {text}", text) for text in texts[1:])]
    assert learned(pages, {"summary": texts[0]}).extract(pages[3]) == [{"summary": texts[3]}]


def test_a_list_that_was_shown_with_one_entry_takes_them_all():
    def page(*growers):
        links = ", ".join(f'<a href="/g/{name}">{name} Estate</a>' for name in growers)
        return f'<h1>Tea</h1><h3 class="growers">by {links}</h3>'

    pages = [*map(page, TEAS), page("Assam", "Keemun")]
    wrapper = learned(pages, {"growers": ["Assam Estate"]})
    assert wrapper.extract(pages[-1]) == [{"growers": ["Assam Estate", "Keemun Estate"]}]


def test_a_state_that_all_examples_share_is_no_caption():
    page = "<h1>{0}</h1><p class=stock>{1}</p><div class=description>{0} is picked by hand.</div>".format
    examples = [
        tw.Example(page(tea, "In stock"), [{"text": f"{tea} is picked by hand."}]) for tea in TEAS[:3]
    ]
    assert tw.learn(examples).extract(page("Mate", "Sold out")) == [{"text": "Mate is picked by hand."}]


def test_a_whole_element_wins_over_a_mention_in_a_captioned_text():
    page = "<h1>{0}</h1><dl><dt>Order</dt><dd>Ask for {0}{1}</dd></dl>".format
    wrapper = tw.learn([tw.Example(page(tea, ""), [{"name": tea}]) for tea in TEAS[:2]])
    assert wrapper.extract(page("Mate", " at the till")) == [{"name": "Mate"}]


def test_the_first_picture_of_a_gallery_is_not_counted_from_the_end():
    def page(tea, pictures):
        gallery = "".join(f"<li><img src='/{tea}-{number}.jpg'></li>" for number in range(pictures))
        return f"<ul><li><img src='/logo.png'></li></ul><h1>{tea}</h1><ul>{gallery}</ul>"

    wrapper = tw.learn([tw.Example(page(tea, 3), [{"image": f"/{tea}-0.jpg"}]) for tea in TEAS[:2]])
    assert [wrapper.extract(page("Mate", n)) for n in (1, 5)] == [[{"image": "/Mate-0.jpg"}]] * 2


def _items(names, tag="li"):
    return "".join(f"<{tag}>{name} leaves</{tag}>" for name in names)


def _leaves(names):
    return [f"{name} leaves" for name in names]


@pytest.mark.parametrize(
    ("heading", "part", "box"), [("h2", "h3", "ul"), ("h3", "p", "ol"), ("h4", "b", "ul")]
)
def test_a_list_under_a_heading_may_come_in_parts(heading, part, box):
    def page(lists):
        rest = f"<{heading}>Steps</{heading}><{box}><li>Boil water.</li><li>Wait a while.</li></{box}>"
        return f"<main><h1>Blend</h1><{heading}>Contents</{heading}>{lists}{rest}</main>"

    wrapper = learned([page(f"<{box}>{_items(TEAS[:3])}</{box}>")], {"teas": _leaves(TEAS[:3])})
    parts = "".join(f"<{part}>Part</{part}><{box}>{_items(some)}</{box}>" for some in (TEAS[:2], TEAS[2:]))
    assert wrapper.extract(page(parts)) == [{"teas": _leaves(TEAS)}]


def test_the_further_parts_of_a_list_on_an_unlabelled_page_are_not_avoided():
    def page(*groups):
        parts = "".join(f"<h4>Part {n}</h4><ol>{_items(group)}</ol>" for n, group in enumerate(groups))
        return f"<h1>Blend</h1><div class=contents><div>{parts}</div></div>"

    pages = [page(TEAS[:3]), page(TEAS[:1], TEAS[1:3], TEAS[3:])]
    assert learned(pages, {"teas": _leaves(TEAS[:3])}).extract(pages[1]) == [{"teas": _leaves(TEAS)}]


def test_entries_of_several_kinds_are_expected_on_unlabelled_pages_too():
    def page(tea):
        parts = f"<span class=street>{tea} Road</span> <span class=town>{tea}ville</span> <span class=region>{tea}shire</span>"
        return f"<h1>Shop</h1><p><b>{'Upper' if tea == 'Assam' else tea} Heights</b><span class=adr>{parts} <a class=zip>{tea} Post</a></span></p>"

    def address(tea):
        return {"address": [f"{tea} Road", f"{tea}ville", f"{tea}shire", f"{tea} Post"]}

    assert learned([*map(page, TEAS)], address("Assam")).extract(page("Mate")) == [address("Mate")]


def test_a_span_that_an_editor_left_in_a_value_is_not_asked_for():
    def page(names, spans):
        steps = (
            f"<span>{name} leaves</span>" if span else f"{name} leaves"
            for name, span in zip(names, spans, strict=True)
        )
        return "<h1>Blend</h1>" + "".join(f"<div class=step-text>{step}</div>" for step in steps)

    wrapper = learned([page(TEAS[:3], [True] * 3)], {"steps": _leaves(TEAS[:3])})
    assert wrapper.extract(page(TEAS[3:], [False, True, False])) == [{"steps": _leaves(TEAS[3:])}]


def test_the_colon_of_a_clock_ends_no_caption():
    page = "<h1>News</h1><p class=time-x7k2p><span>{}</span><span>Tea Times</span></p>".format
    wrapper = learned([page("2024年3月4日 16:05")], {"sent": "2024年3月4日 16:05"})
    assert wrapper.extract(page("2024年5月6日 09:30")) == [{"sent": "2024年5月6日 09:30"}]


@pytest.mark.parametrize(("title", "slug"), [("Iced Mint Tea", "iced-mint-tea"), ("Thé glacé", "the_glace")])
def test_a_name_that_is_made_of_the_value_is_not_asked_for(title, slug):
    page = "<h2>Teas</h2><section><h2 id={1}>{0}</h2><p>Good.</p></section>".format
    wrapper = learned([page(title, slug)], {"title": title})
    assert wrapper.extract(page("Hot Chai", "hot-chai")) == [{"title": "Hot Chai"}]
    assert slug not in wrapper.describe()


def test_a_number_that_ends_the_address_is_not_read_as_a_link():
    page = "<link rel=canonical href='https://shop.example/tea/{0}'><h1>Tea</h1><p>Item no: {0}</p>".format
    wrapper = tw.learn([tw.Example(page("70412"), [{"sku": "70412"}], url="https://shop.example/tea/70412")])
    assert wrapper.extract(page("55190"), "https://shop.example/tea/55190") == [{"sku": "55190"}]


def test_the_first_value_of_a_table_of_facts_heads_no_column():
    rows = "<tr><td>Kind</td><td>{}</td></tr><tr><td>Maker</td><td><a>{}</a></td></tr>"
    page = f"<h1>Pot</h1><table>{rows}<tr><td>Care</td><td>By hand</td></tr><tr><td>Lid</td><td>Yes</td></tr></table>".format
    assert learned([page("Teapot", "Kiln")], {"brand": "Kiln"}).extract(page("Mug", "Clay")) == [
        {"brand": "Clay"}
    ]


def _linked(content):
    return f'<script type="application/ld+json">{json.dumps({"@type": "Recipe", **content})}</script>'


def test_a_list_is_read_where_it_has_the_order_of_its_labels():
    def page(names):
        return f"{_linked({'genre': sorted(_leaves(names))})}<ul>{_items(['Home'])}</ul><div class=box><ul>{_items(names)}</ul></div>"

    wrapper = learned([page(TEAS[:4])], {"tags": _leaves(TEAS[:4])})
    assert wrapper.extract(page(TEAS[::-1])) == [{"tags": _leaves(TEAS[::-1])}]


def test_the_steps_of_linked_data_are_found_in_sections():
    steps = [{"@type": "HowToStep", "text": text} for text in _leaves(TEAS)]
    wrapper = learned([_linked({"recipeInstructions": steps[:3]})], {"steps": _leaves(TEAS[:3])})
    section = {"@type": "HowToSection", "itemListElement": steps[2:5]}
    page = _linked({"recipeInstructions": [*steps[:2], section, steps[5]]})
    assert wrapper.extract(page) == [{"steps": _leaves(TEAS)}]
