"""Applies a group to a page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias, cast

from ..documents.page import Element, Page
from ..errors import PageError
from ..values.base import Value
from .grouping import Findings, Found, by_column, by_order
from .model import ABSENT, COLUMN, COUNT, ORDER, PAGE, Field, Group, Layout, Rule
from .paths import Path
from .reading import reader
from .scopes import Run, Scope, elements_of, in_page_order, matched, record_scopes, roots_of, stays_in_member
from .selecting import are_disjoint, compiled, compiled_for_firsts

Record: TypeAlias = dict[str, Any]

#: Records are read this many at a time: a call to XPath is dear, but its cost grows with their square.
_BATCH = 64
#: How many elements a wrapper may read on any page, and how many more for each element that the page has.
MAX_READS = 50_000
MAX_READS_PER_ELEMENT = 40


class Finding(NamedTuple):
    """A record, with the element of each value."""

    scope: Scope
    values: Findings
    inner: dict[str, list[Finding]]


class Extraction:
    """The reading of one page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._reads_left = MAX_READS
        self._is_sized = False

    def findings(self, group: Group, scope: Scope) -> list[Finding]:
        """The group's records in a page or in an outer record."""
        layout = group.layout
        own = [field for field in group.fields if not field.is_shared and field.group is None]
        if layout.kind in (ORDER, COLUMN):
            candidates = self._ungrouped(layout, own, scope)
        else:
            scopes = [scope] if layout.kind == PAGE else record_scopes(layout, roots_of(scope), self.page)
            candidates = self.read(group, scopes)
        found, previous = [], None
        for candidate in candidates:
            # A match inside another has the very same nodes.
            if candidate[1:] != previous and self.is_record(candidate, layout, scope):
                found.append(candidate)
            previous = candidate[1:]
        for field in group.fields:
            if field.is_shared:
                self._share(field, found, scope)
            for finding in found if field.stand_ins else ():
                if not finding.values[field.name]:
                    finding.values[field.name] = self._first(field.stand_ins, finding.scope)
        return found

    def read(self, group: Group, scopes: Sequence[Scope]) -> list[Finding]:
        """What the group's fields give in each scope, whether that makes a record or not."""
        own = [field for field in group.fields if not field.is_shared and field.group is None]
        nested = [(field.name, field.group) for field in group.fields if field.group is not None]
        names, found = [field.name for field in own], []
        for start in range(0, len(scopes), _BATCH):
            batch = scopes[start : start + _BATCH]
            columns = self.columns(own, batch)
            for scope, *row in zip(batch, *columns, strict=True):
                inner = {name: self.findings(inner, scope) for name, inner in nested}
                found.append(Finding(scope, dict(zip(names, row, strict=True)), inner))
        return found

    def columns(self, fields: Sequence[Field], scopes: Sequence[Scope]) -> list[list[list[Found]]]:
        """For each field, its values in each of a few scopes."""
        elements = [scope[0] for scope in scopes if not isinstance(scope, Run) and len(scope) == 1]
        is_batch = 0 < len(elements) == len(scopes) <= _BATCH and are_disjoint(elements)
        firsts: dict[Path, list[Element]] = {}  # Fields can share a path, as a title and its link do.
        columns = []
        for field in fields:
            path, reading = field.rules[0] if field.rules else Rule(())
            select = compiled_for_firsts(path) if is_batch and not (field.is_list or field.tally) else None
            if select is not None and path not in firsts:
                firsts[path] = select(elements)
            if select is None or len(firsts[path]) != len(scopes):
                columns.append([self.values(field, scope) for scope in scopes])
                continue
            read, page, unseen = reader(reading), self.page, () if reading.hidden else self.page.unseen
            columns.append(
                [
                    [(first, values[0])]
                    if first not in unseen and (values := read(first, page))
                    else self.values(field, scope)
                    for scope, first in zip(scopes, firsts[path], strict=True)
                ]
            )
        return columns

    def values(self, field: Field, scope: Scope) -> list[Found]:
        if field.tally:
            return [
                (mark, True) for mark in matched([r.path for r in field.rules], roots_of(scope), self.page)
            ]
        if field.is_list:
            return self.all_values(field.rules, scope)
        return self._first(field.rules, scope)

    def _first(self, rules: Sequence[Rule], scope: Scope) -> list[Found]:
        for rule in rules:
            if found := self.apply(rule, scope, most=1):
                return found[:1]
        return []

    def all_values(self, rules: Sequence[Rule], scope: Scope) -> list[Found]:
        if len(rules) == 1:
            return self.apply(rules[0], scope)
        values: dict[Element, list[Found]] = {}
        for rule in rules:
            more: dict[Element, list[Found]] = {}
            for found in self.apply(rule, scope):
                more.setdefault(found[0], []).append(found)
            values = more | values
        return [found for element in in_page_order(values, elements_of(scope)) for found in values[element]]

    def apply(self, rule: Rule, scope: Scope, most: int = 0) -> list[Found]:
        """The values of one rule. With `most`, it may stop when it has that many."""
        select, read, page = compiled(rule.path), reader(rule.reading), self.page
        unseen = () if rule.reading.hidden else page.unseen
        run = scope if isinstance(scope, Run) and not stays_in_member(rule) else None
        found: list[Found] = []
        for root in elements_of(scope) if run is None else (run.copy,):
            elements = select(root, page)
            self._spend(len(elements))
            for element in elements:
                source = element if run is None else run.original(element)
                if source not in unseen and (values := read(element, page)):
                    found += [(source, value) for value in values]
                    if most and len(found) >= most:
                        return found
        return found

    def is_record(self, candidate: Finding, layout: Layout, outer: Scope) -> bool:
        parts: dict[str, Sequence[object]] = {**candidate.values, **candidate.inner}
        if all(parts.values()) and (layout.usual or not layout.landmarks):
            return True
        if not any(parts.values()) or not all(parts.get(name, True) for name in layout.required):
            return False
        present = sum(bool(parts.get(name)) for name in layout.usual)
        if 2 * present > len(layout.usual):
            return True
        if not layout.landmarks:
            return 2 * present == len(layout.usual)
        seen = sum(bool(matched([path], roots_of(outer), self.page)) for path in layout.landmarks)
        return 2 * seen >= len(layout.landmarks)

    def _ungrouped(self, layout: Layout, fields: list[Field], scope: Scope) -> list[Finding]:
        fields = sorted(fields, key=lambda f: layout.order.index(f.name) if f.name in layout.order else 0)
        columns = [self.all_values(field.rules, scope) for field in fields]
        rows = (
            by_order(fields, columns, elements_of(scope))
            if layout.kind == ORDER
            else by_column(fields, columns)
        )
        return [
            Finding(list(dict.fromkeys(e for found in row.values() for e, _ in found)), row, {})
            for row in rows
        ]

    def _share(self, field: Field, findings: list[Finding], scope: Scope) -> None:
        """Give each record the field's last value before it. A page's only value serves wherever it
        stands."""
        everything = self.all_values(field.rules, scope)
        values: dict[Element, list[Found]] = {}
        for found in everything:
            values.setdefault(found[0], []).append(found)
        for finding in findings:
            finding.values[field.name] = everything if field.is_list or len(values) == 1 else []
        if field.is_list or len(values) <= 1:
            return
        starts = {elements[0]: f.values for f in findings if (elements := elements_of(f.scope))}
        latest: list[Found] = []
        for element in in_page_order([*values, *starts], elements_of(scope)):
            latest = values.get(element, latest)
            if element in starts:
                starts[element][field.name] = latest

    def _spend(self, reads: int) -> None:
        self._reads_left -= reads
        if self._reads_left < 0 and not self._is_sized:
            self._is_sized = True
            # Elements of embedded trees are not counted, so the source's length stands in for them.
            elements = max(cast(float, self.page.root.xpath("count(//*)")), len(self.page.source) / 40)
            self._reads_left += MAX_READS_PER_ELEMENT * int(elements)
        if self._reads_left < 0:
            raise PageError(
                f"The wrapper reads each element of {self.page.url or 'the page'} more than "
                f"{MAX_READS_PER_ELEMENT} times, which is past the limit. Give its rules narrower paths."
            )


def record_of(group: Group, finding: Finding) -> Record:
    record: Record = {}
    for field in group.fields:
        if field.group is not None:
            inner = [record_of(field.group, one) for one in finding.inner[field.name]]
            record[field.name] = inner if field.is_list else inner[0] if inner else None
        else:
            record[field.name] = value_of(field, finding.values[field.name])
    return record


def value_of(field: Field, found: Sequence[Found]) -> Value | list[Value] | None:
    if field.tally and field.rules:
        return len(found) if field.tally == COUNT else bool(found) != (field.tally == ABSENT)
    return [value for _, value in found] if field.is_list else found[0][1] if found else None
