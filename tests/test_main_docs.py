"""Runs the examples of the README and of the pages on Python and wrappers, and follows all links."""

import csv
import re
import runpy
import shlex
from pathlib import Path

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper import rewriting
from tests.support.cli import scrapy
from tests.support.learning import extract

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "example_project" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    assert isinstance(runpy.run_path("example.py")["wrapper"], tw.Wrapper)


def test_the_readme_commands_crawl_the_demo_shop(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "example_project")
    from demo_site import serving

    with serving() as site:
        commands = blocks("README.md", "sh")[1].replace("\\\n", "").replace("http://127.0.0.1:8765", site)
        for command in commands.splitlines():
            done = scrapy(*shlex.split(command)[1:], cwd=tmp_path)
            assert done.returncode == 0, done.stderr
    with open(tmp_path / "telescopes.csv", encoding="utf-8-sig") as feed:
        rows = list(csv.DictReader(feed))
    assert len(rows) > 6, "more than the first page"
    assert all(row["title"] and "/product/" in row["link"] and float(row["price"]) > 0 for row in rows)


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
