"""The command `crawl` as a function.

It runs in a process of its own, so it works in a notebook, and twice.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import TreeWrapperError
from ..storage.files import PathLike
from ..wrappers import Wrapper

_COMMAND = (sys.executable, "-m", "scrapy", "treewrapper", "crawl", "--json")


@dataclass(frozen=True)
class Crawl:
    records: list[dict[str, Any]] = field(repr=False)
    #: "whole" or "incomplete".
    verdict: str
    #: What is missing, and what to do.
    faults: list[str]
    remarks: list[str]
    pages: int

    @property
    def is_whole(self) -> bool:
        return self.verdict == "whole"


def crawl(
    urls: str | Iterable[str] = (),
    wrapper: Wrapper | PathLike | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Crawl:
    """Crawl as the command does, and give the records with the verdict. An incomplete crawl warns.

    `options` are the command's, with `_` for `-`: `query="tea"`, `max_pages=3`, `keep=["title", "url"]`.
    `settings` are Scrapy's. A crawl that cannot start raises TreeWrapperError.
    """
    with TemporaryDirectory() as folder:
        if isinstance(wrapper, Wrapper):
            wrapper.save(file := Path(folder, "wrapper.json"))
            wrapper = file
        feed = Path(folder, "records.jsonl")
        words = [
            *_words_for(options),
            *(f"--set={name}={_text(one)}" for name, one in (settings or {}).items()),
        ]
        places = [*([os.fspath(wrapper)] if wrapper else []), *([urls] if isinstance(urls, str) else urls)]
        if wrong := next((one for one in places if one.startswith("-")), None):
            raise TreeWrapperError(f"{wrong} is neither an address nor a wrapper.")
        command = [*_COMMAND, f"--output={feed.as_uri()}:jsonlines", *words, *places]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        last_words = done.stderr.strip().rpartition("\n")[2].rpartition("error: ")[2]
        report = json.loads(done.stdout or "{}")
        if report.get("error") or "verdict" not in report:
            raise TreeWrapperError(report.get("error") or last_words)
        records = list(map(json.loads, feed.read_bytes().splitlines())) if feed.exists() else []
    if report["faults"]:
        warnings.warn(f"The crawl is incomplete. {report['faults'][0]}", stacklevel=2)
    return Crawl(records, report["verdict"], report["faults"], report["remarks"], report["pages"])


def _words_for(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        option = f"--{name.replace('_', '-')}"
        if isinstance(value, Mapping):
            value = [f"{key}={one}" for key, one in value.items()]
        if name == "key" and isinstance(value, list | tuple):
            value = ",".join(value)
        if value is True:
            yield option
        elif value is not None and value is not False:
            yield from (f"{option}={one}" for one in (value if isinstance(value, list | tuple) else [value]))


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return json.dumps(value)
    return ",".join(value) if isinstance(value, list) else str(value)
