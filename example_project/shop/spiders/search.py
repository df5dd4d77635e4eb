from urllib.parse import urlencode

import scrapy


class SearchSpider(scrapy.Spider):
    """Searches the demo site. It has no callback: the wrappers find the records and the next page."""

    name = "search"
    site = "http://127.0.0.1:8765"
    query = "tea"
    custom_settings = {  # noqa: RUF012
        "TREEWRAPPER_FOLLOW": {"results.link": "product"},
        "TREEWRAPPER_RANK_FIELD": "rank",
        "TREEWRAPPER_REWRITE": {"description": "rewriting/description.json"},
    }

    async def start(self):
        yield scrapy.Request(f"{self.site}/search?{urlencode({'q': self.query})}")
