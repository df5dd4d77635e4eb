"""The wrapper of a `crawl` that was given none."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from shlex import join

from scrapy.settings import SETTINGS_PRIORITIES, Settings

from ..sampling import spread
from ..settings import keywords_field
from ..wrappers import Wrapper
from ._columns import parts
from ._new_process import in_new_process
from ._suggesting import chosen, read_evidence, suggestions
from ._terminal import counted, report

#: They are downloaded twice: to find the records, and again in the crawl.
_START_PAGES_READ = 3
_ROWS = 3


def suggested_wrapper(urls: Sequence[str], options: argparse.Namespace, settings: Settings) -> Wrapper:
    added = ["query", "search_query"] if options.query or options.queries else []
    choices = argparse.Namespace(
        list=options.list, keep=options.keep, rename=options.rename, added=[*added, keywords_field(settings)]
    )
    return in_new_process(_suggested, settings, spread(urls, _START_PAGES_READ), choices)


def _suggested(settings: Settings, urls: Sequence[str], choices: argparse.Namespace) -> Wrapper:
    settings.set("ROBOTSTXT_OBEY", True, priority=SETTINGS_PRIORITIES["command"])  # As the crawl does.
    pages = list(read_evidence(urls, settings).values())
    found = suggestions(pages)
    own = {name for one in found for name in one.columns}
    choices.keep = [name for name in parts(choices.keep) if name in own or name not in choices.added]
    suggestion = chosen(found, pages, choices)
    lines = [
        f"With no wrapper given, a first look found {suggestion.summary()}:",
        "",
        *suggestion.table(_ROWS),
        "",
    ]
    if found[1:] and choices.list is None:
        lines.append(f"`suggest` shows {counted(len(found) - 1, 'other list')}, which --list can take.")
    report("\n".join(lines))
    return suggestion.wrapper


def keeping_advice(url: str, options: argparse.Namespace) -> str:
    choices = [
        *(["--list", str(options.list)] if options.list else []),
        *(word for names in options.keep for word in ("--keep", names)),
        *(word for pair in options.rename for word in ("--rename", pair)),
    ]
    command = ["scrapy", "treewrapper", "suggest", url, *choices, "--save-labels", "labels.jsonl"]
    kept = (
        f"Wrote the wrapper to {options.save_wrapper}. Give it before the URL to get the same columns again."
        if options.save_wrapper
        else "The wrapper was not kept, and another run may find other columns. --save-wrapper FILE keeps it."
    )
    return (
        f"{kept}\n--keep and --rename choose and name the columns. To correct their values by clicking:\n"
        f"  {join(command)}\n  scrapy treewrapper label labels.jsonl"
    )
