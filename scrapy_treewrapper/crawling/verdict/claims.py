"""Keeps two crawls from writing to one feed or JOBDIR."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
from w3lib.url import file_uri_to_path

from ...errors import TreeWrapperError


def local_file(uri: object, spider_name: str) -> Path | None:
    """The file that a feed's URI names. None if it is remote, a device, or has a new name in each crawl."""
    text = str(uri).replace("%(name)s", spider_name)
    if "%(" in text:
        return None
    if text.startswith("file:"):
        text = file_uri_to_path(text)
    elif isinstance(uri, str) and len(urlsplit(text).scheme) > 1:  # One letter is a drive.
        return None
    path = Path(os.path.realpath(text))
    is_device = os.path.exists(text) and not (os.path.isfile(text) or os.path.isdir(text))
    return None if is_device or text.startswith("/dev/") else path


def claim_outputs(feeds: Mapping[Any, Any], jobdir: str | None, spider_name: str) -> ExitStack:
    """Hold them until the result is closed. The system lets go of a lock when its process dies."""
    files = filter(None, (local_file(uri, spider_name) for uri in feeds))
    locks = {file.with_name(f".{file.name[:200]}.lock"): f"the feed {file}" for file in files}
    if jobdir:
        locks[Path(jobdir, ".lock")] = f"the JOBDIR {jobdir}"
    with ExitStack() as held:
        for path, what in locks.items():
            try:
                held.enter_context(FileLock(path, timeout=0))
            except Timeout:
                raise TreeWrapperError(
                    f"Another crawl is writing to {what}. Wait for it to end, or name another one."
                ) from None
            except OSError:  # Whatever writes there will report it.
                continue
            held.callback(_remove, path)
        return held.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
