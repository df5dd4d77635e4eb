"""Makes a wrapper's profile from what it extracts on the pages at hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import median_low

from lxml import etree

from ..documents.captions import caption_before
from ..documents.names import words_of
from ..documents.page import Element, Page
from ..documents.text import UNSEEN
from ..examples.example import Example, dotted_labels
from ..health.intruders import intruder_marks
from ..health.notices import notices_of_emptiness
from ..health.profile import LONGEST_SAMPLE, FieldProfile, Mark, Profile
from ..health.shapes import form_of, shape_of
from ..health.traits import traits_of
from ..judgement.sampling import spread
from ..privacy.hashes import HashedText
from ..privacy.masking import redacted
from ..template.names import Quality, quality_of
from ..values.base import Value
from ..values.links import Link, absolute
from ..values.texts import value_key
from ..wrappers import Wrapper
from ..wrappers.base import Match
from ..wrappers.extraction import Extraction
from ..wrappers.model import Field
from ..wrappers.paths import JSON
from ..wrappers.tree import TreeWrapper

_MARKS = 16
_ENOUGH_MARKS = 4
_MAX_ELEMENTS = 5000
_MAX_PAGES = 10
_FOR_NOTICES = 2
_SAMPLES = 4
_FOR_TRAITS = 40
#: Forms are kept if there were this many values, and each form had at least two of them.
_VALUES_FOR_FORMS = 12
_MAX_FORMS = 3


def profile_of(
    wrapper: Wrapper,
    read: Sequence[tuple[Page, list[Match]]],
    empty: Sequence[Page] = (),
    labelled: Container[Page] = (),
) -> Profile:
    """`read` has pages with their matches. `empty` pages are known to have no records."""
    pages = [page for page, matches in read if matches]
    seated = [(page, match) for page, matches in read for match in matches]
    fields = (
        wrapper.group.fields if isinstance(wrapper, TreeWrapper) else [Field(name) for name in wrapper.fields]
    )
    names, texts = (
        [
            mark
            for mark in _common(empty, pieces)
            if not any(mark in page.source for page in pages[:_MAX_PAGES])
        ]
        for pieces in (_names, _texts)
    )
    empty_marks: tuple[Mark, ...] = tuple(names[:4]) or tuple(map(HashedText.of, texts[:4]))
    seen = dict(_fields(fields, seated, "", labelled))
    listed = [one for _, match in seated for one in match.elements] if wrapper.reads_lists else []
    idle = {one for page in pages[:_FOR_NOTICES] for one in notices_of_emptiness(page)} if listed else ()
    marks = marks_of(pages, listed)
    profile = Profile(len(pages), len(seated), seen, marks, empty_marks, idle_notices=tuple(sorted(idle)))
    return replace(profile, unlabelled=sum(page not in labelled for page in pages)).concealed()


def with_samples(profile: Profile, read: Iterable[tuple[Example, list[Match]]]) -> Profile:
    """The profile, with a few labelled values of each field for a repair to show. No other is stored."""
    labels: dict[str, dict[str, None]] = {name: {} for name in profile.fields}
    for example, matches in read:
        given = {
            (name, value_key(spelling))
            for record in example.records
            for name, label in dotted_labels(record)
            for spelling in (label, absolute(example.page.base_url, str(label)))
        }
        for name, value in (pair for match in matches for pair in dotted_labels(match.record)):
            if (name, value_key(value)) in given:
                labels.setdefault(name, {})[str(value)] = None
    samples = {name: spread(list(texts), _SAMPLES) for name, texts in labels.items()}
    fields = {
        name: replace(seen, samples=tuple(redacted(text)[:LONGEST_SAMPLE] for text in samples[name] if text))
        for name, seen in profile.fields.items()
    }
    return replace(profile, fields=fields)


def accepting(profile: Profile, elements: Sequence[Element]) -> Profile:
    """The profile, with the words for adverts that these wanted records have."""
    return replace(
        profile, accepted=tuple(sorted({word for element in elements for word in intruder_marks(element)}))
    )


def marks_of(pages: Sequence[Page], records: Sequence[Element] = ()) -> tuple[Mark, ...]:
    """The text of a list's `records` is none: a tag or a brand can be on every page by chance."""
    # Text is a mark only where several pages show that it is the template's, and names are too few.
    names = _common(pages, _names)
    texts = []
    if len(names) < _ENOUGH_MARKS and len(pages) > 1:
        inside = {part for record in records for part in record.iter()}
        texts = _common(pages, lambda page: _texts(page, inside))
    if len(names) + len(texts) < _ENOUGH_MARKS:
        return ()
    marks = spread(names + texts, _MARKS)
    return tuple(mark if mark in names else HashedText.of(mark, pages[0].source) for mark in marks)


def _fields(
    fields: Sequence[Field], seated: Sequence[tuple[Page, Match]], prefix: str, labelled: Container[Page]
) -> Iterator[tuple[str, FieldProfile]]:
    among = len(seated) if prefix else 0
    for field in fields:
        name = field.name
        if field.group is not None:
            inner = [(page, one) for page, match in seated for one in match.inner[name]]
            yield (
                prefix + name,
                FieldProfile(sum(bool(match.inner[name]) for _, match in seated), 0, (), 0, among),
            )
            yield from _fields(field.group.fields, inner, f"{prefix}{name}.", labelled)
            continue
        having = [(page, match) for page, match in seated if match.record[name] not in (None, [])]
        lists = [v if isinstance(v := match.record[name], list) else [v] for _, match in having]
        values = [value for one in lists for value in one]
        taught = [one for one in having if one[0] in labelled] or having
        findings = [match.finding for _, match in spread(taught, _FOR_TRAITS) if match.finding]
        lengths = [len(str(value)) for value in values] or [0]
        shapes = set(map(shape_of, values))
        if values and any(rule.reading.type == Link() for rule in field.rules[:1]):
            shapes.add("link")  # A page that came with no address has left its links relative.
        yield (
            prefix + name,
            FieldProfile(
                filled=len(having),
                distinct=len({one[0] for one in lists}),
                shapes=tuple(sorted(shapes)),
                longest=max(lengths),
                among=among,
                forms=_forms(values),
                once=_is_found_once(field, taught),
                traits=traits_of(found for one in findings for found in one.values[name][:_FOR_TRAITS]),
                length=median_low(lengths),
                samples=tuple(
                    str(value)[:LONGEST_SAMPLE] for value in spread(list(dict.fromkeys(values)), _SAMPLES)
                ),
                captions=_captions(
                    [m.sources[name][0] for _, m in spread(having, 10) if m.sources.get(name)]
                ),
            ),
        )


def _forms(values: Sequence[Value]) -> tuple[str, ...]:
    if len(set(values)) < _VALUES_FOR_FORMS or not all(
        isinstance(v, str) and shape_of(v) in ("number", "figure") for v in values
    ):
        return ()
    forms = Counter(form_of(str(value)) for value in values)
    return tuple(sorted(forms)) if len(forms) <= _MAX_FORMS and min(forms.values()) > 1 else ()


def _is_found_once(field: Field, having: Sequence[tuple[Page, Match]]) -> bool:
    if field.is_list or field.is_shared or field.tally or not field.rules or not having:
        return False
    found = (
        Extraction(page).apply(field.rules[0], match.finding.scope, 3)
        for page, match in spread(having, 300)
        if match.finding
    )
    return all(len({value for _, value in values}) <= 1 for values in found)


def _captions(elements: Sequence[Element]) -> tuple[str, ...]:
    counts = Counter(map(caption_before, elements))
    return tuple(caption for caption, count in counts.items() if caption and 2 * count > len(elements))


def _common(pages: Sequence[Page], pieces_of: Callable[[Page], Iterator[str]]) -> list[str]:
    if not pages:
        return []
    first, *others = spread(pages, _MAX_PAGES)
    shared = [set(pieces_of(page)) for page in others]
    pieces = [piece for piece in dict.fromkeys(pieces_of(first)) if all(piece in found for found in shared)]
    source = first.source
    return [piece for piece in spread(pieces, 4 * _MARKS) if piece in source]


def _names(page: Page) -> Iterator[str]:
    """Keys, classes and ids that are unusual enough not to be on other sites by chance."""
    elements = islice(page.root.iter(etree.Element), _MAX_ELEMENTS)
    written = dict.fromkeys((one.tag == JSON, one.get("class", ""), one.get("id", "")) for one in elements)
    for is_key, classes, own_id in written:
        for name in f"{classes} {own_id}".split():
            if is_key and name.isascii() and name.isalnum() and len(name) > 3:
                yield f'"{name}"'
            elif 7 <= len(name) <= 40 and quality_of(name) is Quality.MEANINGFUL and len(words_of(name)) > 1:
                yield name


def _texts(page: Page, left_out: Container[Element] = ()) -> Iterator[str]:
    elements = (one for one in page.root.iter(etree.Element) if one not in left_out)
    for element in islice(elements, _MAX_ELEMENTS):
        for text in (None if element.tag in UNSEEN else element.text, element.tail, element.get("src")):
            if text and len(text := text.strip()[:40]) >= 10 and text.isprintable():
                yield text
