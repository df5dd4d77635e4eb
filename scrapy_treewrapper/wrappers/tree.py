"""The Tree-Wrapper: a layout that finds a page's records, and fields that are read from each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..documents.page import Element, Page, PageLike, as_page
from . import tree_file
from .as_parsel import parsel_code
from .base import Match, Record, Wrapper
from .fields import Field, Found, in_page_order
from .grouping import Findings, by_column, by_order
from .in_words import describe
from .layouts import COLUMN, ELEMENT, ORDER, PAGE, Layout, matched, runs
from .paths import are_disjoint

#: Records are read this many at a time: a call to XPath is dear, but its cost grows with their square.
_BATCH = 64


class TreeWrapper(Wrapper):
    def __init__(self, method: str, layout: Layout, fields: Sequence[Field]) -> None:
        super().__init__(method, [f.name for f in fields], [f.name for f in fields if f.is_list])
        self._layout = layout
        self._fields = tuple(fields)
        self._own_fields = [field for field in fields if not field.is_shared]
        self._shared_fields = [field for field in fields if field.is_shared]
        self._html_fields = frozenset(
            f.name for f in fields if any(r.reading.source == "html" for r in f.rules)
        )
        self._has_links = any(rule.reading.type == "link" for field in fields for rule in field.rules)

    def extract(self, page: PageLike) -> list[Record]:
        return [self._record(findings) for _, findings in self._find(as_page(page), with_places=False)]

    def _matches(self, page: Page) -> list[Match]:
        return [
            Match(
                self._record(findings),
                elements,
                {name: [e for e, _ in found] for name, found in findings.items()},
            )
            for elements, findings in self._find(page, with_places=True)
        ]

    def _record(self, findings: Findings) -> Record:
        record: Record = {}
        for field in self._fields:
            found = findings[field.name]
            record[field.name] = (
                [value for _, value in found] if field.is_list else found[0][1] if found else None
            )
        return record

    def _find(self, page: Page, with_places: bool) -> list[tuple[Sequence[Element], Findings]]:
        roots, base_url = page.roots(), page.base_url if self._has_links else ""
        candidates = self._candidates(roots, base_url, with_places or bool(self._shared_fields))
        records = [
            (elements, findings) for elements, findings in candidates if self._is_record(findings, roots)
        ]
        for field in self._shared_fields:
            _share(field, records, roots, base_url)
        return records

    def _candidates(
        self, roots: list[Element], base_url: str, with_places: bool
    ) -> Iterator[tuple[Sequence[Element], Findings]]:
        layout, fields = self._layout, self._own_fields
        if layout.kind == PAGE and len(roots) == 1:
            yield (), self._in_each(roots, base_url)[0]
        elif layout.kind == PAGE:
            yield (), {field.name: field.find(roots, base_url) for field in fields}
        elif layout.kind == ELEMENT:
            elements, previous = matched(layout.paths, roots), None
            for start in range(0, len(elements), _BATCH):
                batch = elements[start : start + _BATCH]
                for element, findings in zip(batch, self._in_each(batch, base_url), strict=True):
                    if findings != previous:  # A match inside another has the very same nodes.
                        yield (element,), findings
                    previous = findings
        elif layout.kind in (ORDER, COLUMN):
            ordered = sorted(
                fields, key=lambda f: layout.order.index(f.name) if f.name in layout.order else 0
            )
            for findings in (by_order if layout.kind == ORDER else by_column)(ordered, roots, base_url):
                yield list(dict.fromkeys(e for found in findings.values() for e, _ in found)), findings
        else:
            for run in runs(layout, roots):
                copy = run.as_element()
                findings = {field.name: field.find((copy,), base_url) for field in fields}
                if with_places and (originals := run.originals(copy)):
                    findings = {
                        name: [(originals[e], v) for e, v in found] for name, found in findings.items()
                    }
                yield run.elements, findings

    def _in_each(self, scopes: list[Element], base_url: str) -> list[Findings]:
        if not are_disjoint(scopes):
            return [self._in_each([scope], base_url)[0] for scope in scopes]
        selects = [field.select_firsts for field in self._own_fields]
        # Fields can share a path, as a title and its link do.
        firsts = {select: select(scopes) if select else [] for select in set(selects)}
        columns = [
            field.find_in_each(scopes, firsts[field.select_firsts], base_url) for field in self._own_fields
        ]
        names = [field.name for field in self._own_fields]
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]

    def _is_record(self, findings: Findings, roots: list[Element]) -> bool:
        layout = self._layout
        if all(findings.values()) and (layout.usual or not layout.landmarks):
            return True
        if not any(findings.values()) or not all(findings.get(name, True) for name in layout.required):
            return False
        present = sum(bool(findings.get(name)) for name in layout.usual)
        if 2 * present > len(layout.usual):
            return True
        if not layout.landmarks:
            return 2 * present == len(layout.usual)
        return 2 * sum(bool(matched([path], roots)) for path in layout.landmarks) >= len(layout.landmarks)

    @classmethod
    def from_json(cls, content: dict[str, Any], method: str, origin: str) -> TreeWrapper:
        return cls(method, *tree_file.from_json(content, origin))

    def _rules_to_json(self) -> dict[str, Any]:
        return tree_file.to_json(self._layout, self._fields)

    def _describe(self) -> str:
        return describe(self._layout, [*self._fields, *([self._next_link.field] if self._next_link else [])])

    def _describe_xpath(self) -> str:
        return parsel_code(self._layout, self._fields, self._next_link.field if self._next_link else None)


def _share(
    field: Field, records: list[tuple[Sequence[Element], Findings]], roots: list[Element], base_url: str
) -> None:
    """Give each record the field's last value before it. A page's only value serves wherever it stands."""
    values: dict[Element, list[Found]] = {}
    for found in field.find_all(roots, base_url):
        values.setdefault(found[0], []).append(found)
    everything = [found for group in values.values() for found in group]
    starts = {elements[0]: findings for elements, findings in records if elements}
    for _, findings in records:
        findings[field.name] = everything if field.is_list or len(values) == 1 else []
    if field.is_list or len(values) == 1:
        return
    latest: list[Found] = []
    for element in in_page_order([*values, *starts], roots):
        latest = values.get(element, latest)
        if element in starts:
            starts[element][field.name] = latest
