"""Suggests wrappers for pages with no labels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...documents.boilerplate import is_in_frame
from ...documents.effort import collector_paused
from ...documents.inputs import PageLike
from ...documents.page import Page, kind_of
from ...documents.text import text_of
from ...health.notices import gate_in, why_shut
from ...judgement.sampling import mean
from ...template.repeats import Repeat
from ...wrappers.base import Match, Setting, elements_in
from ...wrappers.model import Group, Layout
from ...wrappers.tree import TreeWrapper
from ..binding.embedded import hosts_in, linked_data, trees_in
from ..learning import pages_of
from ..profiling import profile_of
from ..study import Study
from ..tree import affordable, page_layout, study_of
from ..url_patterns import learn_url_patterns
from .choosing import chosen_columns
from .findings import FoundColumn
from .main_list import RankedLists
from .naming import Naming
from .pager import find_next_link
from .proposals import Table, table_of
from .signs import Signs
from .vocabulary import TITLE, URL

_MAX_LISTS = 3
#: A further list is offered if it has this share of the main one's weight.
_WORTH_OFFERING = 0.15
#: With a smaller chance of a list than this, the pages' scripts are looked into.
_LIKELY = 0.6
#: The chance of having no main list from which several pages give one record each, and one page nothing.
_EACH_A_RECORD, _SURELY_NONE = 0.7, 0.85
_MENU_ENTRY = 30
#: The most columns of a main list, of a page of one record, and of a further list. Tables and captioned facts
#: go past it.
_OF_A_LIST, _OF_A_PAGE, _OF_ANOTHER_LIST = 20, 15, 6


def suggested(pages: Iterable[PageLike], may_be_unlikely: bool = False) -> Iterator[TreeWrapper]:
    """Best first, each worked out when it is asked for. Pages that refuse their visitor are left out."""
    given = [page for page in distinct_pages(pages) if not gate_in(page)]
    wrappers = _suggested(given, may_be_unlikely) if given else iter(())
    if (main := next(wrappers, None)) is None:
        return
    if shut := [page for page in given if _is_menu(main.matches(page)) and why_shut(page)]:
        yield from suggested((page for page in given if page not in shut), may_be_unlikely)
    else:
        yield main
        yield from wrappers


def _is_menu(matches: Sequence[Match]) -> bool:
    """Whether these records are all that a page with no content would have: a few words each, or a frame."""
    elements = elements_in(matches)
    in_frame = all(is_in_frame(one, "header") for one in elements)
    return bool(elements) and (in_frame or max(len(text_of(one)) for one in elements) <= _MENU_ENTRY)


def _suggested(given: Sequence[Page], may_be_unlikely: bool) -> Iterator[TreeWrapper]:
    lists, is_main = surveyed(given), True
    studied = [page for page, _ in lists.study.forest.regions]
    if may_be_unlikely or len(studied) > 1 or not is_one_record(lists):
        for group in filter(None, _groups(lists)):
            if wrapper := wrapper_for(group, given, studied, is_main):
                is_main = False
                yield wrapper


def _groups(lists: RankedLists) -> Iterator[Group | None]:
    study, has_several = lists.study, len(lists.study.forest.regions) > 1
    has_one = is_record = has_several and is_one_record(lists)
    if is_record:
        yield group_of(Table(study, Layout()))
    offered = [one for one in lists.repeats if one.weight >= _WORTH_OFFERING * lists.repeats[0].weight]
    for number, table in enumerate(tables_of(study, offered, _MAX_LISTS)):
        yield (group := group_of(table, is_main=not number and not is_record))
        has_one |= group is not None
    if has_several and not has_one:
        yield group_of(Table(study, Layout()))


def wrapper_for(
    group: Group, given: Sequence[Page], studied: Sequence[Page], is_main: bool
) -> TreeWrapper | None:
    """With the pages' URL patterns, a profile and the next link. None if it finds nothing."""
    setting = Setting(tuple(learn_url_patterns(page.url for page in given)), None, None, kind_of(given))
    wrapper = TreeWrapper("tree", group, setting)
    read = [(page, wrapper.matches(page)) for page in studied]
    if not any(matches for _, matches in read):
        return None
    link = find_next_link(wrapper, studied) if is_main and group.layout.paths else None
    return wrapper.with_setting(setting._replace(next_link=link, profile=profile_of(wrapper, read)))


def is_one_record(lists: RankedLists) -> bool:
    """Whether each page is about one thing. A single such page does not show what is template."""
    enough = _EACH_A_RECORD if len(lists.study.forest.ranges) > 1 else _SURELY_NONE
    return lists.chance_of_none > enough and not lists.is_an_answer_with_a_list


def distinct_pages(pages: Iterable[PageLike]) -> list[Page]:
    given = list({page.source: page for page in pages_of(pages)}.values())
    return [page for page in given if page.is_json == given[0].is_json]


@collector_paused
def surveyed(pages: Sequence[Page], with_embedded: bool = False) -> RankedLists:
    """Scripts and comments are opened only if the markup itself has no likely list."""
    pages = affordable(pages) if len(pages) > 3 else pages
    lists = RankedLists(study_of(pages, linked_data(pages)))
    is_weak = with_embedded or (1 - lists.chance_of_none < _LIKELY and not lists.declares_a_thing)
    hosts = [(host, page) for page in pages for host in hosts_in(page)] if is_weak else []
    if (embedded_trees := trees_in(hosts)).keys() - lists.study.forest.embedded_trees.keys():
        return RankedLists(study_of(pages, embedded_trees))
    return lists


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


def _blanks(columns: Mapping[str, FoundColumn], scopes: Sequence[int]) -> frozenset[int]:
    """The entries that have no title, if they have little else. Those are no records."""
    if TITLE not in columns:
        return frozenset()
    blank = [scope for scope in scopes if scope not in columns[TITLE].values]
    usual = [one for one in columns.values() if one.values.keys() >= columns[TITLE].values.keys()]
    are_bare = blank and mean(scope in one.values for scope in blank for one in usual) < 0.6
    return frozenset(blank if are_bare else ())


@collector_paused
def group_of(table: Table, is_main: bool = True) -> Group | None:
    if table.survey is None:
        return None
    is_list = bool(table.layout.paths)
    most = _OF_A_PAGE if not is_list else _OF_A_LIST if is_main else _OF_ANOTHER_LIST
    columns, scopes = chosen_columns(table.naming, most), range(len(table.survey.forest.ranges))
    blanks = _blanks(columns, scopes) if is_list else frozenset()
    # Such as rows of headings, whose cells would take the place of the records' own.
    if any(one.values.keys() <= blanks for one in columns.values()):
        of_records = [one for one in table.findings if not one.values.keys() <= blanks]
        columns = chosen_columns(Naming(Signs(table.survey, of_records)), most)
    plain = [finding for finding in columns.values() if finding.whole is None]
    learned = [one for name, finding in columns.items() if (one := table.describe(name, finding, plain))]
    names = [one.field.name for one in learned]
    if not names:
        return None
    usual = [name for name in names if len(columns[name].values) >= math.ceil(0.9 * len(scopes))]
    if is_list:
        layout = replace(
            table.layout,
            required=(TITLE,) if TITLE in names and blanks else (),
            usual=tuple([name for name in names[:2] if name in (TITLE, URL)] or usual[:2]),
        )
    else:
        layout = page_layout(table.outer, learned[:8], usual, scopes)
    return Group(layout, tuple(one.field for one in learned))
