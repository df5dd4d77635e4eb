"""The wrappers that a `crawl` was not given: one for each site, and those of the pages that it follows."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Mapping, Sequence
from shlex import join
from typing import NamedTuple

from scrapy.settings import SETTINGS_PRIORITIES, Settings

from ...crawling.settings.options import keywords_field
from ...documents.page import Page
from ...errors import TreeWrapperError, did_you_mean
from ...induction.discovery.details import detail_wrapper
from ...induction.discovery.matching import LOST, MOVED
from ...induction.discovery.vocabulary import MEANINGS
from ...induction.repairing import mend
from ...induction.suggesting import carried_over
from ...judgement.sampling import spread
from ...wrappers import Wrapper, load
from ..arguments.columns import ColumnChoices, column_choices
from ..arguments.starts import Start
from ..first_look.downloads import FirstLook, SiteSeen, nth_suggested
from ..first_look.next_page import proof_lines
from ..first_look.suggesting import Suggestion, as_seen, checked, chosen, suggestions
from ..new_process import in_new_process
from ..reports.terminal import counted, report
from .sites import SITE_FIELD, by_site

#: They are downloaded twice: to find the records, and again in the crawl.
_START_PAGES_READ = 3
_ROWS = 3


class Found(NamedTuple):
    """The wrappers of one site."""

    wrapper: Wrapper
    #: By the field that links to their pages.
    details: dict[str, Wrapper]


def suggested_wrappers(
    starts: Sequence[Start],
    given: Mapping[str, Wrapper],
    links: Sequence[str],
    options: argparse.Namespace,
    settings: Settings,
) -> dict[str, Found]:
    """By site, as are the wrappers that were `given`. Of several sites, one with no records is left out."""
    added = ["query", "search_query"] if options.query or options.queries else []
    added += [SITE_FIELD, "url", keywords_field(settings)]
    return in_new_process(_suggested, settings, starts, given, links, column_choices(options), added)


def _suggested(
    settings: Settings,
    starts: Sequence[Start],
    given: Mapping[str, Wrapper],
    links: Sequence[str],
    choices: ColumnChoices,
    added: Collection[str],
) -> dict[str, Found]:
    """`added` are the columns that the crawl can add by itself."""

    def reader(site: str, pages: Sequence[Page]) -> Wrapper | None:
        if site in given:
            return given[site]
        if choices.like:
            return next(iter(carried_over(load(choices.like), pages)[0]), None)
        return nth_suggested(pages, choices.list_number or 1)

    first = FirstLook(
        list(map(choices.suggested_name, links)), reader if links else None, choices.list_number or 1
    )
    looks = _looks_at(starts, first, settings)
    wrappers = given or _of_start_pages(looks, choices, added)
    return {
        site: Found(wrapper, {link: _of_details(wrapper, link, choices, looks[site]) for link in links})
        for site, wrapper in wrappers.items()
    }


def repaired_wrappers(
    starts: Sequence[Start],
    old: Mapping[str, Found],
    links: Sequence[str],
    options: argparse.Namespace,
    settings: Settings,
) -> dict[str, Found]:
    """By site. One that still fits, or that cannot keep all its fields, stays as it is."""
    known = [start for start in starts if start.site in old]
    return in_new_process(_repaired, settings, known, old, links, options.changes, not options.wrapper)


def _repaired(
    settings: Settings,
    starts: Sequence[Start],
    old: Mapping[str, Found],
    links: Sequence[str],
    memory: str,
    with_lists: bool,
) -> dict[str, Found]:
    def repaired(wrapper: Wrapper, pages: Collection[Page], tells: bool = True) -> Wrapper:
        new, news = _with_all_fields(wrapper, pages, memory) if pages else (wrapper, "")
        if tells and news:
            report(news)
        return new

    def reader(site: str, pages: Collection[Page], tells: bool = False) -> Wrapper:
        return repaired(old[site].wrapper, pages, tells) if with_lists else old[site].wrapper

    return {
        site: Found(
            reader(site, look.pages.values(), tells=True),
            {
                link: repaired(one, look.linked.get(link, {}).values())
                for link, one in old[site].details.items()
            },
        )
        for site, look in _looks_at(starts, FirstLook(links, reader if links else None), settings).items()
    }


def _looks_at(starts: Sequence[Start], first: FirstLook, settings: Settings) -> dict[str, SiteSeen]:
    settings.set("ROBOTSTXT_OBEY", True, priority=SETTINGS_PRIORITIES["command"])  # As the crawl does.
    sites = {site: spread(ones, _START_PAGES_READ) for site, ones in by_site(starts).items()}
    return first.at(sites, settings)


def _with_all_fields(wrapper: Wrapper, pages: Collection[Page], memory: str) -> tuple[Wrapper, str]:
    """The wrapper for these pages, and what the user should know of it."""
    try:
        mended = mend(wrapper, pages)
    except TreeWrapperError as error:
        why = str(error)
    else:
        if LOST not in mended.outcomes.values():
            moved = ", ".join(name for name, outcome in mended.outcomes.items() if outcome == MOVED)
            news = f"The site has changed, so the wrapper in {memory} is repaired. Check: {moved}."
            return mended.wrapper, news if moved else ""
        why = " ".join(mended.warnings)
    return wrapper, f"The wrapper in {memory} is left as it is. {why} To start anew, name another file."


def _of_details(wrapper: Wrapper, link: str, choices: ColumnChoices, look: SiteSeen) -> Wrapper:
    linked = (look if look.pages else checked(look)).linked.get(choices.suggested_name(link), {})
    detail = detail_wrapper(wrapper, link, list(look.pages.values()), linked)
    one = Suggestion.of(detail, list(linked.values()))
    report("\n".join([f'The pages at "{link}" add these columns:', "", *one.table(_ROWS), ""]))
    return detail


def _of_start_pages(
    looks: Mapping[str, SiteSeen], choices: ColumnChoices, added: Collection[str]
) -> dict[str, Wrapper]:
    found: dict[str, list[Suggestion]] = {}
    for site, look in looks.items():
        try:
            found[site] = [
                as_seen(one, look) for one in suggestions(list(checked(look).pages.values()), choices)
            ]
        except TreeWrapperError as error:
            if len(looks) == 1:
                raise
            report(f"error: {site} is left out. {error}")
    if not found:
        raise TreeWrapperError("None of the sites has records.")
    own = {name for ones in found.values() for one in ones for name in one.columns}
    choices = choices._replace(keep=[name for name in choices.keep if name in own or name not in added])
    wrappers: dict[str, Wrapper] = {}
    for site, ones in found.items():
        wanted = choices if len(looks) == 1 else _for_one_of_many(choices, ones, own)
        one = chosen(ones, list(looks[site].pages.values()), wanted)
        where = f" at {site}" if len(looks) > 1 else ""
        lines = [
            f"With no wrapper given, a first look{where} found {one.summary()}:",
            "",
            *one.table(_ROWS),
            "",
        ]
        if one.wrapper.has_next_page:
            lines += proof_lines(looks[site].proof)
        if ones[1:] and choices.list_number is None:
            lines.append(f"`suggest` shows {counted(len(ones) - 1, 'other list')}, which --list can take.")
        report("\n".join(lines))
        wrappers[site] = one.wrapper
    return wrappers


def _for_one_of_many(
    choices: ColumnChoices, found: Sequence[Suggestion], anywhere: set[str]
) -> ColumnChoices:
    """A site need not have every column. By default it gives those that have standard names."""
    wanted = list(map(choices.suggested_name, choices.keep))
    for name in (*wanted, *choices.rename):
        if name not in anywhere:
            raise TreeWrapperError(f'None of the sites has a column "{name}". {did_you_mean(name, anywhere)}')
    if not wanted and not choices.like:
        wanted = [*MEANINGS, *choices.rename]
    columns = found[min(choices.list_number or 1, len(found)) - 1].columns
    keep = [name for name in wanted if name in columns]
    rename = {old: new for old, new in choices.rename.items() if old in (keep or columns)}
    return choices._replace(keep=keep, rename=rename)


def keeping_advice(starts: Sequence[Start], options: argparse.Namespace) -> str:
    if len(by_site(starts)) > 1:
        return (
            f"Wrote the wrappers to {options.save_wrapper}. Give that folder before the URLs to use them "
            "again."
            if options.save_wrapper
            else "The wrappers were not kept, and another run may find other columns. "
            "--save-wrapper FOLDER keeps them."
        )
    choices = [
        *(["--list", str(options.list)] if options.list else []),
        *(["--like", options.like] if options.like else []),
        *(word for names in options.keep for word in ("--keep", names)),
        *(word for pair in options.rename for word in ("--rename", pair)),
    ]
    source = ["--curl", options.curl] if options.curl else [starts[0].call.url]
    command = ["scrapy", "treewrapper", "suggest", *source, *choices, "--save-labels", "labels.jsonl"]
    kept = (
        f"Wrote the wrapper to {options.save_wrapper}. Give it before the URL to get the same columns again."
        if options.save_wrapper
        else "The wrapper was not kept, and another run may find other columns. --save-wrapper FILE keeps it."
    )
    if starts[0].form:  # `suggest` submits no form.
        return f"{kept}\n--keep and --rename choose and name the columns."
    return (
        f"{kept}\n--keep and --rename choose and name the columns. To correct their values by clicking:\n"
        f"  {join(command)}\n  scrapy treewrapper label labels.jsonl"
    )
