"""What a column holds, going by its values and by the words around it: its role, its type and its name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from ...documents.page import Element
from ...health.intruders import words_of
from ...health.shapes import form_of, shape_of
from ...sampling import spread
from ...template.families import CAPTION_TAGS
from ...template.names import Quality, is_commonplace, quality_of, stem_of
from ...values.base import ValueType
from ...values.currencies import Currency
from ...values.dates import Date
from ...values.numbers import Number
from ...wrappers.paths import JSON
from ..profiling import caption_before
from .findings import LONGEST_PRICE, Finding, Survey

TITLE, URL, IMAGE, PRICE, DATE, DESCRIPTION, COUNT = "title url image price date description count".split()

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MOST = 0.8
_LONGEST_DATE = 45
_PROSE = 70
_PICTURE = re.compile(r"\.(jpe?g|png|webp|gif|avif)\b", re.IGNORECASE)
_FILLERS = frozenset(
    "item result results card product search list js text span div el wrapper container s a b c".split()
)
_COUNTED = re.compile(r"\(?9\)? ?(a\.?|%)?").fullmatch


def role_of(finding: Finding, survey: Survey) -> str:
    """One of the roles above, or nothing. Titles are chosen among the columns, not one by one."""
    texts, page = [str(value) for value in spread(finding.firsts, 12)], survey.forest.page_of(finding.seed)

    def most(flags: Iterator[object]) -> bool:
        return sum(map(bool, flags)) >= _MOST * len(texts)

    if finding.reading.source == "picture":
        return IMAGE
    if finding.reading.source == "@href" or most(shape_of(text) == "link" for text in texts):
        return IMAGE if finding.reading.source != "@href" and most(map(_PICTURE.search, texts)) else URL
    if not most(any(map(str.isdigit, text)) for text in texts) or finding.length > _LONGEST_DATE:
        return (
            DESCRIPTION
            if finding.length > _PROSE and most(" " in text or not text.isascii() for text in texts)
            else ""
        )
    if finding.length <= LONGEST_PRICE and most(Currency().read(text, page) for text in texts):
        return PRICE
    if most(
        not text.isdigit()
        and any(3 * (stop - start) > 2 * len(text) - 6 for _, start, stop in Date.occurrences(text, page))
        for text in texts
    ):
        return DATE
    return (
        COUNT
        if most((_COUNTED(form_of(text)) and not text.startswith("0")) or text == "0" for text in texts)
        and finding.length < 25
        and most(len(re.findall(r"[^\W\d]+", text)) < 2 for text in texts)
        else ""
    )


def typed(finding: Finding, role: str, survey: Survey) -> Finding | None:
    """The column as numbers or dates, if nearly all of its texts are such."""
    texts, page = [str(value) for value in finding.firsts[:100]], survey.forest.page_of(finding.seed)
    kind: ValueType
    if role == DATE:
        kind = Date.fitted([], texts, page)
    elif role == PRICE or (role == COUNT and max(sum(map(str.isdigit, text)) for text in texts) < 10):
        kind = Number(Number.fitted([], texts, page).decimal_mark, currency=role == PRICE)
    else:
        return None
    units = {re.sub(r"[\W\d]", "", text).lower()[:4] for text in texts if any(map(str.isdigit, text))}
    if role == COUNT and len(units) > 1:  # 5 minutes and 5 hours are not the same number.
        return None
    other = survey.reread(finding, finding.reading._replace(type=kind))
    return (
        other
        if other
        and len(other.values) >= 0.95 * len(finding.values)
        and not getattr(kind, "is_open", False)
        and not (role == PRICE and any(re.search(r"\d \d\d\b", text) for text in texts))
        else None
    )


def caption_of(finding: Finding, survey: Survey) -> str:
    """The template's words for a column: a caption, a column's heading, a key or a property."""
    forest = survey.forest
    elements = [forest.elements[nodes[0]] for nodes in spread(list(finding.column.members.values()), 3)]
    element = elements[0]
    if finding.caption:
        return finding.caption
    if element.tag == JSON:
        return next((key for node in (element, *element.iterancestors()) if (key := node.get("class"))), "")
    if finding.reading.source == "text after":
        return forest.text.raw[pieces[0]] if (pieces := forest.text.pieces_in(finding.seed)) else ""
    if name := element.get("itemprop") or (element.get("property") or "").rpartition(":")[2]:
        return name
    if heading := heading_of(finding, survey):
        return heading
    captions = set(map(caption_before, elements))
    caption = captions.pop() if len(captions) == 1 else ""
    before = forest.previous[finding.seed]
    is_sure = (
        len(elements) > 1 or caption.endswith(":") or (before >= 0 and forest.tags[before] in CAPTION_TAGS)
    )
    return caption if is_sure and sum(map(str.isalpha, caption)) > 1 and len(caption.split()) <= 4 else ""


def heading_of(finding: Finding, survey: Survey) -> str:
    """The heading of the table's column that a finding fills."""
    forest = survey.forest
    for node in (finding.seed, *forest.ancestors(finding.seed, 2)):
        tests = (feature.test for feature in survey.study.features.words(node))
        headings = [test.texts[0] for test in tests if test.kind == "column" and test.texts]
        if headings and forest.text.length(node) <= 2 * forest.text.length(finding.seed):
            return headings[0]
    return ""


def class_words(element: Element) -> Iterator[list[str]]:
    """The words of each name that means something, on an element and those around it, the nearest first."""
    for node in (element, *islice(element.iterancestors(), 2)):
        for name in f"{node.get('data-testid', '')} {node.get('class', '')} {node.get('id', '')}".split():
            name = stem_of(name) or name
            if quality_of(name) is Quality.MEANINGFUL and not is_commonplace(name):
                yield from filter(
                    None, [[word for word in words_of(name) if word not in _FILLERS and len(word) > 1]]
                )


def name_of(finding: Finding, role: str, survey: Survey) -> str:
    caption = "_".join(
        re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", caption_of(finding, survey)).lower())
    )
    classes = next(class_words(survey.forest.elements[finding.seed]), [])
    if classes and role == DESCRIPTION and not heading_of(finding, survey):
        caption = ""  # What stands before a long text is seldom about it.
    unit = (
        re.fullmatch(r"[\d.,() ]+([^\W\d]{3,})", str((finding.whole or finding).firsts[0]))
        if role == COUNT
        else None
    )
    if role in (URL, IMAGE):
        said = caption or "_".join(
            word for word in classes[-2:] if word not in ("link", "url", "image", "img")
        )
        return said if said.endswith(role) else f"{said}_{role}".lstrip("_")
    if role == PRICE and finding.reading.hidden:
        return "old_price"
    if role in (PRICE, DATE) and not caption:
        return role if role not in classes[1:] else "_".join(classes[-2:])
    return caption or (unit[1].lower() if unit else "") or "_".join(classes[-2:]) or role or "text"
