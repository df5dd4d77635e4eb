import json

import pytest

import scrapy_treewrapper as tw
from tests.support.cli import treewrapper

PAGE = "<title>Kiwi</title><p>fig fig <b>lime</b> 緑茶の</p>"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "page.html").write_text(PAGE, "utf-8")
    return tmp_path


def test_files_and_urls_and_a_page_that_is_missing(folder, site):
    site.pages["/"] = PAGE
    done = treewrapper("keywords", "page.html", "absent.html", site.url(), "--top", 3, cwd=folder)
    vector = [{"word": word, "relevance": value} for word, value in tw.keywords(PAGE, 3)]
    printed = [json.loads(line) for line in done.stdout.splitlines()]
    assert printed == [{"page": "page.html", "keywords": vector}, {"page": site.url(), "keywords": vector}]
    assert (done.returncode, "absent.html" in done.stderr) == (1, True)


def test_explain(folder):
    done = treewrapper(
        "keywords", "page.html", "--explain", "--method", "fuzzy-classic", "--top", 1, cwd=folder
    )
    assert done.stdout.splitlines() == [
        "page.html",
        "  lime  0.9222",
        "    frequency 0.50, title 0.00, emphasis 1.00, position 0.75",
        "    100%  rule 11: if title is low and frequency is medium and emphasis is high and position is "
        "preferential then very-high",
    ]


def test_options_override_settings(folder):
    settings = [
        "-s",
        "TREEWRAPPER_KEYWORDS_METHOD=analytical",
        "-s",
        "TREEWRAPPER_KEYWORDS_COEFFICIENTS=title=1",
    ]
    done = treewrapper("keywords", "page.html", "--explain", *settings, cwd=folder)
    assert "  kiwi  1.0000" in done.stdout
    assert "1.00 × 1.0000" in done.stdout
    done = treewrapper(
        "keywords", "page.html", "--method", "fuzzy", "--stop-words", "kiwi,fig", *settings, cwd=folder
    )
    assert [entry["word"] for entry in json.loads(done.stdout)["keywords"]] == ["lime", "緑茶"]


def test_printed_rules_can_be_edited_and_used(folder):
    text = treewrapper("keywords", "--print-rules", "--method", "fuzzy-classic", cwd=folder).stdout
    (folder / "rules.json").write_text(text.replace("then very-high", "then high"))
    done = treewrapper("keywords", "page.html", "--rules", "rules.json", cwd=folder)
    assert json.loads(done.stdout)["keywords"][0] == {"word": "lime", "relevance": 0.75}


@pytest.mark.parametrize(
    "arguments", [[], ["page.html", "--top", "0"], ["--print-rules", "--method", "analytical"]], ids=str
)
def test_wrong_usage(folder, arguments):
    assert treewrapper("keywords", *arguments, cwd=folder).returncode == 2
