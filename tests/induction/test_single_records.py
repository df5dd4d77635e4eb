"""Pages that are one record each."""

import pytest

import scrapy_treewrapper as tw
from tests.support.learning import example, extract

TIDES = {"Pages": "212", "ISBN": "9780000000019", "Year": "1999"}
DUNES = {"Pages": "98", "ISBN": "9780000000026", "Year": "2004"}


def learned(page, field="isbn", caption="ISBN"):
    books = {"Tides": TIDES, "Dunes": DUNES}
    return tw.learn(
        [
            example(page(title, facts), {"title": title, field: facts[caption]})
            for title, facts in books.items()
        ]
    )


@pytest.mark.parametrize(
    ("box", "row"),
    [
        ("table", "<tr><th>{}</th><td>{}</td></tr>"),
        ("table", "<tr><td><b>{}</b></td><td>{}</td></tr>"),
        ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ("ul", "<li><b>{}:</b> {}</li>"),
        ("ul", "<li>{}: {}</li>"),
        ("ul", "<li>{}: <span>{}</span></li>"),
        ("div", "<b>{}</b> {}<br>"),
        ("div", "{}: {}<br>"),
        ("div", "{}: {} | "),
        ("div", "<h4>{}</h4><p>{}</p>"),
        ("div", '<div class="fact"><div class="k">{}</div><div class="v"><span>{}</span></div></div>'),
        ("div", "<p><b>{1}</b> <small>{0}</small></p>"),
        ("div", '<p><img alt="{}"><span>{}</span></p>'),
    ],
)
@pytest.mark.parametrize(("field", "caption"), [("isbn", "ISBN"), ("length", "Pages")])
def test_a_value_is_known_by_its_caption(box, row, field, caption):
    def page(title, facts):
        return f'<h1>{title}</h1><{box} class="facts">{"".join(row.format(*fact) for fact in facts.items())}</{box}>'

    wrapper = learned(page, field, caption)
    moved = {"Year": "2011", "Shelf": "12", caption: "333", "Weight": "400"}
    assert extract(wrapper, page("Fens", moved)) == [{"title": "Fens", field: "333"}]
    assert extract(wrapper, page("Moors", {"Shelf": "301", "Weight": "5", "Year": "1961"})) == [
        {"title": "Moors"}
    ]


def test_a_caption_above_its_value():
    def page(title, facts):
        head, row = (
            "".join(f"<{tag}>{cell}</{tag}>" for cell in cells)
            for tag, cells in (("th", facts), ("td", facts.values()))
        )
        return f"<h1>{title}</h1><table><tr>{head}</tr><tr>{row}</tr></table>"

    assert extract(learned(page), page("Fens", {"ISBN": "333", "Year": "2011"})) == [
        {"title": "Fens", "isbn": "333"}
    ]


def test_one_example_is_enough_for_a_caption():
    def page(facts):
        return (
            "<table>" + "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in facts.items()) + "</table>"
        )

    wrapper = tw.learn([example(page(TIDES), {"code": TIDES["ISBN"], "made": "1999"}, complete=True)])
    assert extract(wrapper, page({"Year": "2011", "ISBN": "333"})) == [{"code": "333", "made": "2011"}]


def product(name, price, frame="{}"):
    return frame.format(
        f'<main class="product"><h1>{name}</h1><div class="buy"><span class="price">{price}</span></div></main>'
    )


@pytest.mark.parametrize("frame", ["{}", '<div id="site"><nav><a href="/">Home</a></nav>{}</div>'])
@pytest.mark.parametrize("fields", [("name",), ("name", "price")])
def test_the_error_page_of_the_same_site_gives_nothing(frame, fields):
    labels = [{"name": "Desk lamp", "price": "$18"}, {"name": "Floor lamp", "price": "$64"}]
    wrapper = tw.learn([example(product(**r, frame=frame), {f: r[f] for f in fields}) for r in labels])
    assert extract(wrapper, frame.format("<h1>Page not found</h1><p>Sorry.</p>")) == []
    assert extract(wrapper, frame.format('<main class="product"><h1>Shade</h1></main>')) == [
        {"name": "Shade"}
    ]


def test_a_page_labelled_as_empty_gives_nothing():
    missing = '<main class="product gone"><h1>No longer sold</h1></main>'
    examples = [example(product(name, "$1"), {"name": name}) for name in ("Desk lamp", "Floor lamp")]
    wrapper = tw.learn([*examples, example(missing, complete=True)])
    assert extract(wrapper, missing) == []
    assert extract(wrapper, product("Shade", "$2")) == [{"name": "Shade"}]


def test_a_value_that_is_the_same_in_all_examples_is_not_learned_by_heart():
    def page(name, state):
        return f'<h1>{name}</h1><p><a class="{state.lower()}" title="{state}">{state}</a> <a href="/help">Help</a></p>'

    wrapper = tw.learn(
        [example(page(name, "Available"), {"name": name, "state": "Available"}) for name in "AB"]
    )
    assert extract(wrapper, page("C", "Reserved")) == [{"name": "C", "state": "Reserved"}]


def test_two_templates():
    old = '<div id="item"><h2>{}</h2><b class="cost">{}</b></div>'
    labels = [
        {"name": "Desk lamp", "price": "$18"},
        {"name": "Floor lamp", "price": "$64"},
        {"name": "Bulb", "price": "$2"},
    ]
    pages = [product(**labels[0]), product(**labels[1]), old.format(*labels[2].values())]
    wrapper = tw.learn([example(page, record) for page, record in zip(pages, labels, strict=True)])
    for page in (product("Shade", "$5"), old.format("Shade", "$5")):
        assert extract(wrapper, page) == [{"name": "Shade", "price": "$5"}]


def test_a_value_with_or_without_a_link():
    def page(title, maker):
        return f"<h1>{title}</h1><dl><dt>Maker</dt><dd>{maker}</dd></dl>"

    wrapper = tw.learn(
        [
            example(page(t, f'<a href="/{m}">{m}</a>'), {"title": t, "by": m})
            for t, m in (("A", "Oak"), ("B", "Elm"))
        ]
    )
    assert extract(wrapper, page("C", "Ash")) == [{"title": "C", "by": "Ash"}]


@pytest.mark.parametrize(
    ("item", "separator", "box"),
    [
        ("<li>{}</li>", "", "<h4>{}</h4><ul>{}</ul>"),
        ("<a href='#'>{}</a>", ", ", "<p><b>{}:</b> {}</p>"),
        ("<a href='#'>{}</a>", ", ", "<b>{}:</b> {}<br>"),
        ("<a href='#'>{}</a>", ", ", "{}: {}<br>"),
        ("<dd>{}</dd>", "", "<dt>{}</dt>{}"),
        ("{}", ", ", "<p>{}: {}</p>"),
        ("{}", " | ", "<p><b>{}</b> <span>{}</span></p>"),
        ("{}", "<br>", "<h4>{}</h4><p>{}</p>"),
    ],
)
def test_a_list_under_its_caption(item, separator, box):
    def page(name, **lists):
        boxes = (
            box.format(caption, separator.join(map(item.format, values))) for caption, values in lists.items()
        )
        return f'<h1>{name}</h1><div class="facts">{"".join(boxes)}</div>'

    soup, stew = ["Leek", "Sea salt"], ["Beans", "Onion", "Thyme"]
    wrapper = tw.learn(
        [
            example(page("Soup", Needs=soup, Tools=["Pot", "Ladle"]), {"name": "Soup", "parts": soup}),
            example(page("Stew", Needs=stew, Tools=["Pan"]), {"name": "Stew", "parts": stew}),
        ]
    )
    for parts in (["Oil"], list("ABCDEFG")):
        assert extract(wrapper, page("Dip", Tools=["Bowl"], Needs=parts, Serves=["Two"])) == [
            {"name": "Dip", "parts": parts}
        ]
    assert wrapper.extract(page("Ice", Tools=["Tray"])) == [{"name": "Ice", "parts": []}]


def test_a_caption_that_turns_plural():
    def page(caption, *names):
        return f"<dl><dt>{caption}:</dt><dd>{' '.join(f'<a>{n}</a>' for n in names)}</dd><dt>Shelf:</dt><dd><a>7</a></dd></dl>"

    wrapper = tw.learn([example(page("Maker", name), {"by": [name]}) for name in ("Oak", "Elm")])
    assert extract(wrapper, page("Makers", "Ash", "Fir")) == [{"by": ["Ash", "Fir"]}]


def test_two_values_of_a_list_give_all_of_it():
    body = '<h1>Soup</h1><ul class="needs"><li>Leek</li><li>Salt</li><li>Oil</li><li>Dill</li></ul>'
    wrapper = tw.learn([example(body, {"name": "Soup", "needs": ["Leek", "Salt"]})])
    assert extract(wrapper, body)[0]["needs"] == ["Leek", "Salt", "Oil", "Dill"]


def test_a_page_that_looks_like_a_list_is_pointed_out():
    body = "".join(f"<li><h3>{name}</h3><b>${len(name)}</b></li>" for name in ("Kettle", "Pan", "Whisk"))
    with pytest.warns(UserWarning, match="looks like a list.*label a second record"):
        wrapper = tw.learn([example(f"<ul>{body}</ul>", {"name": "Kettle", "price": "$6"})])
    assert extract(wrapper, f"<ul>{body}</ul>") == [{"name": "Kettle", "price": "$6"}]


def teas_with_optional_tags():
    tags = [
        "<li>loose</li>",
        "<li>green</li><li>bagged</li>",
        "",
        "<li>loose</li>",
        "<li>red</li><li>dried</li>",
    ]
    hits = (
        f'<div class="hit"><h2>{name}</h2><b>${len(name)}</b><ul class="tags">{own}</ul></div>'
        for name, own in zip(("Assam", "Bancha", "Rooibos", "Mate", "Hibiscus"), tags, strict=True)
    )
    return f'<div id="hits">{"".join(hits)}</div><a href="?p=2">Next</a>'


def test_a_short_list_with_optional_parts_is_pointed_out_too():
    with pytest.warns(UserWarning, match="looks like a list"):
        tw.learn([example(teas_with_optional_tags(), {"name": "Assam", "price": 5})])


@pytest.mark.filterwarnings("error")
def test_one_record_of_a_list_and_its_next_link_give_the_whole_list():
    body = teas_with_optional_tags()
    wrapper = tw.learn([example(body, {"name": "Assam", "price": 5}, next_page="Next")])
    assert [record["price"] for record in extract(wrapper, body)] == [5, 6, 7, 4, 8]


def test_a_promotion_above_does_not_take_the_value():
    wrapper = tw.learn(
        [example(product(n, p), {"name": n, "price": p}) for n, p in (("Lamp", "$18"), ("Bulb", "$2"))]
    )
    promotion = '<aside><h1>Sale</h1><span class="price">$99</span></aside>'
    assert extract(wrapper, promotion + product("Shade", "$5")) == [{"name": "Shade", "price": "$5"}]


def test_a_note_among_the_items_of_a_list():
    def page(*names, note=""):
        return (
            "<dl><dt>Makers:</dt><dd>"
            + "".join(f'<span class="firm">{name}</span>' for name in names)
            + f"{note}</dd></dl>"
        )

    wrapper = tw.learn([example(page(*names), {"by": list(names)}) for names in (("Oak", "Elm"), ("Ash",))])
    assert extract(wrapper, page("Fir", note="<span>(and others)</span>")) == [{"by": ["Fir"]}]
