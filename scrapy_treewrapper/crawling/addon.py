"""The add-on: one line in ADDONS enables whichever components the settings ask for."""

from __future__ import annotations

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from .exporters.formats import EXPORTERS
from .middlewares.downloads import BOUNDS_PRIORITY, SECRETS_PRIORITY, SENT_BODY_PRIORITY
from .sessions.curl import CURL_FILE
from .sessions.middlewares import EXPIRY_PRIORITY, LENDING_PRIORITY
from .settings.options import check_names
from .tracebacks import hide_tracebacks_of_bad_input

_WITH_WRAPPERS = ("TREEWRAPPER_WRAPPERS",)
# Each component: its list, its class, its priority, and the settings that enable it (none: always on).
_COMPONENTS: tuple[tuple[str, str, int, tuple[str, ...]], ...] = (
    # Nearer to the spider than Scrapy's own, so that our requests get their depth and Referer.
    ("SPIDER_MIDDLEWARES", "middlewares.extract.ExtractMiddleware", 950, ()),
    ("DOWNLOADER_MIDDLEWARES", "middlewares.downloads.BoundsMiddleware", BOUNDS_PRIORITY, _WITH_WRAPPERS),
    ("DOWNLOADER_MIDDLEWARES", "middlewares.downloads.SecretsMiddleware", SECRETS_PRIORITY, _WITH_WRAPPERS),
    (
        "DOWNLOADER_MIDDLEWARES",
        "middlewares.downloads.SentBodyMiddleware",
        SENT_BODY_PRIORITY,
        _WITH_WRAPPERS,
    ),
    ("DOWNLOADER_MIDDLEWARES", "sessions.middlewares.LendingMiddleware", LENDING_PRIORITY, (CURL_FILE,)),
    ("DOWNLOADER_MIDDLEWARES", "sessions.middlewares.ExpiryMiddleware", EXPIRY_PRIORITY, (CURL_FILE,)),
    # After retries, redirects and decompression.
    ("DOWNLOADER_MIDDLEWARES", "middlewares.sample.SampleMiddleware", 540, ("TREEWRAPPER_SAMPLE_DIR",)),
    # Last of all, to see a response as the spider will.
    ("DOWNLOADER_MIDDLEWARES", "middlewares.repair.RepairMiddleware", 10, ("TREEWRAPPER_REPAIR",)),
    ("DOWNLOADER_MIDDLEWARES", "middlewares.failures.FailureMiddleware", 5, _WITH_WRAPPERS),
    ("SPIDER_MIDDLEWARES", "middlewares.focus.FocusMiddleware", 940, ("TREEWRAPPER_FOCUS",)),
    # Far from the spider, to see items as the user's own middlewares leave them.
    ("SPIDER_MIDDLEWARES", "middlewares.classify.ClassifyMiddleware", 60, ("TREEWRAPPER_CLASSIFIER",)),
    # Before any pipeline that may copy an item, since its page is looked up by identity.
    ("ITEM_PIPELINES", "pipelines.classify.ClassifyPipeline", 20, ("TREEWRAPPER_CLASSIFIER",)),
    (
        "ITEM_PIPELINES",
        "pipelines.topic.TopicPipeline",
        30,
        tuple(
            f"TREEWRAPPER_TOPIC{end}" for end in ("", "_CLASS", "_THRESHOLD", "_MATCH_FIELD", "_QUERY_FIELD")
        ),
    ),
    ("ITEM_PIPELINES", "pipelines.rewrite.RewritePipeline", 40, ("TREEWRAPPER_REWRITE",)),
)


class Addon:
    """Applies wrappers and keyword vectors in any spider: `ADDONS = {"scrapy_treewrapper.Addon": 500}`."""

    def update_settings(self, settings: BaseSettings) -> None:
        hide_tracebacks_of_bad_input()
        check_names(settings)
        for components, path, priority, switches in _COMPONENTS:
            if not switches or any(settings.get(switch) for switch in switches):
                component = load_object(f"{__package__}.{path}")
                settings.setdefault_in_component_priority_dict(components, component, priority)
        for feed_format, path in EXPORTERS.items():
            if feed_format not in settings["FEED_EXPORTERS"]:
                settings["FEED_EXPORTERS"][feed_format] = path
        for scheme in ("", "file"):
            if scheme not in settings["FEED_STORAGES"]:
                settings["FEED_STORAGES"][scheme] = f"{__package__}.exporters.storage.FileFeedStorage"
