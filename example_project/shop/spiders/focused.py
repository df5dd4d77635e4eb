import scrapy


class FocusedSpider(scrapy.Spider):
    """Follows every link on the demo site, but reaches the guides on astronomy first and keeps only those.

    To compare with Scrapy's own order, add `-s TREEWRAPPER_FOCUS=False`.
    """

    name = "focused"
    site = "http://127.0.0.1:8765"
    custom_settings = {  # noqa: RUF012
        "TREEWRAPPER_WRAPPERS": [],
        "TREEWRAPPER_TOPIC": ["telescope", "eyepiece", "star", "planet", "moon", "sky"],
        "TREEWRAPPER_TOPIC_THRESHOLD": 0.2,
        "TREEWRAPPER_FOCUS": True,
        # One request at a time, so that the order of the crawl follows the priorities.
        "CONCURRENT_REQUESTS": 1,
    }
    pages_seen = 0

    async def start(self):
        yield scrapy.Request(f"{self.site}/")

    def parse(self, response):
        self.pages_seen += 1
        if "/guide/" in response.url:
            yield {"request": self.pages_seen, "url": response.url, "title": response.css("h1::text").get()}
        yield from response.follow_all(css="a[href^='/']")
