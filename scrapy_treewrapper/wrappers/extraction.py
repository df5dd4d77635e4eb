"""Applies a group to a page."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias, cast

from ..documents.page import Element, Page
from ..documents.visibility import is_in_a_hidden_box, is_switched_off
from ..errors import PageError
from ..values.base import Unclear, Value
from ..values.texts import has_blank
from .grouping import Findings, Found, by_column, by_order
from .model import ABSENT, COLUMN, COUNT, COUNT_IF_ANY, ELEMENT, ORDER, PAGE, Field, Group, Layout, Rule
from .reading import BESIDE, Read
from .runs import Run, matches_in_place
from .scopes import Scope, elements_of, matched, record_scopes, roots_of
from .selecting import in_page_order

Record: TypeAlias = dict[str, Any]
#: For each of some scopes, the values that it has.
Column: TypeAlias = list[list[Found]]

#: For each of some scopes, a path's matches. None where only a search of its own can tell.
_Leads: TypeAlias = Sequence[list[Element] | None]

#: A shared list is copied into every record, so it can ask for the square of a page's size at no effort.
MAX_SHARED_VALUES = 5_000_000
#: Looking above one record's values for what is unseen costs as much as searching this much of a page.
_CHARACTERS_PER_RECORD = 8000
_RECORDS_PER_CHECK = 8
_REPEATERS = frozenset(("v-for", "ng-repeat", "data-ng-repeat"))


class Finding(NamedTuple):
    """A record, with the element of each value."""

    scope: Scope
    values: Findings
    inner: dict[str, list[Finding]]
    #: The fields whose values come from stand-ins.
    guessed: tuple[str, ...] = ()
    #: The fields with a value that could not be read for sure.
    unclear: tuple[tuple[str, Unclear], ...] = ()


class Extraction:
    """The reading of one page. Each rule is applied to all records in turn, so that it is prepared once."""

    def __init__(self, page: Page, keeps_unclear: bool = False) -> None:
        self.page, self._keeps_unclear = page, keeps_unclear
        #: Whether a field whose stand-ins are put to the vote may have lacked a value.
        self.has_gaps = False
        self._has_many = False
        self._shared_values = 0
        self._latest_leads: tuple[object, object, _Leads] = None, None, []

    def findings(self, group: Group, scope: Scope) -> list[Finding]:
        """The group's records in a page or in an outer record."""
        layout = group.layout
        if layout.kind in (ORDER, COLUMN):
            candidates = self._ungrouped(layout, [f for f in group.fields if not f.is_shared], scope)
        else:
            scopes = [scope] if layout.kind == PAGE else record_scopes(layout, roots_of(scope), self.page)
            candidates = self.read(group, scopes)
        found, previous = [], None
        for candidate in candidates:
            # A match inside another has the very same nodes.
            content = candidate.values, candidate.inner
            if content != previous and self.is_record(candidate, layout, scope):
                found.append(candidate)
            previous = content
        for end in (0, -1) if layout.kind == ELEMENT else ():
            if found and _is_a_blank_form(found[end]):
                del found[end]
        for field in group.fields:
            if field.is_shared:
                self._share(field, found, scope)
                self.has_gaps |= field.votes
            if field.stand_ins and not field.votes:
                self._stand_in(field, found)
        return found

    def read(self, group: Group, scopes: Sequence[Scope]) -> list[Finding]:
        """What the group's fields give in each scope, whether that makes a record or not."""
        if not scopes:
            return []
        found = [Finding(scope, {}, {}) for scope in scopes]
        for field in group.fields:
            self.page.check_effort()
            name = field.name
            if field.group is not None:
                for finding in found:
                    finding.inner[name] = self.findings(field.group, finding.scope)
            elif not field.is_shared:
                column = self._field_column(field, scopes)
                self.has_gaps = self.has_gaps or (field.votes and not all(column))
                for finding, values in zip(found, column, strict=True):
                    finding.values[name] = values
        return found

    def values(self, field: Field, scope: Scope) -> list[Found]:
        return self._field_column(field, [scope])[0]

    def _field_column(self, field: Field, scopes: Sequence[Scope]) -> Column:
        if field.tally:
            return [self._marks(field, roots_of(scope)) for scope in scopes]
        if field.is_list:
            return self._merged(field.rules, scopes)
        column = self._firsts(field.rules, scopes)
        for number, found in enumerate(column) if field.prefers_shown else ():
            if found and is_in_a_hidden_box(found[0][0], elements_of(scopes[number])):
                column[number] = self._first_shown(field, scopes[number]) or found
        return column

    def _first_shown(self, field: Field, scope: Scope) -> list[Found]:
        found = (one for rule in field.rules for one in self.apply(rule, scope))
        return list(islice((one for one in found if not is_in_a_hidden_box(one[0], elements_of(scope))), 1))

    def _marks(self, field: Field, roots: Sequence[Element]) -> list[Found]:
        """An unlit icon is False, and shows that the count is 0."""
        marks = matched([rule.path for rule in field.rules], roots, self.page)
        if marks and field.is_bare:
            marks = [mark for mark in marks if not is_switched_off(mark)]
        if marks or field.tally != COUNT_IF_ANY:
            return [(mark, True) for mark in marks]
        return [(one, False) for one in matched([rule.path for rule in field.lookouts], roots, self.page)[:1]]

    def _firsts(self, rules: Sequence[Rule], scopes: Sequence[Scope]) -> Column:
        """In each scope, the first value of the first rule that finds one."""
        column = self.column(rules[0], scopes, 1) if rules else [[] for _ in scopes]
        for rule in rules[1:]:
            if all(column):
                break
            lacking = [number for number, found in enumerate(column) if not found]
            more = self.column(rule, [scopes[number] for number in lacking], 1)
            for number, found in zip(lacking, more, strict=True):
                column[number] = found
        return column

    def all_values(self, rules: Sequence[Rule], scope: Scope) -> list[Found]:
        return self._merged(rules, [scope])[0]

    def _merged(self, rules: Sequence[Rule], scopes: Sequence[Scope]) -> Column:
        """In each scope, the values of all rules in page order. An element is read by the first rule."""
        if len(rules) == 1:
            return self.column(rules[0], scopes)
        column = []
        for scope, *by_rule in zip(scopes, *(self.column(rule, scopes) for rule in rules), strict=True):
            self.page.check_effort()
            values: dict[Element, list[Found]] = {}
            for found in reversed(by_rule):
                values |= _by_element(found)
            column.append([one for e in in_page_order(values, elements_of(scope)) for one in values[e]])
        return column

    def apply(self, rule: Rule, scope: Scope, most: int = 0) -> list[Found]:
        """The values of one rule in one scope. With `most`, it may stop when it has that many."""
        return self.column(rule, [scope], most)[0]

    def column(self, rule: Rule, scopes: Sequence[Scope], most: int = 0, read: Read | None = None) -> Column:
        """The values of one rule in each scope. With a `most` of 1, only the first.

        `read` replaces the rule's own reader, for a caller that knows a quicker one.
        """
        page, read = self.page, read or (rule.read_or_doubt if self._keeps_unclear else rule.read)
        if len(scopes) > 1:
            self._expect(len(scopes))
        unseen = () if rule.reading.hidden else page.unseen if self._has_many else page.unseen_by_ancestors
        if most != 1 and not (scopes and isinstance(scopes[0], Run)):
            return [self._search(rule, scope, read, unseen, most) for scope in scopes]
        if len(scopes) == 1 and not isinstance(scope := scopes[0], Run) and len(scope) == 1:
            leads = rule.selection.first(scope[0], page)
            if leads and (match := leads[0]) not in unseen and (values := read(match, page)):
                return [[(match, values[0])]]
            return [self._search(rule, scope, read, unseen, most, leads) if leads else []]
        column: Column = []
        for scope, found in zip(scopes, self._leads(rule, scopes), strict=True):
            if not len(column) % _RECORDS_PER_CHECK:
                page.check_effort()
            if found and most == 1 and (match := found[0]) not in unseen and (values := read(match, page)):
                column.append([(match, values[0])])
            elif found and isinstance(scope, Run):
                column.append(self._read_each(found[1:] if most == 1 else found, read, unseen, most))
            else:
                column.append([] if found == [] else self._search(rule, scope, read, unseen, most, found))
        return column

    def _leads(self, rule: Rule, scopes: Sequence[Scope]) -> _Leads:
        """All matches in a run, and the first in any other scope. A title and its link often share them."""
        key = rule.selection, rule.reading.source in BESIDE
        if self._latest_leads[0] is not scopes or self._latest_leads[1] != key:
            self._latest_leads = scopes, key, self._new_leads(rule, scopes)
        return self._latest_leads[2]

    def _new_leads(self, rule: Rule, scopes: Sequence[Scope]) -> _Leads:
        if scopes and isinstance(scopes[0], Run):
            runs = cast("Sequence[Run]", scopes)
            return matches_in_place(rule.path, rule.reading.source in BESIDE, runs, self.page)
        places = cast("Sequence[Sequence[Element]]", scopes)
        if not all(places):
            return [None] * len(places)
        firsts = rule.selection.firsts([roots[0] for roots in places], self.page)
        if all(firsts):
            return firsts
        return [found or (None if roots[1:] else []) for roots, found in zip(places, firsts, strict=True)]

    def _search(
        self,
        rule: Rule,
        scope: Scope,
        read: Read,
        unseen: Container[Element],
        most: int,
        tried: list[Element] | None = None,
    ) -> list[Found]:
        """The first of `tried` is known to give no value."""
        matches = []
        for root in roots_of(scope):
            matches += rule.selection.all(root, self.page)
        if tried and matches[:1] == tried[:1]:
            del matches[0]
        if not isinstance(scope, Run):
            return self._read_each(matches, read, unseen, most)
        seen = {match: original for match in matches if (original := scope.original(match)) not in unseen}
        return [(seen[match], value) for match, value in self._read_each(seen, read, (), most)]

    def _expect(self, records: int) -> None:
        if self.page.keeps_source and records * _CHARACTERS_PER_RECORD > len(self.page.source):
            self._has_many = True

    def _read_each(
        self, elements: Iterable[Element], read: Read, unseen: Container[Element], most: int
    ) -> list[Found]:
        page, found = self.page, []
        page.check_effort()
        for element in elements:
            if element not in unseen:
                for value in read(element, page):
                    if most == 1:
                        return [(element, value)]
                    found.append((element, value))
                if most and len(found) >= most:
                    break
                page.check_effort()
        return found

    def is_record(self, candidate: Finding, layout: Layout, outer: Scope) -> bool:
        values, inner = candidate.values, candidate.inner
        parts: Mapping[str, Sequence[object]] = {**values, **inner} if inner else values
        if all(parts.values()) and (layout.usual or not layout.landmarks):
            return True
        if not any(parts.values()) or not all(parts.get(name, True) for name in layout.required):
            return False
        present = sum(map(bool, map(parts.get, layout.usual)))
        if 2 * present > len(layout.usual):
            return True
        if not layout.landmarks:
            return 2 * present == len(layout.usual)
        seen = sum(bool(matched([path], roots_of(outer), self.page)) for path in layout.landmarks)
        return 2 * seen >= len(layout.landmarks)

    def _ungrouped(self, layout: Layout, fields: list[Field], scope: Scope) -> list[Finding]:
        self.has_gaps = True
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

    def _stand_in(self, field: Field, findings: list[Finding]) -> None:
        lacking = [number for number, finding in enumerate(findings) if not finding.values[field.name]]
        column = self._firsts(field.stand_ins, [findings[n].scope for n in lacking]) if lacking else []
        for number, found in zip(lacking, column, strict=True):
            if found:
                finding = findings[number]
                finding.values[field.name] = found
                findings[number] = finding._replace(guessed=(*finding.guessed, field.name))

    def _share(self, field: Field, findings: list[Finding], scope: Scope) -> None:
        """Give each record the field's last value before it. A page's only value serves wherever it
        stands."""
        everything = self.all_values(field.rules, scope)
        values = _by_element(everything)
        self._shared_values += len(findings) * len(everything) if field.is_list else 0
        if self._shared_values > MAX_SHARED_VALUES:
            raise PageError(
                f'The shared list "{field.name}" would put more than {MAX_SHARED_VALUES:,} values into the '
                f"records of {self.page.url or 'the page'}, which is past the limit. Give it a narrower path."
            )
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


def _is_a_blank_form(finding: Finding) -> bool:
    """Scripts copy a hidden row with blanks, such as "{{name}}", for each record that they add."""
    (element,) = elements_of(finding.scope)
    if not is_switched_off(element) and _REPEATERS.isdisjoint(element.keys()):
        return False
    return any(has_blank(str(value)) for found in finding.values.values() for _, value in found)


def _by_element(found: Iterable[Found]) -> dict[Element, list[Found]]:
    grouped: dict[Element, list[Found]] = {}
    for one in found:
        grouped.setdefault(one[0], []).append(one)
    return grouped


def record_of(group: Group, finding: Finding) -> Record:
    record: Record = {}
    values = finding.values
    for field in group.fields:
        name = field.name
        if field.group is not None:
            inner = [record_of(field.group, one) for one in finding.inner[name]]
            record[name] = inner if field.is_list else inner[0] if inner else None
        elif field.is_list or field.tally:
            record[name] = value_of(field, values[name])
        else:
            record[name] = found[0][1] if (found := values[name]) else None
    return record


def value_of(field: Field, found: Sequence[Found]) -> Value | list[Value] | None:
    if field.tally == COUNT_IF_ANY:
        return sum(is_lit is True for _, is_lit in found) if found else None
    if field.tally and field.rules:
        return len(found) if field.tally == COUNT else bool(found) != (field.tally == ABSENT)
    return [value for _, value in found] if field.is_list else found[0][1] if found else None
