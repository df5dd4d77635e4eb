"""Crawls a shop whose pages are built by a script, with the real scrapy-playwright and Chromium."""

import json
import os
import shutil

import pytest
import scrapy
from scrapy_playwright.page import PageMethod

from tests.support.bookshop import isbn, save_wrapper, stock
from tests.support.browser import FLAGS
from tests.support.crawl import Plain, crawl


@pytest.fixture
def rendering():
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    if not binary:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not installed")
    return {
        "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": binary, "args": FLAGS},
        "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": 2,  # Pages that nobody closes would soon stop the crawl.
    }


def built_by_a_script(html, is_late):
    build = f"document.documentElement.innerHTML = {json.dumps(html)}"
    return f"<script>{f'setTimeout(() => {{ {build} }}, 300)' if is_late else build}</script>"


def test_next_pages_get_the_lists_steps_and_joined_pages_only_its_browser(site, tmp_path, rendering):
    first = stock(site, 2)
    site.pages = {path: built_by_a_script(html, "list" in path) for path, html in site.pages.items()}

    class Own(Plain):
        async def start(self):
            meta = {
                "playwright": True,
                "playwright_context": "shop",
                "playwright_include_page": True,
                "playwright_page_methods": [PageMethod("wait_for_selector", ".book")],
            }
            yield scrapy.Request(first, meta=meta)

        async def parse(self, response):
            page = response.meta["playwright_page"]
            self.noted.append(page.url)
            await page.close()

    wrappers = [save_wrapper(tmp_path, "paged"), save_wrapper(tmp_path, "detail")]
    result = crawl(
        Own, wrappers=wrappers, follow={"paged.link": "detail"}, JOBDIR=str(tmp_path / "job"), **rendering
    )

    assert result.errors == []
    assert "scheduler/unserializable" not in result.stats
    assert sorted(result.column("isbn")) == [isbn(number) for number in range(1, 7)]
    assert result.noted == [first, site.url("/list/2")]
    assert (result.stats["playwright/context_count"], result.stats["playwright/page_count"]) == (1, 8)
