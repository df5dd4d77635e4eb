"""Crawls that give only what is new, changed or removed."""

import json
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
import scrapy

import scrapy_treewrapper as tw
from tests.support.cli import treewrapper
from tests.support.crawl import crawl
from tests.support.server import Reply

TEAS = "Assam Bancha Ceylon Darjeeling Earl Fennel Genmaicha Hojicha Jasmine Keemun Lapsang Matcha".split()
STORED = Path(__file__).parents[2] / "fixtures" / "formats" / "changes-1.sqlite"


def page_of(prices, next_link="", visit=0):
    rows = "".join(
        f'<li class="tea"><h2><a href="/tea/{name}?utm_source=v{visit}&size=1">{name} leaves</a></h2>'
        f'<b class="price">${price}.50</b><i class="added">{len(name) + visit} days ago</i></li>'
        for name, price in prices.items()
    )
    pager = f'<a rel="next" href="{next_link}">Next</a>' if next_link else ""
    return f'<html lang="en"><h1>Teas</h1><ul class="teas">{rows}</ul>{pager}</html>'


@cache
def learned(*fields):
    prices = dict(zip(TEAS[:4], range(3, 7), strict=True))
    records = [
        {
            "name": f"{name} leaves",
            "url": f"/tea/{name}?utm_source=v0&size=1",
            "price": price + 0.5,
            "added": f"{len(name)} days ago",
        }
        for name, price in prices.items()
    ]
    records = [{field: record[field] for field in fields} for record in records]
    example = tw.Example(page_of(prices, "/teas/2"), records, url="http://shop.test/teas/1", next_page="Next")
    return tw.learn([example], url_patterns=["*/teas/*"])


class Shop:
    """Each visit has other tracking parameters, and its relative dates have moved on."""

    def __init__(self, site, folder):
        self.site, self.folder, self.visits = site, folder, 0
        self.prices = {name: 3 + number for number, name in enumerate(TEAS[:10])}
        self.start = site.url("/teas/1")
        site.pages |= {"/teas/1": lambda _: self.page(0), "/teas/2": lambda _: self.page(1)}
        learned("name", "url", "price", "added").save(folder / "teas.json")

    def page(self, number):
        prices = list(self.prices.items())
        next_link = "/teas/2" if not number and prices[6:] else ""
        return page_of(dict(prices[6 * number : 6 * number + 6]), next_link, self.visits)

    def arguments(self, *more, wrapper=("teas.json",)):
        self.visits += 1
        return ["crawl", *wrapper, self.start, "--changes", "seen.db", "-s", "RETRY_ENABLED=0", *more]

    def run(self, *more, status=0, **options):
        self.done = done = treewrapper(*self.arguments(*more, **options), cwd=self.folder)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return list(map(json.loads, done.stdout.splitlines()))


def told(records, name="name"):
    return {record[name].split()[0]: record["change"] for record in records}


@pytest.fixture
def shop(site, tmp_path):
    return Shop(site, tmp_path)


def test_a_run_gives_only_the_differences(shop):
    assert told(shop.run()) == dict.fromkeys(TEAS[:10], "new")
    shop.prices = dict(reversed(shop.prices.items()))
    assert shop.run("-s", "TREEWRAPPER_RANK_FIELD=rank") == []
    del shop.prices["Bancha"]
    shop.prices |= {"Ceylon": 2, "Matcha": 9}
    records = shop.run()
    assert told(records) == {"Ceylon": "changed", "Matcha": "new", "Bancha": "removed"}
    changed = next(record for record in records if record["change"] == "changed")
    assert (changed["price"], changed["old_values"]) == (2.5, {"price": 5.5})
    assert "(1 new, 1 changed, 1 removed, 8 unchanged)" in shop.done.stderr
    (shop.folder / "today.json").write_text('[{"old": 1}]')
    shop.run("-O", "today.json")
    assert json.loads((shop.folder / "today.json").read_text()) == []


def test_with_no_wrapper_the_columns_stay_those_of_the_first_run(shop):
    assert len(shop.run(wrapper=())) == 10
    shop.prices = {"Assam": 1, "Bancha": 4, "Ceylon": 5, "Darjeeling": 6, "Earl": 7, "Fennel": 8}
    changes = {"Assam": "changed"} | dict.fromkeys(TEAS[6:10], "removed")
    assert told(shop.run(wrapper=()), "title") == changes


def test_nothing_is_removed_unless_the_same_starts_were_crawled_whole(shop):
    shop.run()
    assert shop.run("--max-pages", "1") == []
    second, shop.site.pages["/teas/2"] = shop.site.pages["/teas/2"], Reply(status=503)
    assert shop.run(status=1) == []
    shop.site.pages["/teas/2"], shop.start = second, shop.site.url("/teas/2")
    assert shop.run() == []


def test_a_list_that_loses_most_of_its_records_fails_the_run(shop):
    shop.run()
    shop.prices = {"Assam": 3, "Bancha": 4, "Ceylon": 5}
    assert shop.run(status=1) == []
    assert "had 10 records, and now has 3" in shop.done.stderr
    assert shop.run(status=1) == []
    assert told(shop.run("-s", "TREEWRAPPER_CHANGES_MAY_SHRINK=1")) == dict.fromkeys(TEAS[3:10], "removed")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("feed_format", ["jsonlines", "xlsx"])
def test_changes_that_reach_no_feed_are_given_again(shop, feed_format):
    shop.run()
    del shop.prices["Assam"]
    shop.prices["Bancha"] = 1
    shop.run("-o", f"/dev/full:{feed_format}", status=1)
    assert told(shop.run()) == {"Assam": "removed", "Bancha": "changed"}


def test_a_killed_run_loses_no_change_and_bars_another_while_it_lives(shop):
    shop.run()
    shop.prices["Bancha"] = 1
    reached, released, second = threading.Event(), threading.Event(), shop.site.pages["/teas/2"]
    shop.site.pages["/teas/2"] = lambda request: (reached.set(), released.wait(60), second(request))[-1]
    command = [sys.executable, "-m", "scrapy", "treewrapper", *shop.arguments()]
    with subprocess.Popen(command, cwd=shop.folder, stdout=subprocess.DEVNULL) as process:
        assert reached.wait(60)
        shop.run(status=1)
        process.kill()
    released.set()
    assert "another crawl is using it" in shop.done.stderr
    assert told(shop.run()) == {"Bancha": "changed"}


def test_records_with_no_link_need_a_key_that_tells_them_apart(shop):
    learned("name", "price").save(shop.folder / "teas.json")
    shop.run(status=1)
    assert 'No link or id tells the records of "teas" apart' in shop.done.stderr
    shop.run("--key", "nmae", status=1)
    assert 'The key "nmae" is no field' in shop.done.stderr
    shop.prices = dict.fromkeys(shop.prices, 4)
    shop.run("--key", "price", status=1)
    assert "Many different records have the same price" in shop.done.stderr
    assert len(shop.run("--key", "name")) == 10
    assert shop.run("--key", "name") == []


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 99", "from a later release"), ("PRAGMA application_id = 0", "of another kind")],
)
def test_another_file_is_refused_and_left_alone(shop, statement, message):
    path = Path(shutil.copy(STORED, shop.folder / "seen.db"))
    with closing(sqlite3.connect(path)) as database:
        database.execute(statement)
    before = path.read_bytes()
    shop.run(status=1)
    assert (message in shop.done.stderr, path.read_bytes()) == (True, before)


def test_a_file_of_version_1_still_knows_its_records(shop):
    shutil.copy(STORED, shop.folder / "seen.db")
    learned("name", "price").save(shop.folder / "teas.json")
    shop.prices["Assam"] = 1
    assert [(one["name"], one["old_values"]) for one in shop.run("--key", "name")] == [
        ("Assam leaves", {"price": 3.5})
    ]


def test_a_spider_gives_the_differences_beside_its_own_items(shop):
    class Teas(scrapy.Spider):
        name = "teas"

        def parse(self, response):
            yield {"own": response.url}

    def run():
        result = crawl(Teas, [shop.start], wrappers=[str(shop.folder / "teas.json")], changes=memory)
        assert (result.errors, result.stats["treewrapper/verdict"]) == ([], "whole")
        assert sum("own" in item for item in result.items) == 2
        return told(item for item in result.items if "own" not in item)

    memory = str(shop.folder / "state" / "seen.db")
    assert len(run()) == 10
    del shop.prices["Assam"]
    assert run() == {"Assam": "removed"}
    assert run() == {}


def test_with_no_wrapper_a_redesign_keeps_the_columns_and_loses_no_change(shop):
    first = shop.run(wrapper=())
    shop.prices["Ceylon"] = 2

    def redesigned(number):
        page = shop.page(number).replace('<li class="tea"><h2>', "<article><h4>").replace("</h2>", "</h4>")
        page = page.replace("</li>", "</article>").replace('<b class="price">', '<b class="c-amount">')
        return page.replace('<ul class="teas">', "<section>").replace("</ul>", "</section>")

    shop.site.pages |= {"/teas/1": lambda _: redesigned(0), "/teas/2": lambda _: redesigned(1)}
    assert shop.run(wrapper=(), status=1) == []
    assert "the next run repairs it" in shop.done.stderr
    [changed] = shop.run(wrapper=())
    assert "is repaired" in shop.done.stderr
    assert (changed["title"], changed["old_values"]) == ("Ceylon leaves", {"price": 5.5})
    assert list(changed) == list(first[0])
    assert shop.run(wrapper=()) == []
    assert "repaired" not in shop.done.stderr


def test_with_no_wrapper_a_site_that_is_down_for_a_day_keeps_its_wrapper(shop):
    shop.run(wrapper=())
    pages = dict(shop.site.pages)
    shop.site.pages["/teas/1"] = Reply(status=503)
    assert shop.run(wrapper=(), status=1) == shop.run(wrapper=(), status=1) == []
    shop.site.pages |= pages
    assert shop.run(wrapper=()) == []
    assert "first look" not in shop.done.stderr


def test_a_field_that_the_crawl_no_longer_has_is_named(shop):
    shop.run()
    learned("name", "url").save(shop.folder / "teas.json")
    assert shop.run() == []
    assert "no change is told in them: price, added" in shop.done.stderr


def test_a_list_tells_its_removals_whatever_else_is_crawled_with_it(shop):
    others = {name: 20 + number for number, name in enumerate("Oolong Puerh Rooibos Sencha Tulsi".split())}
    shop.site.pages["/teas/3"] = lambda _: page_of(others)
    both = {"wrapper": ("teas.json", shop.site.url("/teas/3"))}
    shop.run()
    del shop.prices["Bancha"]
    assert told(shop.run(**both)) == dict.fromkeys(others, "new") | {"Bancha": "removed"}
    del shop.prices["Assam"]
    assert told(shop.run()) == {"Assam": "removed"}
    others = {"Oolong": 20, "Puerh": 21}
    assert shop.run(**both, status=1) == []
    assert "had 5 records, and now has 2" in shop.done.stderr
