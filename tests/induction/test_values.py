"""Finding a label in a text, an attribute or a part of one, and reading the same from other records."""

from html import escape

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from tests.support.learning import example, extract


def rows(*contents):
    items = (
        f'<li class="row"><h3>Row {"abcdefgh"[n]}</h3>{content}</li>' for n, content in enumerate(contents)
    )
    return f"<ul>{''.join(items)}</ul>"


def values(template, labelled, others, **options):
    """Learn from {what is written: its label}, and read the values of `others`."""
    records = [{"name": f"Row {'abcdefgh'[n]}", "value": label} for n, label in enumerate(labelled.values())]
    wrapper = tw.learn([example(rows(*map(template.format, labelled)), *records)], **options)
    return [record.get("value") for record in extract(wrapper, rows(*map(template.format, others)))]


@pytest.mark.parametrize(
    ("labelled", "expected"),
    [
        ({"93 points": "93", "7 points": "7"}, {"1 point": "1", "1,204 points": "1,204", "discuss": None}),
        ({"by fern | 3 h": "fern", "by moss_9 | 12 h": "moss_9"}, {"by old reed | 1 d": "old reed"}),
        ({"(oak.example)": "oak.example", "(elm.example)": "elm.example"}, {"(a (b) c)": "a (b) c"}),
        (
            {"Oak - Annals, 1999 - press": "1999", "Elm, Ash - 12 Notes, 2004 - web": "2004"},
            {"Fir - 2011 - web": "2011"},
        ),
        ({"Oslo, Norway": "Oslo", "Bergen, Norway": "Bergen"}, {"New Town, Wales": "New Town"}),
        ({"SKU: A-1": "A-1", "SKU: B-22": "B-22"}, {"SKU: SKU:3": "SKU:3", "Sold out": None}),
        ({"4.5 out of 5": "4.5", "3 out of 5": "3"}, {"5 out of 5": "5"}),
        ({"Page 2 of 31": "31", "Page 7 of 9": "9"}, {"Page 10 of 120": "120"}),
        ({"共12条评论": "12", "共7条评论": "7"}, {"共345条评论": "345"}),
        ({"a.*b [x] $1": "x", "a.*b [yy] $2": "yy"}, {"a.*b [z+] $3": "z+"}),
    ],
)
def test_a_part_of_a_text(labelled, expected):
    assert values("<p>{}</p>", labelled, expected) == list(expected.values())


@pytest.mark.parametrize(
    ("labelled", "expected"),
    [
        ({"$1,299.50": 1299.5, "$20": 20}, {"$1,300": 1300, "$0.99": 0.99, "-$5.25": -5.25, "Call us": None}),
        (
            {"1.299,50 €": 1299.5, "20,00 €": 20},
            {"1.300 €": 1300, "7,5 €": 7.5, "1.234.567,89 €": 1234567.89},
        ),
        ({"1&nbsp;299,50 zł": 1299.5, "12 zł": 12}, {"12 345 zł": 12345}),
        ({"4.25 kg": 4.25, "1.5 kg": 1.5}, {"3.125 kg": 3.125, "0.500 kg": 0.5}),
        ({"950 views": 950, "12 views": 12}, {"1.2k views": 1200, "3M views": 3000000, "1,024 views": 1024}),
        ({"4K screen": 4, "8K screen": 8}, {"5K screen": 5}),
        ({"-3 °C": -3, "12 °C": 12}, {"−7 °C": -7, "0 °C": 0}),
        ({"3 of 12 left": 12, "5 of 40 left": 40}, {"1 of 1,000 left": 1000}),
        ({"$12<sup>.50</sup>": 12.5, "$7<sup>.25</sup>": 7.25}, {"$1,100<sup>.05</sup>": 1100.05}),
    ],
)
def test_labels_that_are_numbers_give_numbers(labelled, expected):
    found = values('<p class="amount">{}</p>', labelled, expected)
    assert found == list(expected.values())
    assert list(map(type, found)) == list(map(type, expected.values()))


@pytest.mark.parametrize(
    ("template", "labelled", "expected"),
    [
        ('<a href="{}">See</a>', {"/a?x=1": "/a?x=1", "b": "https://shop.example/list/b"}, {"../c": "https://shop.example/c", "//cdn.example/d": "https://cdn.example/d"}),
        ('<a href="{}">See</a>', {"/thé vert": "https://shop.example/th%C3%A9%20vert", "/b": "/b"}, {"/c": "https://shop.example/c"}),
        ('<img src="/dot.gif" data-src="{}">', {"/a.jpg": "/a.jpg", "/b.jpg": "/b.jpg"}, {"/c.jpg": "https://shop.example/c.jpg"}),
        ('<img srcset="{0} 1x, /big{0} 2x">', {"/a.jpg": "/a.jpg", "/b.jpg": "/b.jpg"}, {"/c.jpg": "https://shop.example/c.jpg"}),
        ("<i style=\"background: url('{}')\"></i>", {"/a.jpg": "https://shop.example/a.jpg", "/b.jpg": "/b.jpg"}, {"/c.png": "https://shop.example/c.png"}),
        ('<time datetime="{}">today</time>', {"2020-01-02": "2020-01-02", "2021-03-04": "2021-03-04"}, {"1999-12-31": "1999-12-31"}),
        ('<p class="stars {}"></p>', {"Three": "Three", "One": "One"}, {"Five": "Five"}),
        ('<a href="mailto:{}">Write</a>', {"a@x.example": "a@x.example", "b@y.example": "b@y.example"}, {"c@z.example": "c@z.example"}),
        ('<x-rating :score="{}"></x-rating>', {"4.5": 4.5, "3": 3}, {"2.5": 2.5}),
    ],
)  # fmt: skip
def test_attributes_and_links(template, labelled, expected):
    assert values(template, labelled, expected) == list(expected.values())


@pytest.mark.parametrize(
    ("labelled", "expected"),
    [
        ({"Red fox": "Red fox", "Grey wolf": "Grey wolf"}, {"Arctic <em>fox</em>es <mark>run</mark>": "Arctic foxes run"}),
        ({"<em>Fox</em>": "Fox", "<em>Foxes</em>": "Foxes"}, {"Red <em>fox</em> den": "Red fox den"}),
        ({"One<br>two": "One two", "Six": "Six"}, {"A<br>B<script>c()</script><style>d{}</style><!-- e -->": "A B"}),
        ({"<i class='date'>May 1</i> Red fox": "Red fox", "Grey <b>wolf</b>": "Grey wolf"}, {"<i class='date'>June 2</i> A <b>den</b>": "A den"}),
        ({"Red <sup class='note'>1</sup>fox": "Red fox", "Elk<sup class='note'>2</sup> calf": "Elk calf"}, {"Old<sup class='note'>3</sup> <b>owl</b>": "Old owl"}),
        ({"It’s “fine”": "It's \"fine\"", "a&nbsp;b": " a  b "}, {"That’s&nbsp;it": "That’s it"}),
        ({"In stock": "IN STOCK", "Straße": "STRASSE"}, {"Sold out": "Sold out"}),
    ],
)  # fmt: skip
def test_text_with_markup_and_as_people_copy_it(labelled, expected):
    assert values("<p>{}</p>", labelled, expected) == list(expected.values())


@pytest.mark.parametrize(
    ("labelled", "expected"),
    [
        ({"A1, B2, C3": ["A1", "B2", "C3"], "D4": ["D4"]}, {"E,F, G H": ["E", "F", "G H"], "": None}),
        ({"By Oak, Elm and Ash.": ["Oak", "Elm", "Ash"], "By Fir.": ["Fir"]}, {"By Sandalwood and Yew.": ["Sandalwood", "Yew"]}),
        ({"Oak": ["Oak"], "Elm": ["Elm"]}, {"Ash, Fir": ["Ash", "Fir"]}),
        ({"Sizes: 38 / 40": [38, 40], "Sizes: 36 / 42 / 44": [36, 42, 44]}, {"Sizes: 8 / 9.5": [8, 9.5]}),
    ],
)  # fmt: skip
def test_a_list_inside_one_text(labelled, expected):
    assert values("<p>{}</p>", labelled, expected) == list(expected.values())


@pytest.mark.parametrize("label", ["Red fox & cub", "Red <b>fox</b> &amp; cub"])
def test_inner_html_on_request(label):
    labelled = {"Red <b>fox</b> &amp; cub": label, "Wolf": "Wolf"}
    other = 'A &lt; <a href="/b">B</a>'
    assert values('<div class="about">{}</div>', labelled, [other], html_fields=["value"]) == [
        other.replace("/b", "https://shop.example/b")
    ]


def test_the_full_title_beats_a_shortened_one():
    shown = {"Oak": "Oak", "Elm": "Elm", "A very long name": "A very ...", "Another long one": "Another ..."}
    body = "".join(f'<li class="row"><a title="{full}">{short}</a></li>' for full, short in shown.items())
    wrapper = tw.learn([example(body, {"name": "Oak"}, {"name": "Elm"})])
    assert [record["name"] for record in extract(wrapper, body)] == list(shown)


TEXTS = st.text(st.sampled_from("ab1 '\"\\[]()*+?.$^|{}<>&/:@é中"), min_size=1, max_size=12).map(
    lambda t: " ".join(t.split())
)


@settings(max_examples=40)
@given(TEXTS, st.lists(TEXTS, min_size=3, max_size=3, unique_by=lambda text: text.replace(" ", "")))
def test_captions_and_values_stay_text_whatever_syntax_they_hold(tmp_path_factory, caption, labels):
    assume(all(labels))

    def page(value, before=""):
        row = f"<dt class='{escape(caption)}'>Code {escape(caption)}:</dt><dd>{escape(value)}</dd>"
        return f"<dl><dt>First:</dt><dd>zzz</dd>{before}{row}<dt>Last:</dt><dd>yyy</dd></dl>"

    path = tmp_path_factory.mktemp("wrapper") / "wrapper.json"
    tw.learn([example(page(label), {"code": label}, complete=True) for label in labels[:2]]).save(path)
    assert extract(tw.load(path), page(labels[2], "<dt>New:</dt><dd>xxx</dd>")) == [{"code": labels[2]}]
