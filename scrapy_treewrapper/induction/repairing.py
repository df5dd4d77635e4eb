"""Repairs a wrapper: its fields are matched to the slots of the changed template, in place of labels."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..documents.inputs import PageLike
from ..documents.page import Page, kind_of
from ..errors import TreeWrapperError
from ..examples.example import dotted_labels
from ..health.diagnosis import says_it_is_empty
from ..health.notices import error_in, visible_text, why_refused
from ..health.profile import FieldProfile, Profile
from ..paging.pager import Pager
from ..values.base import Value
from ..wrappers import Wrapper
from ..wrappers.base import elements_in
from ..wrappers.markdown import markdown_fields, with_markdown, without_markdown
from ..wrappers.paths import OPEN
from ..wrappers.tree import TreeWrapper
from .discovery.matching import KEPT, LOST, Mender
from .discovery.pager import find_next_link
from .discovery.suggestion import distinct_pages, surveyed
from .profiling import profile_of

#: The problems that say that a page has changed. The others are doubts about single records.
_CHANGES = (
    "field_missing",
    "field_changed",
    "no_records",
    "foreign_template",
    "value_missed",
    "record_missed",
)
_MAX_KNOWN = 2000


@dataclass(frozen=True)
class Mended:
    wrapper: Wrapper
    #: By dotted name: "kept", "moved" or "lost". A lost field has no rule, and stays empty.
    outcomes: dict[str, str]
    warnings: list[str]


def repair(wrapper: Wrapper, pages: Iterable[PageLike], known: Iterable[Mapping[str, Any]] = ()) -> Wrapper:
    """A wrapper with the same fields, for pages that have changed. `known` are old records, as more evidence.

    A field that cannot be placed stays empty, with a warning. If the whole is not sure, it raises
    TreeWrapperError.
    """
    mended = mend(wrapper, pages, known)
    for warning in mended.warnings:
        warnings.warn(warning, stacklevel=2)
    return mended.wrapper


def mend(wrapper: Wrapper, pages: Iterable[PageLike], known: Iterable[Mapping[str, Any]] = ()) -> Mended:
    """`repair`, with its warnings and what became of each field returned."""
    if not isinstance(wrapper, TreeWrapper):
        raise TreeWrapperError(
            'Only a wrapper of the method "tree" or "tree-classic" can be repaired. Learn this one again.'
        )
    if in_markdown := markdown_fields(wrapper):
        as_html = mend(without_markdown(wrapper), pages, known)
        return Mended(with_markdown(as_html.wrapper, in_markdown), as_html.outcomes, as_html.warnings)
    usable = _usable(wrapper, distinct_pages(pages))
    names = [name for name, field in wrapper.group.all_fields() if field.group is None]
    has_rules = all(field.rules or field.group for _, field in wrapper.group.all_fields())
    if (
        has_rules
        and not any(problem.kind in _CHANGES for page in usable for problem in wrapper.diagnose(page))
        and any(map(wrapper.extract, usable))
    ):
        return _with_next_link(Mended(wrapper, dict.fromkeys(names, KEPT), []), usable)
    lists = surveyed(usable, with_embedded=_reads_embedded(wrapper))
    profile = wrapper.setting.profile or Profile(0, 0, {})
    mender = Mender(profile, _values_of(known))
    group, outcomes = mender.mended(wrapper.group, lists)
    lost = [name for name in names if outcomes.get(name, LOST) == LOST]
    if group is None or 2 * len(lost) > len(names):
        raise TreeWrapperError(
            f"These pages show no place for {', '.join(lost or names)} that is sure enough. "
            "Check that they are pages with records, give more of them, or label one and learn again."
        )
    if group == wrapper.group:
        mended = Mended(wrapper, outcomes, [])
    else:
        setting = wrapper.setting._replace(pages=kind_of(usable), has_doubts=True)
        new = TreeWrapper("tree", group, setting)
        fresh = profile_of(new, [(page, new.matches(page)) for page in usable])
        fields = {name: _as_optional(name, fresh, profile) for name in fresh.fields}
        before = profile.expecting_none_of(lost).fields
        fields |= {name: before[name] for name in lost if name in before}
        fresh = replace(fresh, fields=fields, empty_marks=profile.empty_marks, accepted=profile.accepted)
        said = [f'Field "{name}" has no sure place on these pages, and stays empty.' for name in lost]
        mended = Mended(new.with_setting(setting._replace(profile=fresh)), outcomes, said)
    return _with_next_link(mended, usable)


def _as_optional(name: str, fresh: Profile, old: Profile) -> FieldProfile:
    """A field that was optional stays so, though all of the few new records happen to have it."""
    seen, before = fresh.fields[name], old.fields.get(name)
    among = seen.among or fresh.records
    if before is None or not 0 < before.filled < (before.among or old.records) or seen.filled < among:
        return seen
    filled = max(among * before.filled // (before.among or old.records), 1)
    return replace(seen, filled=filled, distinct=min(seen.distinct, filled))


def _usable(wrapper: TreeWrapper, pages: Sequence[Page]) -> list[Page]:
    """Without the pages that refuse the visitor, report an error or have no results."""
    usable, reasons = [], []
    for page in pages:
        has_records = bool(wrapper.extract(page))
        text = "" if has_records and not wrapper.diagnose(page) else visible_text(page)
        if reason := text and why_refused(page, text):
            reasons.append(f"refuses the visitor: it {reason}")
        elif words := error_in(page, text):
            reasons.append(f'is an error page: it says "{words}"')
        elif (
            wrapper.group.layout.paths and not has_records and says_it_is_empty(page, wrapper.setting.profile)
        ):
            reasons.append("says that nothing was found")
        else:
            usable.append(page)
    if not usable:
        why = f"{pages[0].url or 'The page'} {reasons[0]}" if pages else "There are no pages"
        raise TreeWrapperError(f"{why}. A wrapper can only be repaired from pages that have records.")
    return usable


def _reads_embedded(wrapper: TreeWrapper) -> bool:
    return any(step.axis == OPEN for path in wrapper.group.all_paths() for step in path)


def _values_of(known: Iterable[Mapping[str, Any]]) -> dict[str, list[Value]]:
    values: dict[str, list[Value]] = {}
    for record in islice(known, _MAX_KNOWN):
        for name, value in dotted_labels(dict(record)):
            values.setdefault(name, []).append(value)
    return values


def _with_next_link(mended: Mended, pages: Sequence[Page]) -> Mended:
    """The old rule stays if the pages show no way on: they may be last pages."""
    wrapper = mended.wrapper
    if not wrapper.has_next_page:
        return mended
    ending = [page for page in pages if wrapper.onward(page) is None]
    ways = [way for page in ending if (way := Pager(page, elements_in(wrapper.matches(page))).onward)]
    link, said = None, []
    if any(way.call for way in ways):
        link = find_next_link(wrapper, pages)
    elif len(ending) < len(pages):
        return mended
    elif scripted := next((way for way in ways if not way.is_idle), None):
        said = [f'The next page is lost: only JavaScript can follow "{scripted.wording}".']
    else:
        warning = "These pages have no link to a next page, so its rule is kept as it was."
        return replace(mended, warnings=[*mended.warnings, warning])
    return replace(mended, wrapper=wrapper.with_link(link), warnings=[*mended.warnings, *said])
