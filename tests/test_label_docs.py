"""Runs the examples in the pages on labels, suggesting, mending and commands."""

import argparse
import doctest
import json
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from scrapy_treewrapper import load, read_labels
from scrapy_treewrapper.commands import ACTIONS, SUBCOMMANDS
from tests.support.cli import scrapy
from tests.support.teashop import detail, listing, new_listing, tea, teas, write_lines, write_listings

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
    (tmp_path / "tea-1.html").write_text(detail(tea(1)))
    (tmp_path / "labels.csv").write_text(blocks("labels", "csv")[0])
    (tmp_path / "labels.jsonl").write_text(next(b for b in blocks("labels", "json") if "next_page" in b))
    return tmp_path


def test_labels(shop):
    for commands in blocks("labels", "sh"):
        run(commands, shop)
        records = load(shop / "shop.json").extract(listing(teas(3)))
        assert [record["title"] for record in records] == [record["title"] for record in teas(3)]


def test_each_sheet_gives_the_record_below_it(tmp_path):
    (tmp_path / "tea.html").write_text("<h1>Morning Assam</h1><p>Added on 4 March 2024</p>")
    for sheet, record in zip(blocks("labels", "csv")[1:], blocks("labels", "json")[:2], strict=True):
        (tmp_path / "labels.csv").write_text(sheet)
        assert read_labels(tmp_path / "labels.csv")[0].records == [json.loads(record)]


def test_each_entry_can_be_read(shop):
    counts = []
    for entries in blocks("labels", "json")[2:]:
        (shop / "labels.jsonl").write_text(entries)
        counts.append(len(read_labels(shop / "labels.jsonl")[0].records))
    assert counts == [2, 0, 2]


def test_commands(shop):
    for block in blocks("commands", "console"):
        command, _, wanted = block.removeprefix("$ ").partition("\n")
        printed = run(command, shop)
        assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), printed


def test_mending(tmp_path, site):
    site.pages |= {f"/{n}": listing(teas(n), f"/{n + 1}" if n < 3 else None) for n in (1, 2, 3)}
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = shop_settings\n")
    (tmp_path / "shop_settings.py").write_text(
        'SPIDER_MODULES = ["old"]\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n'
    )
    (tmp_path / "old.py").write_text(OLD_SPIDER % site.url("/1"))
    *repairs, from_known_values, from_old_spider = blocks("mending", "sh")
    titles = [{"title": record["title"]} for record in teas(4)]

    run(from_old_spider, tmp_path)
    assert load(tmp_path / "shop.json").extract(listing(teas(4))) == titles
    assert load(tmp_path / "shop.json").next_page(listing(teas(4), site.url("/5"))) == site.url("/5")

    write_lines(tmp_path / "labels.jsonl", [{"page": site.url("/1"), "records": teas(1)}])
    run("scrapy treewrapper learn labels.jsonl --next-page Next -o shop.json", tmp_path)
    site.pages |= {f"/{n}": new_listing(teas(n), f"/{n + 1}") for n in (1, 2, 3)}
    for repair in repairs:
        printed = run(repair.replace("https://shop.example/search?q=tea", site.url("/2")), tmp_path)
        assert blocks("mending", "text")[0] in printed
        assert load(tmp_path / "new.json").extract(new_listing(teas(4))) == teas(4)

    run(from_known_values, tmp_path)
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
