"""The add-on: one line in ADDONS enables whichever components the settings ask for."""

from __future__ import annotations

from typing import NamedTuple

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from .exporters.formats import EXPORTERS
from .sessions.curl import CURL_FILE
from .settings.options import check_names
from .tracebacks import hide_tracebacks_of_bad_input

_SPIDER, _DOWNLOADER, _PIPELINE = "SPIDER_MIDDLEWARES", "DOWNLOADER_MIDDLEWARES", "ITEM_PIPELINES"
_WITH_WRAPPERS = ("TREEWRAPPER_WRAPPERS",)
_WITH_A_TOPIC = tuple(
    f"TREEWRAPPER_TOPIC{end}" for end in ("", "_CLASS", "_THRESHOLD", "_MATCH_FIELD", "_QUERY_FIELD")
)


class _Part(NamedTuple):
    #: The setting that lists it.
    kind: str
    path: str
    priority: int
    #: The settings that enable it. With none, it is always on.
    switches: tuple[str, ...] = ()

    def enable(self, settings: BaseSettings) -> None:
        component = load_object(f"{__package__}.{self.path}")
        settings.setdefault_in_component_priority_dict(self.kind, component, self.priority)


#: The downloads of the commands have these too.
DOWNLOAD_PARTS = (
    # After Scrapy's check of allowed_domains, and before that of robots.txt.
    _Part(_DOWNLOADER, "middlewares.downloads.BoundsMiddleware", 55, _WITH_WRAPPERS),
    # After the default headers are added, and before the cookies of the request's own host are.
    _Part(_DOWNLOADER, "middlewares.downloads.SecretsMiddleware", 510, _WITH_WRAPPERS),
    # Before decompression, on a response's way to the spider.
    _Part(_DOWNLOADER, "middlewares.downloads.SentBodyMiddleware", 595, _WITH_WRAPPERS),
    # After Scrapy's cookies. On the way back that is before redirects and retries copy a request.
    _Part(_DOWNLOADER, "sessions.middlewares.LendingMiddleware", 710, (CURL_FILE,)),
    # After redirects and decompression, on a response's way to the spider.
    _Part(_DOWNLOADER, "sessions.middlewares.ExpiryMiddleware", 560, (CURL_FILE,)),
)
_CRAWL_PARTS = (
    _Part("EXTENSIONS", "collector.Freezer", 0),
    # Nearer to the spider than Scrapy's own, so that our requests get their depth and Referer.
    _Part(_SPIDER, "middlewares.extract.ExtractMiddleware", 950),
    _Part(_SPIDER, "middlewares.focus.FocusMiddleware", 940, ("TREEWRAPPER_FOCUS",)),
    # Far from the spider, to see items as the user's own middlewares leave them.
    _Part(_SPIDER, "middlewares.classify.ClassifyMiddleware", 60, ("TREEWRAPPER_CLASSIFIER",)),
    # After retries, redirects and decompression.
    _Part(_DOWNLOADER, "middlewares.sample.SampleMiddleware", 540, ("TREEWRAPPER_SAMPLE_DIR",)),
    # Last of all, to see a response as the spider will.
    _Part(_DOWNLOADER, "middlewares.repair.RepairMiddleware", 10, ("TREEWRAPPER_REPAIR",)),
    _Part(_DOWNLOADER, "middlewares.failures.FailureMiddleware", 5, _WITH_WRAPPERS),
    # Before any pipeline that may copy an item, since its page is looked up by identity.
    _Part(_PIPELINE, "pipelines.classify.ClassifyPipeline", 20, ("TREEWRAPPER_CLASSIFIER",)),
    _Part(_PIPELINE, "pipelines.topic.TopicPipeline", 30, _WITH_A_TOPIC),
    _Part(_PIPELINE, "pipelines.rewrite.RewritePipeline", 40, ("TREEWRAPPER_REWRITE",)),
)


class Addon:
    """Applies wrappers and keyword vectors in any spider: `ADDONS = {"scrapy_treewrapper.Addon": 500}`."""

    def update_settings(self, settings: BaseSettings) -> None:
        hide_tracebacks_of_bad_input()
        check_names(settings)
        for part in (*DOWNLOAD_PARTS, *_CRAWL_PARTS):
            if not part.switches or any(map(settings.get, part.switches)):
                part.enable(settings)
        for feed_format, path in EXPORTERS.items():
            if feed_format not in settings["FEED_EXPORTERS"]:
                settings["FEED_EXPORTERS"][feed_format] = path
        for scheme in ("", "file"):
            if scheme not in settings["FEED_STORAGES"]:
                settings["FEED_STORAGES"][scheme] = f"{__package__}.exporters.storage.FileFeedStorage"
