"""The demo shop's reviews, from a learned wrapper through item classes to the feeds."""

import csv
import json
from dataclasses import asdict, dataclass

import pytest
from lxml import etree

import scrapy_treewrapper as tw
from example_project.demo_site import serving
from example_project.demo_site.catalogue import PRODUCTS
from tests.support.bookshop import isbn, save_wrapper, stock, title
from tests.support.crawl import crawl
from tests.support.demo import learned

SHOWN = PRODUCTS[:10]


@dataclass
class Review:
    author: str
    date: str
    stars: int
    text: str


@dataclass
class Product:
    title: str
    added: str
    in_stock: bool
    reviews: list[Review]
    keywords: list | None = None


class CheckClasses:
    def process_item(self, item):
        assert isinstance(item, dict) or all(isinstance(review, Review) for review in item.reviews)
        return item


@pytest.mark.parametrize("item_class", [dict, Product])
def test_reviews_reach_every_feed(tmp_path, item_class):
    learned("reviews", url_patterns=["*/product/*"]).save(tmp_path / "product.json")
    with serving() as site:
        result = crawl(
            urls=[site + product.link for product in SHOWN],
            wrappers=[tmp_path / "product.json"],
            item_class=item_class,
            csv_rows="reviews",
            ITEM_PIPELINES={CheckClasses: 100},
            FEEDS={tmp_path / f"feed.{kind}": {"format": kind} for kind in ("json", "xml", "csv")},
        )
    assert result.errors == result.warnings == []
    assert set(result.item_classes) == {item_class.__name__}
    reviews = {
        p.title: [asdict(Review(r.author, str(r.day), r.stars, r.text)) for r in p.reviews] for p in SHOWN
    }
    as_text = {
        title: [{name: str(value) for name, value in review.items()} for review in its]
        for title, its in reviews.items()
    }

    items = json.loads((tmp_path / "feed.json").read_bytes())
    assert {item["title"]: item["reviews"] for item in items} == reviews
    assert all("tea" in [entry["word"] for entry in item["keywords"]] for item in items)

    assert {
        item.findtext("title"): [{part.tag: part.text for part in value} for value in item.find("reviews")]
        for item in etree.parse(tmp_path / "feed.xml").getroot()
    } == as_text

    with open(tmp_path / "feed.csv", encoding="utf-8", newline="") as file:
        rows = [(row["title"], row["reviews.author"], row["reviews.stars"]) for row in csv.DictReader(file)]
    blank = [{"author": "", "stars": ""}]
    assert sorted(rows) == sorted(
        (title, review["author"], review["stars"])
        for title, its in as_text.items()
        for review in its or blank
    )


@pytest.mark.parametrize("form", ["html", "json"])
def test_each_records_keywords_take_in_its_inner_records_and_no_others(site, tmp_path, form):
    words = {"Brewing": ("kettle", "teapot"), "Cycling": ("saddle", "pedal"), "Stars": ("comet", "nebula")}
    threads = [
        {"title": title, "posts": [{"author": f"{word[:2]}7", "text": f"My {word} is fine"} for word in its]}
        for title, its in words.items()
    ]

    def markup(thread):
        posts = "".join(f"<li><b>{post['author']}</b><p>{post['text']}</p></li>" for post in thread["posts"])
        return f"<section><h2>{thread['title']}</h2><ul>{posts}</ul></section>"

    site.pages["/"] = json.dumps({"threads": threads}) if form == "json" else "".join(map(markup, threads))
    tw.learn([tw.Example(site.pages["/"], threads[:2])]).save(tmp_path / "threads.json")
    result = crawl(urls=[site.url()], wrappers=[tmp_path])
    every_word = {word for its in words.values() for word in its}
    assert {
        item["title"]: {entry["word"] for entry in item["keywords"]} & every_word for item in result.items
    } == {title: set(its) for title, its in words.items()}


def test_the_links_of_inner_records_are_followed(site, tmp_path):
    def shelf(name, *numbers):
        books = "".join(f'<li><a href="/book/{n}">{title(n)}</a></li>' for n in numbers)
        return f"<section><h2>{name}</h2><ul>{books}</ul></section>"

    stock(site)
    del site.pages["/book/4"]
    site.pages["/"] = shelf("Sky", 1, 2) + shelf("Earth", 3, 4, 5) + shelf("Sea")
    labels = [
        {"shelf": name, "books": [{"title": title(n), "link": f"/book/{n}"} for n in numbers]}
        for name, numbers in (("Sky", (1, 2)), ("Earth", (3, 4, 5)), ("Sea", ()))
    ]
    tw.learn([tw.Example(site.pages["/"], labels, url=site.url())]).save(tmp_path / "shelves.json")
    wrappers = [tmp_path / "shelves.json", save_wrapper(tmp_path, "detail")]
    result = crawl(urls=[site.url()], wrappers=wrappers, follow={"shelves.books.link": "detail"})
    assert {item["shelf"]: [book["isbn"] for book in item["books"]] for item in result.items} == {
        "Sky": [isbn(1), isbn(2)],
        "Earth": [isbn(3), None, isbn(5)],
        "Sea": [],
    }
