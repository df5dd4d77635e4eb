"""Ways to the next page that are no links, when the site misbehaves, and sitemaps that do."""

import gzip
import json

import pytest

from tests.support.bookshop import save_wrapper, stock
from tests.support.cli import treewrapper
from tests.support.server import Reply

KINDS = ("kettle", "whisk", "ladle", "grater", "sieve", "teapot", "funnel")


def rows(first, count=10):
    return "".join(
        f'<li class="result"><h3><a href="/p/{n}">Steel {KINDS[n % 7]} number {n}</a></h3>'
        f'<b class="price">${n + 3}.50</b><p>Made to last for {n + 2} years or more.</p></li>'
        for n in range(first, first + count)
    )


def page(first, control="", count=10):
    return f'<html><body><h1>Results</h1><ul class="results">{rows(first, count)}</ul>{control}</body></html>'


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        done = treewrapper("crawl", *arguments, cwd=tmp_path)
        assert "Traceback" not in done.stderr
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    return run


LOAD_MORE = '<button data-url="/more?page=2">Load more</button>'


@pytest.mark.parametrize(
    ("third", "status"),
    [
        (Reply(""), 0),
        (Reply(status=204), 0),
        (Reply("<p>No more results</p>"), 0),
        (Reply("Gone", 404), 0),
        (Reply("Busy", 503), 1),
        (Reply("<p>Please verify that you are human: captcha</p>"), 1),
        (Reply("<table><tr><td>Steel kettle</td><td>$3</td></tr></table>"), 1),
    ],
)
def test_how_a_load_more_list_ends(site, run, third, status):
    site.pages |= {"/list": page(0, LOAD_MORE), "/more?page=2": rows(10), "/more?page=3": third}
    code, records, said = run(site.url("/list"), "-s", "RETRY_ENABLED=0")
    assert (code, len(records)) == (status, 20), said


def test_robots_txt_holds_for_a_button(site, run):
    site.pages |= {"/list": page(0, LOAD_MORE), "/more?page=2": rows(10)}
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /more", content_type="text/plain")
    code, records, said = run(site.url("/list"))
    assert (code, len(records)) == (1, 10)
    assert "robots.txt" in said
    assert not any("more" in path for path in site.requested)


class Everywhere(dict):
    """Answers any query of /list."""

    def __init__(self, answer):
        self.answer = answer

    def get(self, path, default):
        return self.answer() if path.startswith("/list") else default


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_parameter_that_the_site_ignores_is_not_kept(site, run, is_shuffled):
    site.pages = Everywhere(lambda: page(10 * len(site.requested) * is_shuffled, "<p>1-10 of 47 results</p>"))
    code, records, said = run(site.url("/list"))
    assert (code, len(records)) == (1, 10), said
    assert len(site.requested) < 30


def test_a_list_that_offers_nothing_is_asked_for_nothing(site, run):
    site.pages["/list"] = page(0)
    code, records, _ = run(site.url("/list"))
    assert (code, len(records)) == (0, 10)
    assert set(site.requested) == {"/robots.txt", "/list"}


def sitemap(site, *paths, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{site.url(path)}</loc></{entry}>" for path in paths)
    return Reply(f'<?xml version="1.0"?><{root}>{entries}</{root}>', content_type="text/xml")


@pytest.mark.parametrize(
    ("second", "status", "said"),
    [
        (lambda whole: whole, 0, "4 records"),
        (lambda whole: gzip.compress(whole.encode()), 0, "4 records"),
        (lambda whole: whole[:-20], 1, "cut short"),
        (lambda whole: "<html><body>Moved</body></html>", 1, "not a sitemap"),
        (lambda whole: whole.replace("/book/4", "/book/400"), 0, "3 records"),
    ],
)
def test_every_sitemap_of_an_index_counts(site, run, tmp_path, second, status, said):
    stock(site)
    site.pages["/index.xml"] = sitemap(
        site, "/a.xml", "/b.xml", "/index.xml", root="sitemapindex", entry="sitemap"
    )
    site.pages["/a.xml"] = sitemap(site, "/book/1", "/book/2", "/list/1")
    site.pages["/b.xml"] = Reply(
        second(sitemap(site, "/book/2", "/book/3", "/book/4").body), content_type="text/xml"
    )
    code, _, report = run(save_wrapper(tmp_path, "detail"), site.url("/index.xml"))
    assert code == status, report
    assert said in report


def test_a_sitemap_with_no_page_for_the_wrapper_fails(site, run, tmp_path):
    site.pages["/a.xml"] = sitemap(site, "/about", "/terms")
    code, _, said = run(save_wrapper(tmp_path, "detail"), site.url("/a.xml"))
    assert code == 1
    assert "No page in the sitemap" in said
