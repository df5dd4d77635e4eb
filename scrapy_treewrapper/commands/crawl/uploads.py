"""A remote feed of `crawl`, such as one on S3. It is written to a local file, and sent once it is whole."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import gettempdir
from typing import Any
from urllib.parse import urlsplit
from zlib import crc32

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import BlockingFeedStorage
from scrapy.settings import Settings
from scrapy.utils.misc import build_from_crawler, load_object

from ...crawling.exporters.modes import OVERWRITE, mode_of
from ...errors import TreeWrapperError
from .spider import WrapperSpider


@dataclass(frozen=True)
class Upload:
    uri: str
    draft: Path
    storage: BlockingFeedStorage

    @classmethod
    def replacing(cls, uri: str, options: dict[str, Any], settings: Settings) -> Upload | None:
        """None if the feed is not remote, is appended to, or has a new name in each crawl."""
        uri = uri.replace("%(name)s", WrapperSpider.name)
        address = urlsplit(uri)
        named = settings.getwithbase("FEED_STORAGES").get(address.scheme)
        if not named or "%(" in uri or mode_of(options, settings) not in (None, OVERWRITE):
            return None
        storage_class = load_object(named)
        if not issubclass(storage_class, BlockingFeedStorage):
            return None
        try:
            storage = build_from_crawler(
                storage_class, Crawler(WrapperSpider, settings), uri, feed_options=options
            )
        except (ImportError, NotConfigured) as error:
            raise TreeWrapperError(f"Cannot write the feed {uri}: {error}.") from None
        # Each run of a job adds to the same draft.
        jobdir = settings.get("JOBDIR")
        mark = f"{crc32(uri.encode()):x}" if jobdir else secrets.token_hex(8)
        folder = jobdir or settings.get("FEED_TEMPDIR") or gettempdir()
        draft = Path(folder, f"partial-{mark}-{PurePosixPath(address.path).name}").resolve()
        draft.touch(mode=0o600)  # The folder may be one that all users share.
        return cls(uri, draft, storage)

    def send(self) -> None:
        try:
            with self.draft.open("rb") as file:
                self.storage._store_in_thread(file)  # `store` would need the reactor, which has stopped.
        except Exception as error:  # Each storage has errors of its own.
            raise TreeWrapperError(
                f"Cannot write the feed {self.uri}: {error}. The records are in {self.draft}."
            ) from None
        self.draft.unlink()
