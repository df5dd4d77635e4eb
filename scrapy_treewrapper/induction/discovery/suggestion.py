"""Suggests wrappers for pages with no labels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...documents.page import Page, PageLike
from ...documents.text import text_of
from ...health.notices import gate_in, why_shut
from ...paging.pager import Pager
from ...template.repeats import Repeat, repeats_in
from ...wrappers import Wrapper
from ...wrappers.base import Match, Setting, elements_in
from ...wrappers.model import Group, Layout
from ...wrappers.tree import TreeWrapper
from ..binding.embedded import doors_of, hosts_in, linked_data
from ..learning import pages_of
from ..profiling import profile_of
from ..study import Study
from ..tree import affordable, page_layout, study_of
from ..url_patterns import learn_url_patterns
from .choosing import chosen_columns
from .page_kinds import is_one_record
from .pager import find_next_link
from .proposals import Table, table_of

_MAX_LISTS = 3
#: A list with less of the main one's weight is not offered, and one with less than this for each page is
#: weak.
_WORTH_OFFERING = 0.15
_WEAK = 60.0
_MENU_ENTRY = 30
_MOST_COLUMNS = {"list": 20, "other list": 6, "record": 40, "other record": 8}


def suggest(pages: Iterable[PageLike]) -> list[Wrapper]:
    """Wrappers learned from no labels, best first; none if nothing repeats or varies.

    Pages that refuse their visitor, as by asking for a login, are left out.
    """
    given = [page for page in distinct_pages(pages) if not gate_in(page)]
    wrappers = _suggested(given) if given else []
    shut = [page for page in given if wrappers and _is_menu(wrappers[0]._matches(page)) and why_shut(page)]
    return suggest(page for page in given if page not in shut) if shut else wrappers


def _is_menu(matches: Sequence[Match]) -> bool:
    """Whether these records are all that a page with no content would have: a few words each, or a frame."""
    elements = elements_in(matches)
    in_frame = all(next(one.iterancestors("nav", "header", "footer"), None) is not None for one in elements)
    return bool(elements) and (in_frame or max(len(text_of(one)) for one in elements) <= _MENU_ENTRY)


def _suggested(given: Sequence[Page]) -> list[Wrapper]:
    study, repeats = surveyed(given)
    studied = [page for page, _ in study.forest.regions]
    is_record = len(studied) > 1 and is_one_record(
        study, repeats, any((way := Pager(page).onward) and way.address for page in studied)
    )
    groups: list[Group | None] = []
    for number, table in enumerate(
        tables_of(study, [r for r in repeats if r.weight >= _WORTH_OFFERING * repeats[0].weight], _MAX_LISTS)
    ):
        groups.append(_group(table, _MOST_COLUMNS["other list" if number or is_record else "list"]))
    if len(study.forest.ranges) > 1 and (is_record or not any(groups)):
        groups.insert(0, _group(Table(study, Layout()), _MOST_COLUMNS["record"]))
    setting = Setting(tuple(learn_url_patterns(page.url for page in given)), None, None, given[0].is_json)
    wrappers: list[Wrapper] = []
    for group in filter(None, groups):
        wrapper = TreeWrapper("tree", group, setting)
        read = [(page, wrapper._matches(page)) for page in studied]
        if any(matches for _, matches in read):
            is_main_list = not wrappers and bool(group.layout.paths)
            link = find_next_link(wrapper, studied) if is_main_list else None
            wrappers.append(
                wrapper._with(setting._replace(next_link=link, profile=profile_of(wrapper, read)))
            )
    return wrappers


def distinct_pages(pages: Iterable[PageLike]) -> list[Page]:
    given = list({page.source: page for page in pages_of(pages)}.values())
    return [page for page in given if page.is_json == given[0].is_json]


def surveyed(pages: Sequence[Page], with_embedded: bool = False) -> tuple[Study, list[Repeat]]:
    """The pages and their lists. Scripts and comments are opened only if the markup itself has no good
    list."""
    pages = affordable(pages) if len(pages) > 3 else pages
    study = study_of(pages if len(pages) > 1 else pages[:1], linked_data(pages))
    repeats = repeats_in(study.forest)
    is_weak = with_embedded or not repeats or repeats[0].weight < _WEAK * len(pages)
    hosts = [(host, page) for page in pages for host in hosts_in(page)] if is_weak else []
    if (doors := doors_of(hosts)).keys() - study.forest.doors.keys():
        study = study_of(pages, doors)
        repeats = repeats_in(study.forest)
    return study, repeats


def tables_of(
    study: Study, repeats: Sequence[Repeat], most: int, may_overlap: bool = False
) -> Iterator[Table]:
    """Without the lists that lie within a better one, or around it."""
    taken: list[tuple[int, int]] = []
    for repeat in repeats:
        start, stop = repeat.spans[len(repeat.spans) // 2]
        if most and not any(a < stop and start < b for a, b in taken) and (table := table_of(study, repeat)):
            taken += [] if may_overlap else repeat.spans
            most -= 1
            yield table


def _group(table: Table, most: int) -> Group | None:
    if table.survey is None:
        return None
    columns = chosen_columns(table.findings, table.survey, most)
    plain = [finding for finding in columns.values() if finding.whole is None]
    learned = [one for name, finding in columns.items() if (one := table.describe(name, finding, plain))]
    if not learned:
        return None
    scopes = range(len(table.survey.forest.ranges))
    usual = [
        one.field.name
        for one in learned
        if len(columns[one.field.name].values) >= math.ceil(0.9 * len(scopes))
    ]
    layout = (
        replace(
            table.layout,
            usual=tuple(
                [one.field.name for one in learned[:2] if one.field.name in ("title", "url")] or usual[:2]
            ),
        )
        if table.layout.paths
        else page_layout(table.outer, learned[:8], usual, scopes)
    )
    return Group(layout, tuple(one.field for one in learned))
