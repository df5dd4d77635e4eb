import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from example_project.demo_site import catalogue, serving
from example_project.demo_site.pages import render
from tests.support.cli import scrapy
from tests.support.demo import SHOP, learned

PROJECT = Path(__file__).parents[1] / "example_project"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(
        PROJECT, tmp_path / "project", ignore=shutil.ignore_patterns("output", "wrappers", "pages")
    )


def test_the_demo_gets_every_product_right(project, tmp_path):
    done = subprocess.run(
        [sys.executable, project / "demo.py"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )

    assert done.returncode == 0, done.stderr
    assert "WARNING" not in done.stderr
    assert '"Jasmine green tea"' in done.stdout
    records = map(
        json.loads, (project / "output" / "products.jsonl").read_text(encoding="utf-8").splitlines()
    )
    products = catalogue.search("tea")
    for record, product in zip(sorted(records, key=lambda record: record["rank"]), products, strict=True):
        for field in ("title", "summary", "price", "rating", "code", "origin"):
            assert record[field] == getattr(product, field)
        assert record["tags"] == list(product.tags)
        assert record["description"].startswith(f"<p><strong>{product.title}.</strong> {product.summary}</p>")
        assert len(record["keywords"]) == 5


def test_the_steps_in_its_readme_work(project):
    commands = re.findall(r"^scrapy (.*)", (project / "README.md").read_text(), re.MULTILINE)
    with serving() as site:
        for path in [*project.glob("labels/*.jsonl"), project / "shop" / "spiders" / "search.py"]:
            path.write_text(path.read_text().replace("http://127.0.0.1:8765", site))
        for command in commands:
            done = scrapy(*shlex.split(command), cwd=project)
            assert done.returncode == 0, done.stderr
    with open(project / "output" / "telescopes.csv", encoding="utf-8", newline="") as file:
        codes = sorted(row["code"] for row in csv.DictReader(file))
    assert codes == [product.code for product in catalogue.search("telescope")]


def all_pages(wrapper, path):
    records, address = [], SHOP + path
    while address:
        records += wrapper.extract(render(address), address)
        address = wrapper.next_page(render(address), address)
    return records


@pytest.mark.parametrize(
    ("labels", "path", "products"),
    [
        ("sale", "/search?q=telescope", catalogue.search("telescope")),
        ("adverts", "/search?q=garden", catalogue.search("garden")),
        ("offers", "/offers", catalogue.OFFERS),
        ("api", "/api/products?q=cycling", catalogue.search("cycling")),
    ],
)
def test_the_labels_of_each_list_give_all_its_products(labels, path, products):
    for record, product in zip(all_pages(learned(labels), path), products, strict=True):
        right = vars(product) | {
            "link": SHOP + product.link,
            "image": SHOP + product.image,
            "added": product.added.isoformat(),
        }
        assert record == {name: right[name] for name in record}


def test_the_advert_needs_its_correction():
    assert "Robot lawn mower" in [row["title"] for row in all_pages(learned("results"), "/search?q=garden")]


def test_the_labels_of_reviews_give_all_reviews():
    wrapper = learned("reviews")
    for product in catalogue.PRODUCTS:
        (record,) = wrapper.extract(render(product.link), SHOP + product.link)
        assert (record["added"], record["in_stock"]) == (product.added.isoformat(), product.in_stock)
        assert record["reviews"] == [
            {"author": review.author, "date": str(review.day), "stars": review.stars, "text": review.text}
            for review in product.reviews
        ]


def test_the_design_changes_when_told():
    def is_new():
        with urlopen(f"{site}/search?q=tea") as response:
            return b'<article class="c-card">' in response.read()

    with serving(new_design_after=2) as site:
        assert [is_new() for _ in range(4)] == [False, False, True, True]
        for switch, expected in (
            ("old", [False, False]),
            ("new?after=1", [False, True]),
            ("new", [True] * 2),
        ):
            urlopen(f"{site}/design/{switch}").close()
            assert [is_new(), is_new()] == expected
