"""Repair in a crawl, with real learners and a shop that really changes."""

import gc
import json
import re
import threading

import pytest
import scrapy
from scrapy.http import TextResponse

import scrapy_treewrapper as tw
from example_project.demo_site import serving
from example_project.demo_site.catalogue import PRODUCTS, search
from example_project.demo_site.pages import render
from scrapy_treewrapper import signals
from scrapy_treewrapper.crawling.fetching.pagefiles import page_files
from scrapy_treewrapper.crawling.middlewares import repair as repair_middleware
from scrapy_treewrapper.crawling.reading.healer import MAX_ATTEMPTS
from scrapy_treewrapper.crawling.settings.options import SettingError
from tests.support.cli import treewrapper
from tests.support.crawl import Plain, crawl, settings_in
from tests.support.demo import SHOP, learned
from tests.support.server import Reply

TEAS = search("tea")
TITLES = [product.title for product in TEAS]
PATHS = ["/search?q=tea", *(f"/search?q=tea&page={page}" for page in range(2, 7))]
BLOCKED = "<html><head><title>Access denied</title></head><body><h1>Are you a robot?</h1></body></html>"
CLOSED = "<html><body><div><p>We are counting our stock. Do come back tomorrow.</p></div></body></html>"


class Listening(Plain):
    @classmethod
    def from_crawler(cls, crawler, **arguments):
        spider = super().from_crawler(crawler, **arguments)
        crawler.signals.connect(spider.finished, signals.repair_finished)
        return spider

    def finished(self, wrapper, result, path, fields):
        self.noted.append((wrapper, result, path and path.name, fields))


@pytest.fixture(scope="module")
def wrappers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wrappers")
    learned("results", url_patterns=["*/search?*"]).save(folder / "results.json")
    examples = [
        tw.Example(render(p.link), [{"code": p.code, "weight": f"{p.grams} g"}], url=SHOP + p.link)
        for p in PRODUCTS[:3]
    ]
    tw.learn(examples, url_patterns=["*/product/*"]).save(folder / "product.json")
    return folder


@pytest.fixture
def run(wrappers, tmp_path):
    def run(urls, spider=Listening, **settings):
        usual = {
            "wrappers": [wrappers],
            "repair": "use",
            "failed_pages_dir": tmp_path / "failed",
            "keywords": 0,
        }
        result = crawl(spider, urls, **usual | settings)
        assert result.start_error is None
        assert result.errors == []
        return result

    return run


def serve(site, new=(3, 4, 5, 6), change=lambda page: page):
    """The search for tea, with these pages in the new design."""
    for number, path in enumerate(PATHS, 1):
        site.pages[path] = change(render(path, redesigned=True)) if number in new else render(path)
    return [site.url(PATHS[0])]


def results_of(result):
    return [told[1] for told in result.noted]


@pytest.mark.parametrize("has_reactor", [True, False])
def test_the_shop_changes_in_mid_crawl_and_the_feed_is_whole(wrappers, tmp_path, run, has_reactor):
    before = {path: path.read_bytes() for path in wrappers.iterdir()}
    settings = {"TWISTED_REACTOR_ENABLED": has_reactor}
    with serving(new_design_after=2) as shop:
        result = run([shop + PATHS[0]], rank_field="rank", close_on_failures=1, **settings)

    assert result.items == [
        {
            **{name: getattr(tea, name) for name in ("title", "summary", "price", "rating")},
            "link": shop + tea.link,
            "tags": list(tea.tags),
            "rank": rank,
            "repaired": rank > 12,
        }
        for rank, tea in enumerate(TEAS, 1)
    ]
    fields = dict.fromkeys(("title", "link", "summary", "price", "rating", "tags"), "moved")
    assert result.noted == [("results", "used", "repaired-1.json", fields)]
    assert {
        name.partition("/repair/")[2]: count for name, count in result.stats.items() if "/repair/" in name
    } == {
        "attempts": 1,
        "used": 1,
        "pages": 4,
        "records": 24,
    }
    assert (result.stats["finish_reason"], result.stats["downloader/request_count"]) == ("finished", 6)
    assert {path: path.read_bytes() for path in wrappers.iterdir()} == before
    folder = tmp_path / "failed" / "results"
    (page,) = page_files(folder)
    assert len(tw.load(folder / "repaired-1.json").extract(page.read_bytes())) == 6


def test_the_command_with_the_manuals_settings(wrappers, tmp_path):
    settings = settings_in("monitoring", "TREEWRAPPER_REPAIR =")
    options = [f"-s{name}={value}" for name, value in settings.items()]
    with serving(new_design_after=2) as shop:
        done = treewrapper("crawl", wrappers / "results.json", shop + PATHS[0], *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert [json.loads(line)["title"] for line in done.stdout.splitlines()] == TITLES
    assert "failed/results/repaired-1.json" in done.stderr


@pytest.mark.parametrize("resumable", [False, True])
def test_joined_pages_are_repaired_too(site, run, tmp_path, resumable):
    site.pages = {tea.link: render(tea.link, redesigned=rank > 6) for rank, tea in enumerate(TEAS, 1)}
    job = str(tmp_path / "job") if resumable else None
    result = run(serve(site), follow={"results.link": "product"}, rank_field="rank", JOBDIR=job)
    assert sorted(
        (item["rank"], item["code"], item["weight"], item["repaired"]) for item in result.items
    ) == [(rank, tea.code, f"{tea.grams} g", rank > 6) for rank, tea in enumerate(TEAS, 1)]
    assert sorted(site.requested) == sorted(site.pages)


def test_a_few_detail_pages_wait_for_those_that_the_repair_of_their_list_brings(site, run):
    site.pages = {tea.link: render(tea.link, redesigned=rank > 11) for rank, tea in enumerate(TEAS, 1)}
    result = run(serve(site), follow={"results.link": "product"})
    assert [told[:2] for told in result.noted] == [("results", "used"), ("product", "used")]
    assert int(re.search(r'"product" from (\d+) pages', result.warnings[1])[1]) >= 5


def test_old_pages_that_were_still_on_their_way_do_not_call_off_the_repair(site, run, monkeypatch):
    monkeypatch.setattr(repair_middleware, "_TICK", 1)  # So that all of them arrive between two looks.
    site.pages = {product.link: render(product.link, product.number <= 5) for product in PRODUCTS[:30]}
    result = run(map(site.url, site.pages))
    assert sorted(result.column("code")) == sorted(product.code for product in PRODUCTS[:30])


def test_no_page_is_kept_alive(site, run):
    class Counting(Plain):
        def closed(self, reason):
            gc.collect()
            self.noted.append(sum(isinstance(thing, TextResponse) for thing in gc.get_objects()) - before)

        async def parse(self, response):  # Such a download is looked at too, but no wrapper then reads it.
            await self.crawler.engine.download_async(response.request.replace())

    gc.collect()
    before = sum(isinstance(thing, TextResponse) for thing in gc.get_objects())
    site.pages = {product.link: render(product.link, redesigned=product.number > 20) for product in PRODUCTS}
    result = run(map(site.url, site.pages), Counting)
    assert len(result.items) == len(PRODUCTS)
    assert result.noted[0] <= 2


@pytest.mark.parametrize("output", ["merge", "callback"])
def test_the_callback_sees_each_page_once_and_with_its_records(site, run, output):
    class Own(Plain):
        def parse(self, response):
            self.noted.append(response.url)
            yield from response.meta.get("treewrapper_records") or [{"own": n} for n in range(6)]

    result = run(serve(site), Own, output=output)
    assert result.noted == list(map(site.url, PATHS))
    assert (result.column("title"), result.column("repaired")) == (TITLES, [False] * 12 + [True] * 24)


def test_two_designs_side_by_side(site, run):
    result = run(serve(site, new=(2, 4, 5)), CONCURRENT_REQUESTS=1)
    assert result.column("title") == TITLES
    assert result.column("repaired")[::6] == [False, True, False, True, True, False]
    assert results_of(result) == ["used"]


def test_a_page_too_short_to_fail_gets_its_values_too(site, run):
    for number, path in enumerate(PATHS, 1):
        site.pages[path] = render(path).replace(
            'class="summary"', 'class="blurb"' if number > 2 else 'class="summary"'
        )
        site.pages[path] = re.sub(r'<p class="blurb">(.*?)</p>', r"<div><em>\1</em></div>", site.pages[path])
    site.pages[PATHS[-1]] = re.sub(
        r'<li class="result">.*?\n</li>', "", site.pages[PATHS[-1]], count=5, flags=re.DOTALL
    )
    result = run([site.url(PATHS[0])])
    assert result.column("summary") == [tea.summary for tea in TEAS[:30] + TEAS[-1:]]


def test_a_repair_from_a_last_page_does_not_cut_other_lists_short(site, run):
    class OneAfterTheOther(Listening):
        def parse(self, response):
            if response.url.endswith("trowel"):
                yield scrapy.Request(site.url(PATHS[1]))

    serve(site, new=range(7))
    site.pages["/search?q=trowel"] = render("/search?q=trowel", redesigned=True)
    # Three records' tags, under a new class and with no known value, are too little to be sure of.
    result = run([site.url("/search?q=trowel")], OneAfterTheOther, repair_may_lose=["results.tags"])
    assert result.column("title")[6:] == TITLES[6:]
    assert results_of(result) == ["used", "used"]


def test_a_proposal_changes_nothing_and_replaces_no_file(site, run, tmp_path):
    earlier = tmp_path / "failed" / "results" / "repaired-1.json"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("edited")
    serve(site)
    result = run(map(site.url, PATHS), repair="propose", CONCURRENT_REQUESTS=1)
    assert sorted(result.column("title")) == sorted(TITLES[:12])
    assert "repaired" not in result.items[0]
    assert result.stats["treewrapper/results/failed_pages"] == 4
    assert [told[1:3] for told in result.noted] == [("proposed", "repaired-2.json")]
    assert earlier.read_text() == "edited"
    proposal = tw.load(earlier.with_name("repaired-2.json"))
    assert [record["title"] for record in proposal.extract(site.pages[PATHS[4]])] == TITLES[24:30]


def without_summaries(page):
    return re.sub(r'<div class="c-card__blurb">.*?</div>', "", page)


def test_a_repair_that_loses_a_field_is_only_proposed(site, run):
    result = run(serve(site, change=without_summaries))
    assert result.column("title") == TITLES[:12]
    ((_, outcome, _, fields),) = result.noted
    assert (outcome, fields["summary"]) == ("proposed", "lost")
    assert 'TREEWRAPPER_REPAIR_MAY_LOSE = ["results.summary"]' in result.warnings[0]


@pytest.mark.parametrize("allowed", ["results.summary", "results"])
def test_unless_the_user_allows_it(site, run, allowed):
    result = run(serve(site, change=without_summaries), repair_may_lose=[allowed], problems_field="problems")
    assert result.column("title") == TITLES
    assert result.column("summary")[12:] == [None] * 24
    assert {(problem["kind"], problem["field"]) for problem in result.items[-1]["problems"]} == {
        ("field_lost", "summary")
    }
    assert "treewrapper/results/failed_pages" not in result.stats


@pytest.mark.parametrize(
    "reply",
    [BLOCKED, Reply(CLOSED, 503), Reply(render(PATHS[2], True)[:3000], headers={"Content-Length": None})],
)
def test_a_refusal_or_a_bad_download_is_no_redesign(site, run, reply):
    urls = serve(site, new=())
    site.pages[PATHS[2]] = reply
    assert run(urls).noted == []


def test_attempts_are_bounded_and_every_page_goes_on(site, run):
    site.pages = {f"/search?q={number}": CLOSED.replace("stock", f"stock {number}") for number in range(120)}
    result = run(map(site.url, site.pages), CONCURRENT_REQUESTS=8)
    assert results_of(result) == ["refused"] * MAX_ATTEMPTS
    assert (result.items, result.stats["treewrapper/results/failed_pages"]) == ([], 120)


def test_one_odd_page_in_a_healthy_crawl_starts_no_repair(site, run):
    site.pages = {"/product/odd": CLOSED} | {product.link: render(product.link) for product in PRODUCTS[:40]}
    result = run(map(site.url, site.pages), CONCURRENT_REQUESTS=4)
    assert (len(result.items), result.noted) == (40, [])
    assert result.stats["treewrapper/product/failed_pages"] == 1


def test_the_crawl_goes_on_while_the_repair_runs(site, run, monkeypatch):
    from scrapy_treewrapper.induction import repairing

    began, went_on, mend = threading.Event(), threading.Event(), repairing.mend

    def waiting_mend(*arguments):
        began.set()
        assert went_on.wait(20)
        return mend(*arguments)

    class Busy(Listening):
        async def start(self):
            yield scrapy.Request(self.start_urls[0])
            await scrapy.utils.asyncio.run_in_thread(began.wait, 20)
            yield scrapy.Request(site.url("/product/1"), lambda _: went_on.set())

    monkeypatch.setattr(repairing, "mend", waiting_mend)
    site.pages["/product/1"] = render("/product/1")
    result = run(serve(site), Busy)
    assert (results_of(result), len(result.items)) == (["used"], 37)


def test_a_folder_that_cannot_be_written_costs_no_records(site, wrappers, tmp_path):
    (tmp_path / "file").touch()
    result = crawl(urls=serve(site), wrappers=[wrappers], repair="use", failed_pages_dir=tmp_path / "file")
    assert result.column("title") == TITLES
    assert ["Cannot save the repair" in error for error in result.errors] == [True]


@pytest.mark.parametrize("off", [None, False, "False", "off"])
def test_off(site, run, off):
    result = run(serve(site), repair=off)
    assert (result.column("title"), result.noted) == (TITLES[:12], [])


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"repair": True}, '"propose", "use"'),
        ({"failed_pages_dir": None}, "Set TREEWRAPPER_FAILED_PAGES_DIR"),
        ({"repair_may_lose": "results.ratng"}, 'Did you mean "results.rating"?'),
        ({"repaired_field": "title"}, "TREEWRAPPER_REPAIRED_FIELD"),
    ],
)
def test_bad_settings(wrappers, tmp_path, settings, said):
    error = crawl(
        wrappers=[wrappers], **{"repair": "use", "failed_pages_dir": tmp_path} | settings
    ).start_error
    assert isinstance(error, SettingError)
    assert said in str(error)
