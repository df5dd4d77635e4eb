"""The feeds of `crawl`. A file is replaced only by a whole crawl, which is first written beside it."""

from __future__ import annotations

import argparse
import os
import re
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from scrapy.settings import Settings
from scrapy.utils.conf import feed_process_params_from_cli

from ...crawling.exporters.formats import CLOSED_FORMATS, EXPORTERS
from ...crawling.exporters.modes import APPEND, OVERWRITE, in_mode, mode_of
from ...crawling.exporters.parquet import check_pyarrow
from ...crawling.verdict.claims import local_file
from ...crawling.verdict.job import CLOSED, FINISHED, Job
from ...errors import TreeWrapperError
from ..reports.terminal import report
from .spider import WrapperSpider
from .uploads import Upload


def named_feeds(options: argparse.Namespace, settings: Settings) -> dict[str, Any]:
    """Only the feeds that are asked for here: the project's own must not be overwritten."""
    output = options.output or ([] if options.overwrite_output else ["-:jsonlines"])
    formats = Settings({"FEED_EXPORTERS": EXPORTERS | settings.getdict("FEED_EXPORTERS")})
    replaced = [_with_format(one) for one in options.overwrite_output or ()]
    feeds = feed_process_params_from_cli(formats, list(map(_with_format, output)), overwrite_output=replaced)
    configured = {str(uri): feed for uri, feed in settings.getdict("FEEDS").items()}
    return {uri: {**configured.get(uri, {}), **feed} for uri, feed in feeds.items()}


def _with_format(feed: str) -> str:
    """Scrapy knows a format by its ending in lower case only."""
    ending = re.search(r"\.([A-Za-z]+)$", feed)
    return f"{feed}:{ending[1].lower()}" if ending and not ending[1].islower() else feed


class Drafts:
    """Make it while the feeds are claimed. It refuses what would spoil one, before any request."""

    def __init__(self, settings: Settings) -> None:
        self._jobdir = settings.get("JOBDIR")
        job = Job(self._jobdir) if self._jobdir else None
        self.is_resumed = bool(job and job.is_resumed)
        #: What the crawl is to write.
        self.feeds: dict[Any, Any] = {}
        self._drafts: dict[Path, Path] = {}
        self._uploads: list[Upload] = []
        for uri, options in settings.getdict("FEEDS").items():
            if options.get("format") == "parquet":
                check_pyarrow()
            if job and not job.is_resumed and options.get("format") in CLOSED_FORMATS:
                report(f"If you pause this job, it can't add to {uri} later. A .jsonl or .csv file can grow.")
            if upload := Upload.replacing(str(uri), options, settings):
                _check_can_grow(upload.draft, options.get("format"), self.is_resumed)
                self._uploads.append(upload)
                self.feeds[upload.draft] = in_mode(options, APPEND)
                continue
            mode = mode_of(options, settings)
            if (path := local_file(uri, WrapperSpider.name)) is None:
                is_remote = "://" in str(uri) and not str(uri).startswith("file:")
                self.feeds[uri] = in_mode(options, mode or (None if is_remote else APPEND))
                continue
            _check_writable(path)
            written, mode = path, mode or APPEND
            if mode == OVERWRITE and job and (begun := _begun_by(job, path)):
                written, mode = begun, APPEND
            elif mode == OVERWRITE and path.exists():
                written = next(draft for draft in _drafts_of(path) if not draft.exists())
            if mode == APPEND:
                _check_can_grow(written, options.get("format"), self.is_resumed)
            if written != path:
                self._drafts[path] = written
            self.feeds[uri if written == path else written] = in_mode(options, mode)

    @property
    def are_in_place(self) -> bool:
        """Whether the records went straight to where they belong."""
        return not (self._drafts or self._uploads)

    def put_in_place(self) -> None:
        job = Job(self._jobdir) if self._jobdir and self._drafts else None
        for path, draft in self._drafts.items():
            draft.touch()  # A feed may be set not to store an empty file.
            if path.exists():
                shutil.copymode(path, draft)
            os.replace(draft, path)
            if job:
                job.feeds = [str(path) if one == str(draft) else one for one in job.feeds or ()]
                job.save(FINISHED if job.was_finished else CLOSED)
        for upload in self._uploads:
            upload.send()

    def leave_beside(self, has_records: bool) -> None:
        for path, draft in [*self._drafts.items(), *((one.uri, one.draft) for one in self._uploads)]:
            if not has_records and not self._jobdir:
                draft.unlink(missing_ok=True)
            where = f" The records of this crawl are in {draft}." if draft.exists() else ""
            report(f"{path} is left as it was.{where}")


def _drafts_of(path: Path) -> Iterator[Path]:
    stem, dot, suffixes = path.name.partition(".")
    return (path.with_name(f"{stem}.partial{f'-{n}' if n > 1 else ''}{dot}{suffixes}") for n in count(1))


def _begun_by(job: Job, path: Path) -> Path | None:
    """The file that has the job's earlier records for this feed: the feed itself, or a draft of it."""
    if job.feeds is None:
        return path
    for file in map(Path, reversed(job.feeds)):
        if path in (file, file.with_name(re.sub(r"\.partial(-\d+)?", "", file.name, count=1))):
            if not file.exists():
                raise TreeWrapperError(
                    f"{file} held the job's earlier records, and is gone. Put it back, write the rest to a "
                    "file of another name, or delete the JOBDIR to crawl anew."
                )
            return file
    return None


def _check_writable(path: Path) -> None:
    """Scrapy opens a feed only at the first item, when the site has been asked for pages already."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            path.open("ab").close()
        else:
            path.touch()
            path.unlink()
    except OSError as error:
        raise TreeWrapperError(f"Cannot write the feed {path}: {error.strerror}.") from None


def _check_can_grow(path: Path, feed_format: str | None, is_resumed: bool) -> None:
    if feed_format in CLOSED_FORMATS and path.is_file() and path.stat().st_size:
        fix = (
            "It has the job's earlier records, so write the rest to a file of another name."
            if is_resumed
            else "Use -O to replace it, or a .jsonl file."
        )
        raise TreeWrapperError(f"Appending to {path} would make it invalid. {fix}")
