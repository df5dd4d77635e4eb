"""Runs the examples in the pages on keywords, topics and classification."""

import doctest
import json
import re
import shlex
from pathlib import Path

import scrapy

import scrapy_treewrapper as tw
from tests.support.bookshop import list_page, save_wrapper
from tests.support.cli import scrapy as run_scrapy
from tests.support.crawl import DOCS, crawl, settings_in
from tests.support.topics import labelled_pages, page_on


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL)


def run_commands(page, folder, site="https://shop.example"):
    """What each command printed."""
    printed = []
    for line in (
        "".join(blocks(page, "sh")).replace("\\\n", "").replace("https://shop.example", site).splitlines()
    ):
        done = run_scrapy(*shlex.split(line)[1:], cwd=folder)
        assert done.returncode == 0, done.stderr
        printed.append(done.stdout)
    return printed


def test_python():
    outcome = doctest.testfile(str(DOCS / "relevance.md"), module_relative=False, encoding="utf-8")
    assert outcome.failed == 0 < outcome.attempted


def test_keyword_commands_and_rules(tmp_path):
    page = blocks("relevance", "python")[0].split('"""')[1].replace("... ", "")
    (tmp_path / "page.html").write_text(page)
    assert "oolong  0.5477" in run_commands("relevance", tmp_path)[0]
    (tmp_path / "own.json").write_text(blocks("papers/relevance-reference", "json")[0])
    assert tw.keywords(page, 2, rules=tmp_path / "own.json") == [("oolong", 1), ("brewing", 1)]


def test_ranking_commands(tmp_path, site):
    (tmp_path / "pages").mkdir()
    for topic, extra in (("tea", ""), ("stars", "<h1>Comet</h1>")):
        (tmp_path / "pages" / f"{topic}.html").write_text(page_on(topic, extra=extra))
    Path(save_wrapper(tmp_path, "paged")).rename(tmp_path / "results.json")
    site.pages |= {"/search?q=comet": list_page(4), "/search?q=green+tea": list_page(1)}
    pages, _, results = run_commands("topics", tmp_path, site.url().rstrip("/"))
    assert "stars.html" in pages.splitlines()[0]
    for_comet = [item for item in map(json.loads, results.splitlines()) if item["query"] == "comet"]
    assert for_comet[0]["title"] == "Atlas of comets 10"


def test_classifier_commands_and_settings(tmp_path, site, monkeypatch):
    for number, (html, topic) in enumerate(labelled_pages()):
        (tmp_path / "pages" / topic).mkdir(parents=True, exist_ok=True)
        (tmp_path / "pages" / topic / f"{number}.html").write_text(html)
    (tmp_path / "new.html").write_text(page_on("tea", 50))
    assert json.loads(run_commands("classification", tmp_path)[1])["class"] == "tea"

    class Titles(scrapy.Spider):
        name = "titles"

        def parse(self, response):
            yield {"url": response.url}

    monkeypatch.chdir(tmp_path)
    site.pages |= {"/1": page_on("stars", 50, "<p>Telescopes</p>" * 9), "/2": page_on("tea", 50)}
    for page, containing in (("topics", "solar eclipse"), ("classification", "TREEWRAPPER_TOPIC_CLASS")):
        settings = {"TREEWRAPPER_FOCUS": True} | settings_in(page, containing)
        assert crawl(Titles, map(site.url, site.pages), **settings).column("url") == [site.url("/1")]
