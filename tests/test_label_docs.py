"""Runs the examples in the pages on labels, suggesting, mending and commands."""

import argparse
import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from scrapy_treewrapper import load, read_labels
from scrapy_treewrapper.commands import ACTIONS, SUBCOMMANDS
from tests.support.cli import scrapy
from tests.support.teashop import listing, new_listing, teas, write_lines, write_listings

DOCS = Path(__file__).parents[1] / "docs"

OLD_SPIDER = """
import scrapy

class Old(scrapy.Spider):
    name = "old"
    start_urls = [%r]

    def parse(self, response):
        for row in response.css("li.tea"):
            yield {"title": row.css("h2::text").get(), "page_url": response.url}
        yield from response.follow_all(css="a.next")
"""

TWO_PAGES = """\
page,page_url,title,price,tags,tags
1.html,https://shop.example/list?page=1,Morning Sencha,$3.10,loose,
1.html,https://shop.example/list?page=1,Morning Assam,$4.17,organic,bagged
2.html,https://shop.example/list?page=2,Morning Keemun,$9.52,organic,
"""

REPORTS = """\
$ scrapy treewrapper learn labels.csv -o shop.json
Learned from 3 records on 2 pages. The wrapper finds 10 records there.

  field  reproduced  left out  also found
  title  3 of 3      1 of 1    7 more: "Morning Oolong", "Morning Rooibos"
  price  3 of 3      1 of 1    7 more: "$5.24", "$6.31"
  tags   4 of 4      1 of 1    15 more: "bagged", "mild"

On 1 page left out of the learning in turn, F1 is 1.000 for values and 1.000 for whole records.
...
$ scrapy treewrapper extract shop.json 2.html
{"title": "Morning Matcha", "price": "$8.45", "tags": ["loose", "organic", "bagged"]}
...
$ scrapy treewrapper check shop.json labels.csv --threshold 0.95 --report check.html
field            labelled  right  missed  wrong  unlabelled     F1
title                   3      3       0      0           7  1.000
price                   3      3       0      0           7  1.000
tags                    4      4       0      0          15  1.000
(all values)           10     10       0      0          29  1.000
(whole records)         3      3       0      0           7  1.000
Wrote check.html.
Passed: every labelled field has an F1 of at least 0.95.
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL)


def run(commands, folder):
    printed = ""
    for command in commands.splitlines():
        done = scrapy(*shlex.split(command)[1:], cwd=folder)
        assert done.returncode == 0, done.stderr
        printed += done.stdout + done.stderr
    return printed


@pytest.fixture
def shop(tmp_path):
    write_listings(tmp_path)
    (tmp_path / "labels.csv").write_text(blocks("labels", "csv")[0])
    (tmp_path / "labels.jsonl").write_text(next(b for b in blocks("labels", "json") if "next_page" in b))
    return tmp_path


def test_labels(shop):
    for commands in blocks("labels", "sh"):
        run(commands, shop)
        records = load(shop / "shop.json").extract(listing(teas(3)))
        assert [record["title"] for record in records] == [record["title"] for record in teas(3)]


@pytest.mark.parametrize(
    ("sheet", "record"),
    [
        (
            "page,title,price:=number,added,in_stock,why:=note\ntea.html,Morning Assam,4.17,3/4/2024,TRUE,ask the shop\n",
            {"title": "Morning Assam", "price": 4.17, "added": "2024-03-04", "in_stock": True},
        ),
        (
            "page,title,reviews.author,reviews.stars:=number,seller.name\ntea.html,Morning Assam,ant,5,Acme\n,,bee,4,\n",
            {
                "title": "Morning Assam",
                "reviews": [{"author": "ant", "stars": 5}, {"author": "bee", "stars": 4}],
                "seller": {"name": "Acme"},
            },
        ),
    ],
)
def test_the_types_and_dots_in_a_sheets_columns(tmp_path, sheet, record):
    (tmp_path / "tea.html").write_text("<h1>Morning Assam</h1><p>Added on 4 March 2024</p>")
    (tmp_path / "labels.csv").write_text(sheet)
    assert read_labels(tmp_path / "labels.csv")[0].records == [record]


def test_each_entry_can_be_read(shop):
    counts = []
    for entries in blocks("labels", "json"):
        (shop / "labels.jsonl").write_text(entries)
        counts.append(len(read_labels(shop / "labels.jsonl")[0].records))
    assert counts == [2, 0]


def test_the_reports_of_commands(shop):
    (shop / "labels.csv").write_text(TWO_PAGES)
    for block in re.split(r"^\$ ", REPORTS, flags=re.MULTILINE)[1:]:
        command, _, wanted = block.partition("\n")
        printed = run(command, shop)
        assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), printed


def test_mending(tmp_path, site):
    site.pages |= {f"/{n}": listing(teas(n), f"/{n + 1}" if n < 3 else None) for n in (1, 2, 3)}
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = shop_settings\n")
    (tmp_path / "shop_settings.py").write_text(
        'SPIDER_MODULES = ["old"]\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n'
    )
    (tmp_path / "old.py").write_text(OLD_SPIDER % site.url("/1"))
    repair, from_known_values, from_old_spider = blocks("mending", "sh")
    titles = [{"title": record["title"]} for record in teas(4)]

    run(from_old_spider, tmp_path)
    assert load(tmp_path / "shop.json").extract(listing(teas(4))) == titles
    assert load(tmp_path / "shop.json").next_page(listing(teas(4), site.url("/5"))) == site.url("/5")

    write_lines(tmp_path / "labels.jsonl", [{"page": site.url("/1"), "records": teas(1)}])
    run("scrapy treewrapper learn labels.jsonl --next-page Next -o shop.json", tmp_path)
    site.pages |= {f"/{n}": new_listing(teas(n), f"/{n + 1}") for n in (1, 2, 3)}
    printed = run(repair.replace("https://shop.example/search?q=tea", site.url("/2")), tmp_path)
    assert "price: moved, in 5 of 5 records" in printed
    assert load(tmp_path / "new.json").extract(new_listing(teas(4))) == teas(4)

    run(from_known_values, tmp_path)
    run("scrapy treewrapper check shop.json mended.jsonl", tmp_path)
    run("scrapy treewrapper learn --feed items.jsonl -o shop.json", tmp_path)
    assert load(tmp_path / "shop.json").extract(new_listing(teas(4))) == teas(4)
    assert load(tmp_path / "shop.json").next_page(new_listing(teas(4), site.url("/5"))) == site.url("/5")


def test_suggesting(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(DOCS.parent / "example_project")
    monkeypatch.setenv("COLUMNS", "100")
    from demo_site import serving

    with serving() as site:
        printed = run("".join(blocks("suggesting", "sh")).replace("http://127.0.0.1:8765", site), tmp_path)
    assert blocks("suggesting", "text")[0].splitlines()[0] in printed
    assert (tmp_path / "telescopes.csv").read_text("utf-8-sig").startswith("title,price,link")
    assert load(tmp_path / "shop.json").fields[0] == "title"


@pytest.mark.parametrize(
    "name", [f"{name} {action}".strip() for name in SUBCOMMANDS for action in ACTIONS.get(name, [""])]
)
def test_the_reference_has_each_subcommands_options(name):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"scrapy_treewrapper.commands.{name.replace(' ', '_')}").add_arguments(parser)
    section = (DOCS / "commands.md").read_text("utf-8").split(f"\n## {name}\n")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`-.*?) \|", section, re.MULTILINE))
    assert set(re.findall(r"`(--?[\w-]+)", first_cells)) == set(parser._option_string_actions)
