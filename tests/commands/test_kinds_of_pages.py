"""JSON pages, inner records, dates and booleans, from the command line to the records."""

import csv
import json

import pytest

from scrapy_treewrapper import load
from tests.support.cli import treewrapper
from tests.support.server import Reply
from tests.support.teashop import listing, teas, write_lines


def api(page, key="title"):
    results = [{key: tea["title"], "price": tea["price"], "tags": tea["tags"]} for tea in teas(page)]
    return json.dumps({"page": page, "results": results})


@pytest.fixture
def run(tmp_path, site):
    site.pages |= {f"/api/{n}": Reply(api(n), content_type="application/json") for n in (1, 2)}

    def succeed(*arguments):
        done = treewrapper(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]

    return succeed


def test_a_json_url_serves_every_command(run, site, tmp_path):
    write_lines(tmp_path / "labels.jsonl", [{"page": site.url("/api/1"), "records": teas(1)[:3]}])
    run(
        "learn",
        "labels.jsonl",
        "--unlabelled",
        site.url("/api/2"),
        "--save-labels",
        "kept.jsonl",
        "-o",
        "w.json",
    )
    assert json.loads((tmp_path / "kept.jsonl").read_text())["page"].endswith(".json")
    run("check", "w.json", "kept.jsonl")
    assert run("extract", "w.json", site.url("/api/2")) == teas(2)
    assert [record["title"] for record in run("crawl", site.url("/api/2"))] == [
        tea["title"] for tea in teas(2)
    ]
    site.pages["/api/2"] = Reply(api(2, "name"), content_type="application/json")
    run("repair", "w.json", site.url("/api/2"), "-o", "new.json")
    assert load(tmp_path / "new.json").extract(api(3, "name")) == teas(3)


def test_an_api_is_learned_with_its_next_page_and_mended_with_it(run, site, tmp_path):
    first, second = site.url("/api?page=1"), site.url("/api?page=2")
    site.pages["/api?page=1"] = Reply(api(1), content_type="application/json")
    titles = [f"title={tea['title']}" for tea in teas(1)[:2]]
    run("learn", first, *titles, "--next-page", second, "--save-labels", "kept.jsonl", "-o", "w.json")
    site.pages["/api?page=1"] = Reply(api(1, "name"), content_type="application/json")
    run("learn", "kept.jsonl", "--refetch", "-o", "new.json")
    assert load(tmp_path / "w.json").next_page(api(2), second) == site.url("/api?page=3")
    assert load(tmp_path / "new.json").next_page(api(2, "name"), second) == site.url("/api?page=3")


def test_items_are_found_on_the_json_pages_of_a_cache_that_also_has_html(run, site, tmp_path):
    site.pages["/list"] = listing(teas(1))
    cache = ["-s", "HTTPCACHE_ENABLED=1", "-s", f"HTTPCACHE_DIR={tmp_path / 'cache'}"]
    run("keywords", *map(site.url, site.pages), *cache)
    write_lines(tmp_path / "items.jsonl", teas(1) + teas(2))
    run("learn", "--feed", "items.jsonl", "--pages", "cache", "-o", "w.json")
    assert load(tmp_path / "w.json").extract(api(3)) == teas(3)


def test_a_json_page_in_place_of_labels_is_explained(tmp_path):
    (tmp_path / "1.json").write_text(api(1))
    done = treewrapper("learn", "1.json", "-o", "w.json", cwd=tmp_path)
    assert done.returncode != 0
    assert "If this file is a JSON page" in done.stderr


def stocked(page):
    return [
        {
            "title": tea["title"],
            "added": f"2024-03-{13 + n + page:02}",
            "in_stock": (n + page) % 3 > 0,
            "reviews": [
                {"by": f"{tag} fan {n}{page}", "stars": 1 + (n + m) % 5} for m, tag in enumerate(tea["tags"])
            ],
        }
        for n, tea in enumerate(teas(page))
    ]


def shelf(page):
    return "<h1>Teas</h1>" + "".join(
        f"<div class='tea'><h2>{tea['title']}</h2><p class='added'>Added on {tea['added'][-2:]} March 2024</p>"
        f"<p class='stock'>{'In stock' if tea['in_stock'] else 'Sold out'}</p><ul>"
        + "".join(f"<li><i>{one['by']}</i> <em>{one['stars']} stars</em></li>" for one in tea["reviews"])
        + "</ul></div>"
        for tea in stocked(page)
    )


@pytest.mark.parametrize("feed", ["items.jsonl", "items.csv"])
def test_a_feed_with_inner_records_dates_and_booleans(run, tmp_path, feed):
    (tmp_path / "pages").mkdir()
    for page in (1, 2):
        (tmp_path / f"pages/{page}.html").write_text(shelf(page))
    items = stocked(1) + stocked(2)
    write_lines(tmp_path / "items.jsonl", items)
    with open(tmp_path / "items.csv", "w", newline="") as file:
        csv.writer(file).writerows([items[0], *(item.values() for item in items)])
    run("learn", "--feed", feed, "--pages", "pages", "-o", "w.json")
    assert load(tmp_path / "w.json").extract(shelf(3)) == stocked(3)


@pytest.mark.parametrize("day", ["2024-03-{}", "{}/03/2024", "3/{}/2024", "{}.03.2024"])
def test_a_spreadsheet_with_dates_and_booleans(run, tmp_path, day):
    (tmp_path / "1.html").write_text(shelf(1))
    rows = [
        f"1.html;{t['title']};{day.format(t['added'][-2:])};{str(t['in_stock']).upper()}" for t in stocked(1)
    ]
    (tmp_path / "labels.csv").write_text("\r\n".join(["page;title;added;in_stock", *rows[:3]]), "utf-8-sig")
    run("learn", "labels.csv", "-o", "w.json")
    assert load(tmp_path / "w.json").extract(shelf(3)) == [
        {name: value for name, value in tea.items() if name != "reviews"} for tea in stocked(3)
    ]
