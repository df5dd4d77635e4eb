"""Runs the examples in the pages on relevance and classification."""

import doctest
import json
import re
import shlex

import pytest
import scrapy

import scrapy_treewrapper as tw
from tests.support.cli import scrapy as run_scrapy
from tests.support.crawl import DOCS, crawl, settings_in
from tests.support.topics import labelled_pages, page_on


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.DOTALL)


def run_commands(page, folder):
    """What each command printed."""
    printed = []
    for line in "".join(blocks(page, "sh")).splitlines():
        command, _, target = line.partition(" > ")
        done = run_scrapy(*shlex.split(command)[1:], cwd=folder)
        assert done.returncode == 0, done.stderr
        printed.append(done.stdout)
        if target:
            (folder / target).write_text(done.stdout, "utf-8")
    return printed


@pytest.mark.parametrize("page", ["relevance", "classification"])
def test_python(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(DOCS / f"{page}.md"), module_relative=False, encoding="utf-8")
    assert outcome.failed == 0 < outcome.attempted


def test_keyword_commands_and_rules(tmp_path):
    page = blocks("relevance", "python")[0].split('"""')[1].replace("... ", "")
    (tmp_path / "page.html").write_text(page)
    assert run_commands("relevance", tmp_path)[1] == blocks("relevance", "text")[0]
    (tmp_path / "own.json").write_text(blocks("relevance", "json")[0])
    assert tw.keywords(page, 2, rules=tmp_path / "own.json") == [("oolong", 1), ("brewing", 1)]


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
    for containing in ("solar eclipse", "TREEWRAPPER_TOPIC_CLASS"):
        settings = settings_in("classification", "TREEWRAPPER_FOCUS") | settings_in(
            "classification", containing
        )
        assert crawl(Titles, map(site.url, site.pages), **settings).column("url") == [site.url("/1")]
