"""A page that is damaged or past a limit costs that page alone."""

import random

from tests.support.bookshop import list_page, save_wrapper, titles
from tests.support.crawl import Plain, crawl
from tests.support.server import Reply

OTHER = list_page(2)
BAD = {
    "empty": "",
    "binary": random.Random(1).randbytes(20_000),
    "truncated": OTHER[:200],
    "misdeclared": Reply(OTHER, content_type="text/html; charset=utf-16"),
    "deep": OTHER.replace("<main>", "<main>" + "<div>" * 3000),
    "long-text": OTHER.replace("Atlas", "Atlas" + " word" * 200_000, 1),
    "attributes": OTHER.replace("<h2", "<h2" + "".join(f" a{n}='{n}'" for n in range(3000))),
}


class WithOwnItems(Plain):
    def parse(self, response):
        yield {"own": response.url}


def test_other_pages_and_the_spiders_own_items_are_kept(site, tmp_path):
    site.pages = {f"/list/{name}": page for name, page in {**BAD, "good": list_page(1)}.items()}
    urls = [site.url(path) for path in site.pages]
    wrappers = [save_wrapper(tmp_path, "books")]
    result = crawl(WithOwnItems, urls, wrappers=wrappers, url_field="source", sample_dir=tmp_path / "sample")

    assert [item["title"] for item in result.items if item.get("source") == urls[-1]] == titles(3)
    assert sorted(item["own"] for item in result.items if "own" in item) == sorted(urls)
    assert result.stats["treewrapper/books/problems/error"] == 1
    assert all("2,048 levels" in error and "Traceback" not in error for error in result.errors)
    assert result.errors
    assert not [warning for warning in result.warnings if "2,048 levels" in warning]
