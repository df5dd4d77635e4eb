import json
import random
from base64 import b64encode
from html import escape
from random import Random

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.induction.papers.lr import list_like_pages
from tests.support.cli import scrapy, treewrapper
from tests.support.server import Reply

URL = "https://shop.example/search"
TEAS = [
    {"title": "Green tea", "url": "https://shop.example/p/1", "price": 4.5},
    {"title": "Black tea & lemon", "url": "https://shop.example/p/2", "price": 4.5},
    {"title": "Oolong", "url": "https://shop.example/p/3", "price": 12},
]
OTHERS = [
    {"title": 'The "white" tea, <rare>', "url": "https://shop.example/p/7?a=1&copy=2", "price": 1299.5},
    {"title": "Thé vert 茶 🍵", "url": "https://shop.example/p/8", "price": 3},
]


def as_list(records):
    rows = "".join(
        f'<li class="hit"><span class="price">${r["price"]:,.2f}</span>\n'
        f'<a href="{r["url"].removeprefix("https://shop.example")}" title="Buy {escape(r["title"])}">'
        f"{escape(r['title']).replace('tea', '<b>tea</b>').replace('Thé', '<b>Thé</b>')}</a></li>"
        for r in records
    )
    return (
        f'<title>Oolong</title><ul><li><a href="/">Home</a></li></ul><ol>{rows}</ol><a href="/help">Help</a>'
    )


def as_script(records):
    data = json.dumps({"query": "tea", "hits": records}).replace("/", "\\/")
    return f"<html><body><div id=app></div><script>var state = {data};</script></body></html>"


def as_text(records):
    return "".join(
        f"Name: {r['title']}\r\nAt: {r['url']}\r\nCosts {r['price']} euros\r\n\r\n" for r in records
    )


def as_lines(records):
    return "\n".join(f"{r['title']}\t{r['url']}\t{r['price']}" for r in records)


def learn(page, records, **options):
    return tw.learn([tw.Example(page, records, url=URL, **options)], method="lr")


def extract(wrapper, html):
    return wrapper.extract(tw.Example(html, [], url=URL).page)


@pytest.mark.parametrize("render", [as_list, as_script, as_text, as_lines, json.dumps])
@pytest.mark.parametrize("labelled", [2, 3])
def test_values_in_markup_scripts_and_plain_text(render, labelled, tmp_path):
    learn(render(TEAS), TEAS[:labelled], complete=labelled == 3).save(tmp_path / "lr.json")
    wrapper = tw.load(tmp_path / "lr.json")
    assert wrapper.method == "lr"
    records = extract(wrapper, render(OTHERS + TEAS))
    assert records == OTHERS + TEAS
    assert list(records[0]) == ["title", "url", "price"]


def test_a_sample_may_skip_records_and_fields_and_be_typed_loosely():
    sample = [{"title": "OOLONG", "url": "/p/3", "price": 12}, {"title": "Black\xa0tea & lemon"}]
    assert extract(learn(as_list(TEAS), sample), as_list(TEAS)) == TEAS


def test_one_record_on_each_page_means_one_record_for_each_page():
    def page(name, sku):
        return "".join(
            f'<h1>{n}</h1><script>track({{sku: "{s}"}})</script>' for n, s in ((name, sku), ("More", 0))
        )

    examples = [tw.Example(page(n, s), [{"name": n, "sku": [s]}]) for n, s in (("Tea", "A1"), ("Pot", "B2"))]
    assert tw.learn(examples, method="lr").extract(page("Cup", "C3")) == [{"name": "Cup", "sku": ["C3"]}]


def test_one_record_labelled_in_a_list_is_pointed_out():
    examples = [tw.Example(as_script(TEAS), TEAS[:1], url=URL)]
    (warning,) = list_like_pages(tw.learn(examples, method="lr"), examples)
    assert "looks like a list of 3 records" in warning


def test_the_next_page_link_is_learned_too(tmp_path):
    page = as_list(TEAS) + '<a rel="next" href="?page={}">Next</a>'
    learn(page.format(2), TEAS, next_page="Next").save(tmp_path / "lr.json")
    later = tw.Example(page.format(3), [], url=URL).page
    assert tw.load(tmp_path / "lr.json").next_page(later) == URL + "?page=3"


def test_a_rejected_value_makes_the_delimiter_longer():
    rows = (("hit", "A"), ("hit", "B"), ("ad", "C"))
    page = "".join(f'<p class="{kind}"><span class="name">{name}</span></p>' for kind, name in rows)
    labels = [{"name": "A"}, {"name": "B"}]
    assert extract(learn(page, labels), page) == [*labels, {"name": "C"}]
    assert extract(learn(page, labels, rejected_values={"name": ["C"]}), page) == labels


@pytest.mark.parametrize(
    ("page", "records", "message"),
    [
        ("<b>A</b><i>x</i><b>B</b>", [{"n": "A", "v": "x"}, {"n": "B"}], 'field "v".*record 2 has no value'),
        ("<b>A</b><i>x</i><i>y</i>", [{"n": "A", "v": ["x", "y"]}], 'field "v".*has 2 values'),
        (
            "<b>A</b><i>x</i><i>y</i><b>B</b>",
            [{"n": "A", "v": "x"}, {"n": "B", "v": "y"}],
            'field "[nv]".*(same order|standing earlier)',
        ),
        (
            "<b>A</b><i>1</i><i>x</i><b>B</b><i>2</i><i>3</i><i>y</i>",
            [{"n": "A", "v": "x"}, {"n": "B", "v": "y"}],
            'field "v".*standing earlier',
        ),
        ("one, two, end; three, end", [{"n": "one, two"}, {"n": "three"}], 'field "n"'),
        ("<p>A</p><p>B</p><p>Footer</p>", [{"n": "A"}, {"n": "B"}], 'field "n".*extra records'),
        ("<p>A</p>x", [{"n": "A", "v": "A", "w": "x"}], 'field "v".*only where another'),
        ("<b>A</b>", [{"n": "Absent"}], 'field "n": "Absent" is not on the page'),
    ],
)
def test_the_error_names_the_field_that_no_wrapper_fits(page, records, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        learn(page, records, complete=True)


@pytest.mark.parametrize("seed", range(60))
def test_a_site_that_an_lr_wrapper_made_is_learned(seed):
    rng = random.Random(seed)
    shapes = [
        ('<td class="{}">', "</td>"),
        ("<dt>{}</dt><dd>", "</dd>"),
        ('<img data-{}="', '">'),
        ("[{}: ", "]"),
    ]
    fields = {
        name: rng.choice(shapes) for name in rng.sample(["one", "two", "three", "four"], rng.randint(1, 4))
    }
    words = ["tea", "7", "a+b", "(pot)", "it's", "R&D", "$1.50", "^.*", "茶", "//a"]

    def records(count):
        return [
            {name: " ".join(rng.choices(words, k=rng.randint(1, 4))) for name in fields} for _ in range(count)
        ]

    def page(rows):
        cells = (
            left.format(n) + escape(row[n]) + right for row in rows for n, (left, right) in fields.items()
        )
        return f"<h1>tea</h1>{''.join(cells)}<p>7 results</p>"

    shown, unseen = records(6), records(10)
    assert extract(learn(page(shown), shown, complete=True), page(unseen)) == unseen


def test_a_long_list_is_checked_in_full():
    records = [
        {"title": f"Tea {n}", "url": f"https://shop.example/p/{n}", "price": n % 7 + 1} for n in range(2000)
    ]
    assert extract(learn(as_list(records), records, complete=True), as_list(records)) == records


SPIDER = """
import scrapy

class Spider(scrapy.Spider):
    name = "shop"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        pass
"""


@pytest.mark.parametrize(
    ("render", "media_type"),
    [(as_script, "text/html"), (as_text, "text/plain"), (json.dumps, "application/json")],
)
def test_learned_by_the_command_and_applied_in_a_crawl(tmp_path, site, render, media_type):
    (tmp_path / "page.html").write_text(render(TEAS))
    (tmp_path / "labels.jsonl").write_text(json.dumps({"page": "page.html", "records": TEAS[:2]}))
    learned = treewrapper("learn", "labels.jsonl", "--method", "lr", "-o", "lr.json", cwd=tmp_path)
    assert learned.returncode == 0, learned.stderr
    site.pages["/"] = Reply(render(OTHERS), content_type=f"{media_type}; charset=utf-8")
    (tmp_path / "spider.py").write_text(SPIDER)
    settings = [
        'ADDONS={"scrapy_treewrapper.Addon": 500}',
        "TREEWRAPPER_WRAPPERS=lr.json",
        "TELNETCONSOLE_ENABLED=0",
        "REMOTE_CONTROL_ENABLED=0",
    ]
    options = [word for setting in settings for word in ("-s", setting)]
    crawled = scrapy(
        "runspider", "spider.py", "-a", f"url={site.url()}", "-O", "items.json", *options, cwd=tmp_path
    )
    assert crawled.returncode == 0, crawled.stderr
    items = json.loads((tmp_path / "items.json").read_text())
    assert [{name: item[name] for name in OTHERS[0]} for item in items] == OTHERS


def test_an_inline_icon_can_tell_two_fields_apart():
    def icon(seed):
        return f'<img src="data:image/png;base64,{b64encode(Random(seed).randbytes(600)).decode()}">'

    cars = [{"name": f"Car {name}", "miles": f"{n}1 miles"} for n, name in enumerate("ABCD")]
    html = "".join(
        f"<li><b>{car['name']}</b>{icon(1)}<i>{year}</i>{icon(2)}<i>{car['miles']}</i></li>"
        for year, car in enumerate(cars, 1990)
    )
    assert tw.learn([tw.Example(html, cars[:3])], method="lr").extract(html) == cars
