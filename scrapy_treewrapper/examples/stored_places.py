"""Places as a label file keeps them: paths, in an object that has the shape of the entry itself.

    "places": {"records": [{"link": "/html/body/ul/li[2]/a/@href"}], "rejected_records": ["/html/body/ul/li"]}

A path is followed step by step, and never given to an XPath engine. One that no longer fits is ignored.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from ..documents.page import Element, Page, attributes_of
from ..values.dates import is_iso_date
from ..values.texts import folded, label_keys
from .example import Example, Label, LabelledRecord, dotted_labels, labels_in, labels_of, records_in
from .places import Place, Places

_PATH = re.compile(r"(?P<steps>(?:/[^/@\s]+)+)(?:/@(?P<attribute>\S+))?(?: #(?P<count>[1-9][0-9]{0,8}))?")
_STEP = re.compile(r"(\*|[\w:-]+)(?:\[([1-9][0-9]{0,8})\])?")
_LONGEST_RUN = 20


def place_to_json(place: Place, page: Page) -> str | None:
    """Such as `/html/body/p[2]`, `.../a/@href`, or `.../p #2` for the label's second occurrence there.

    A path goes on into the JSON that an element or an attribute holds after ` json `, and into the markup
    of an element's comments after ` comment `. None if the element is not one of the page's.
    """
    roots, steps = page.roots(), []
    element = place.element
    while element not in roots and element not in page.comment_trees.values():
        if (parent := element.getparent()) is None:
            break
        steps.append(_step(element, element.itersiblings("*", preceding=True)))
        element = parent
    steps.append(_step(element, roots[: roots.index(element)] if element in roots else ()))
    if (start := "" if element in roots else _path_into(element, page)) is None:
        return None
    attribute = f"/@{place.attribute}" if place.attribute else ""
    count = f" #{place.occurrence + 1}" if place.occurrence else ""
    return f"{start}/{'/'.join(reversed(steps))}{attribute}{count}"


def _path_into(root: Element, page: Page) -> str | None:
    hosts = [("json", Place(*host)) for host, tree in page.json_trees.items() if tree is root]
    hosts += [("comment", Place(host)) for host, tree in page.comment_trees.items() if tree is root]
    return next((f"{path} {kind} " for kind, host in hosts if (path := place_to_json(host, page))), None)


def place_from_json(content: object, page: Page) -> Place | None:
    """None if `content` is no path, or if the page has nothing there."""
    if not isinstance(content, str):
        return None
    first, *rest = re.split(" (json|comment) ", content)
    place = _followed(first, page.roots())
    for kind, path in zip(rest[::2], rest[1::2], strict=True):
        if place is None:
            return None
        root = (
            page.json_in(place.element, place.attribute) if kind == "json" else page.markup_in(place.element)
        )
        place = None if root is None else _followed(path, [root])
    return place


def _followed(written_path: str, roots: list[Element]) -> Place | None:
    if not (path := _PATH.fullmatch(written_path)):
        return None
    element = None
    for written in path["steps"][1:].split("/"):
        if not (step := _STEP.fullmatch(written)):
            return None
        children = roots if element is None else element.iterchildren("*")
        named = (child for child in children if step[1] in ("*", child.tag))
        if (element := next(islice(named, int(step[2] or 1) - 1, None), None)) is None:
            return None
    attribute = path["attribute"] or ""
    if element is None or (attribute and attribute not in dict(attributes_of(element))):
        return None
    return Place(element, attribute, int(path["count"] or 1) - 1)


def _step(element: Element, before: Iterable[Element]) -> str:
    tag = str(element.tag) if re.fullmatch(r"[\w:-]+", str(element.tag)) else "*"
    number = 1 + sum(tag in ("*", sibling.tag) for sibling in before)
    return tag if number == 1 else f"{tag}[{number}]"


def places_to_json(example: Example) -> dict[str, Any]:
    """The `places` of an example's entry; empty if it has none."""
    places, page = example.places, example.page

    def of_record(record: LabelledRecord, key: tuple[int | str, ...]) -> dict[str, Any]:
        content = {}
        for name, value in record.items():
            inner = [of_record(one, (*key, name, number)) for number, one in enumerate(records_in(value))]
            paths = [place_to_json(place, page) for place in places.labels.get((*key, name), ())]
            if written := _trimmed(inner or paths):
                content[name] = written if isinstance(value, list) else written[0]
        return content

    def of_elements(elements: Iterable[Element | None]) -> list[Any]:
        return _trimmed([None if one is None else place_to_json(Place(one), page) for one in elements])

    values = {
        name: of_elements(places.rejected_values.get((name, number)) for number in range(len(labels)))
        for name, labels in example.rejected_values.items()
    }
    records = example.records if places.labels else []
    content = {
        "records": _trimmed([of_record(record, (number,)) for number, record in enumerate(records)]),
        "rejected_records": of_elements(
            map(places.rejected_records.get, range(len(example.rejected_records)))
        ),
        "rejected_values": {name: paths for name, paths in values.items() if paths},
    }
    return {key: written for key, written in content.items() if written}


def places_on(page: Page, example: Example) -> Places:
    """An example's places in `page`, which may be another parse of the same source."""
    places = example.places
    if page is example.page:
        return places

    def twin(place: Place) -> Place:
        return place_from_json(place_to_json(place, example.page), page) or place

    return Places(
        {key: list(map(twin, some)) for key, some in places.labels.items()},
        {key: twin(Place(element)).element for key, element in places.rejected_records.items()},
        {key: twin(Place(element)).element for key, element in places.rejected_values.items()},
    )


def _trimmed(entries: list[Any]) -> list[Any]:
    while entries and not entries[-1]:
        entries.pop()
    return entries


def places_from_json(content: dict[str, Any], example: Example) -> Places:
    """The places in `content` that still hold their labels."""
    page, places = example.page, Places()
    if not content:
        return places
    for key, labels, paths in _label_paths(example.records, content.get("records"), ()):
        found = (place_from_json(path, page) for path in as_list(paths))
        if fitting := [place for place in found if place and _holds(_texts_at(place), labels, page)]:
            places.labels[key] = fitting
    wanted = {label for _, label in labels_of([example])}
    for number, record, place in _placed(example.rejected_records, content.get("rejected_records"), page):
        labels = [label for _, label in dotted_labels(record)]
        # A brand that real products have too does not show that the advert is still here.
        telling = [label for label in labels if label not in wanted] or labels
        if _holds(_texts_in(_run_from(place.element)), telling, page):
            places.rejected_records[number] = place.element
    if isinstance(by_name := content.get("rejected_values"), dict):
        for name, labels in example.rejected_values.items():
            for number, label, place in _placed(labels, by_name.get(name), page):
                if _holds(_texts_in([place.element]), [label], page):
                    places.rejected_values[name, number] = place.element
    return places


def as_list(content: object) -> list[Any]:
    return content if isinstance(content, list) else [] if content is None else [content]


def _label_paths(
    records: list[LabelledRecord], content: object, key: tuple[int | str, ...]
) -> Iterator[tuple[tuple[int | str, ...], list[Label], object]]:
    for number, (record, paths) in enumerate(zip(records, as_list(content), strict=False)):
        if isinstance(paths, dict):
            for name, written in paths.items():
                if labels := labels_in(record.get(name)):
                    yield (*key, number, name), labels, written
                yield from _label_paths(records_in(record.get(name)), written, (*key, number, name))


def _placed(rejected: Sequence[Any], paths: object, page: Page) -> Iterator[tuple[int, Any, Place]]:
    for number, (one, path) in enumerate(zip(rejected, as_list(paths), strict=False)):
        if place := place_from_json(path, page):
            yield number, one, place


def _run_from(element: Element) -> list[Element]:
    """A record may be several siblings. The next one starts with an element like its first."""
    kind = element.tag, element.get("class")
    rest = takewhile(lambda other: (other.tag, other.get("class")) != kind, element.itersiblings("*"))
    return [element, *islice(rest, _LONGEST_RUN)]


def _texts_at(place: Place) -> list[str]:
    if place.attribute:
        return [dict(attributes_of(place.element))[place.attribute]]
    return _texts_in([place.element])


def _texts_in(elements: list[Element]) -> list[str]:
    text = "".join("".join(map(str, element.itertext())) + (element.tail or "") for element in elements)
    inner = (one for element in elements for one in element.iter("*"))
    return [text, *(value for one in inner for _, value in attributes_of(one))]


def _holds(texts: list[str], labels: list[Label], page: Page) -> bool:
    """Whether one of the labels may be read here. Only texts are tried: other types have many spellings."""
    spelled = [label for label in labels if isinstance(label, str) and not is_iso_date(label)]
    whole = folded("".join(texts))
    if not spelled or any(all(folded(word) in whole for word in label.split()) for label in spelled):
        return True
    wanted = {key for label in spelled for key in label_keys(label, page.base_url)}
    parts = (part for text in texts for part in (text, *re.split(r"""[\s"'()]+""", text)) if part)
    return any(key in wanted for part in parts for key in label_keys(part, page.base_url))
