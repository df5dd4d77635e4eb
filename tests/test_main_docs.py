"""Runs the README, the tutorial and the pages on Python and wrappers, and follows all links."""

import csv
import doctest
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT

import pytest

import scrapy_treewrapper as tw
from example_project.demo_site import catalogue, serving
from scrapy_treewrapper import rewriting
from tests.support.demo import SHOP
from tests.support.learning import extract

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), ROOT / "example_project" / "README.md", *(ROOT / "docs").rglob("*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    assert isinstance(runpy.run_path("example.py")["wrapper"], tw.Wrapper)


@pytest.fixture
def shop():
    with serving() as site:
        yield site


def typed(command, folder):
    """What a shell prints for the command, with the `scrapy` of this environment."""
    (folder / "no_consoles.py").write_text("TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n")
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": os.pathsep.join([os.environ["PYTHONPATH"], str(folder)]),
        "SCRAPY_SETTINGS_MODULE": "no_consoles",
        "no_proxy": "127.0.0.1",
    }
    done = subprocess.run(
        ["bash", "-ec", command], cwd=folder, env=environment, stdout=PIPE, stderr=STDOUT, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as feed:
        return list(csv.DictReader(feed))


def test_the_readme_commands_crawl_the_demo_shop(shop, tmp_path):
    typed("".join(blocks("README.md", "sh")[1:]).replace(SHOP, shop), tmp_path)

    assert [(row["title"], float(row["price"])) for row in rows_of(tmp_path / "tea.csv")] == [
        (product.title, product.price) for product in catalogue.search("tea")
    ]
    assert [
        (row["title"], row["link"], float(row["price"]), float(row["old_price"] or 0))
        for row in rows_of(tmp_path / "telescopes.csv")
    ] == [(p.title, shop + p.link, p.price, p.old_price or 0) for p in catalogue.search("telescope")]


def test_a_date_and_inner_records_on_the_command_line(shop, tmp_path):
    reviews = '[{"author": "otter42", "stars": 4}, {"author": "fernleaf", "stars": 5}]'
    labels = f"title='Jasmine green tea' added=2024-11-14 reviews:='{reviews}'"
    typed(f"scrapy treewrapper learn {shop}/product/1 -o product.json {labels}", tmp_path)
    assert json.loads(typed(f"scrapy treewrapper extract product.json {shop}/product/9", tmp_path)) == {
        "title": "Highland green tea",
        "added": "2024-06-18",
        "reviews": [{"author": "slow_sunday", "stars": 4}, {"author": "moth", "stars": 2}],
    }


def test_the_tutorial(shop, tmp_path):
    def any_width(text):
        return re.sub(r"--+", "--", text)  # A column is as wide as its addresses, and the port varies.

    text = (ROOT / "docs" / "tutorial.md").read_text("utf-8").replace(SHOP, shop)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for file, block in re.findall(r'```(?:console|\w+ title="(.+?)")\n(.*?)```', text, re.DOTALL):
        if file:
            with open(tmp_path / file, "a", encoding="utf-8") as written:
                written.write(block)
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            printed = typed(command, tmp_path)
            assert doctest.OutputChecker().check_output(any_width(shown), any_width(printed), flags), printed

    items = map(json.loads, (tmp_path / "items.jsonl").read_text("utf-8").splitlines())
    assert [(item["title"], item["link"], item["price"]) for item in items] == [
        (product.title, shop + product.link, product.price) for product in catalogue.search("garden")
    ]


def test_the_example_wrapper(tmp_path):
    (tmp_path / "teas.json").write_text(blocks("docs/wrappers.md", "json")[0], "utf-8")
    row = '<li class="tea {}"><h3><a href="/1">Assam</a></h3><b>Price:</b> $4<p class="tags">Tags: loose, malty</p></li>'
    assert extract(tw.load(tmp_path / "teas.json"), row.format("") + row.format("ad")) == [
        {"name": "Assam", "link": "https://shop.example/1", "price": 4, "tags": ["loose", "malty"]}
    ]


def test_every_public_name_is_documented():
    text = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in (*tw.__all__, *rewriting.__all__) if f"`{name}" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
