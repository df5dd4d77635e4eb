import json

import pytest

from tests.support.bookshop import list_page, save_wrapper
from tests.support.cli import treewrapper


def lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_pages_come_best_first_and_a_bad_one_stops_nothing(tmp_path):
    (tmp_path / "a.html").write_text("<h1>Leek soup</h1><p>Add chicken stock.</p>")
    (tmp_path / "b.html").write_text("<h1>Roast chicken</h1>")
    done = treewrapper("rank", "a.html", "absent.html", "b.html", "--topic", "chicken", cwd=tmp_path)
    assert [json.loads(line)["page"] for line in done.stdout.splitlines()] == ["b.html", "a.html"]
    assert (done.returncode, "absent.html" in done.stderr) == (1, True)


def test_a_search_crawl_is_scored_and_its_feed_ranked_by_each_query(site, tmp_path):
    save_wrapper(tmp_path, "paged")
    site.pages |= {f"/find?q={query}": list_page(1) for query in ("orchid", "volcanoes")}
    search = ["paged.json", site.url("/find?q={query}"), "--query", "orchid", "--query", "volcanoes"]
    assert treewrapper("crawl", *search, "--score", "-O", "found.json", cwd=tmp_path).returncode == 0
    matching = [item for item in json.loads((tmp_path / "found.json").read_text()) if item["topic_match"]]
    assert {item["query"]: item["title"] for item in matching} == {
        "orchid": "Atlas of orchids 2",
        "volcanoes": "Atlas of volcanoes 3",
    }
    best = lines(treewrapper("rank", "--feed", "found.json", "--top", "1", cwd=tmp_path))
    assert sorted(best, key=str) == sorted(matching, key=str)


def test_a_feed_is_ranked_by_one_topic(tmp_path):
    feed = '\ufeff{"name": "leek", "price": NaN}\n\n{"name": "stew", "parts": [{"name": "chicken"}]}\n'
    (tmp_path / "feed.jsonl").write_text(feed, "utf-8")
    found = lines(treewrapper("rank", "--feed", "feed.jsonl", "--topic", "chicken", cwd=tmp_path))
    assert [item["name"] for item in found] == ["stew", "leek"]
    assert found[1] == {"name": "leek", "price": None, "topic_match": 0}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("rank --topic tea", 2, "either pages or --feed"),
        ("rank a.html", 2, "need a --topic"),
        ("rank a.html --topic ,", 1, "The topic is empty"),
        ("rank a.html --topic x", 1, "holds no word"),
        ("rank --feed feed.csv --topic tea", 1, "feed.csv is not JSON"),
        ("rank --feed feed.jsonl", 1, 'has a "query"'),
        ("crawl paged.json URL --score", 2, "give --query"),
    ],
)
def test_wrong_use(arguments, status, message, site, tmp_path):
    save_wrapper(tmp_path, "paged")
    (tmp_path / "feed.csv").write_text("name\ntea\n")
    (tmp_path / "feed.jsonl").write_text('{"name": "tea"}')
    done = treewrapper(*arguments.replace("URL", site.url()).split(), cwd=tmp_path)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (status, True, False)
