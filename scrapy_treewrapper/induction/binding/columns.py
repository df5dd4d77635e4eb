"""The slots that could hold a field, each with a reading that turns its members into the labels."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ...documents.page import XML
from ...documents.text import ELLIPSES, title_for
from ...judgement.sampling import spread
from ...template.boilerplate import Boilerplate
from ...template.forest import NONE, Forest
from ...template.slots import Slot, Template
from ...values.base import Value
from ...values.links import Link
from ...values.numbers import Number
from ...values.texts import value_key
from ...wrappers.paths import JSON
from ...wrappers.reading import BESIDE, SEVERAL_TEXTS, Read, Reading, reader
from ..costs import LABEL_MISSED, LARGE, MEDIUM, SLIGHT, SMALL
from .readings import Sample, readings_for
from .spots import Spot, Wanted
from .targets import Target
from .views import likeliest_spots, views_of

_SEED_SCOPES = 5
_MAX_VIEWS = 14
_MAX_COLUMNS = 8
_SAMPLES = 8
#: With the labels in so many places already, no more are looked for inside longer texts.
_ENOUGH_PLACES = 3
_OTHERS = 30
_ENTRIES = ("a", "li")
_AS_PARAGRAPHS = {"text": "paragraphs", "section": "section paragraphs"}


@dataclass
class Column:
    reading: Reading
    cost: float
    #: A member, in a labelled scope if there is one.
    seed: int
    #: For each scope, the members that should give the field's values.
    members: dict[int, list[int]]
    support: float = 1.0
    #: Where the members are the cells of a row: the nodes of the cell that names it.
    caption: range = range(0)


class Values:
    """What nodes give, read once."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._known: dict[Reading, tuple[dict[int, list[Value]], Read]] = {}

    def of(self, nodes: Sequence[int], reading: Reading) -> list[list[Value]]:
        known, read = self._known.get(reading) or self._known.setdefault(reading, ({}, reader(reading)))
        forest = self.forest
        for node in nodes:
            if node not in known:
                page = forest.page_of(node)
                is_unseen = not reading.hidden and page.unseen and forest.original(node) in page.unseen
                known[node] = [] if is_unseen else read(forest.elements[node], page)
        return [known[node] for node in nodes]


def columns_for(
    target: Target, template: Template, values: Values, data_words: Collection[str], boilerplate: Boilerplate
) -> list[Column]:
    """The most promising first."""
    forest, scopes = template.forest, target.open
    views: dict[tuple[Slot, Reading], tuple[float, int, set[int]]] = {}
    seeds = spread(scopes, _SEED_SCOPES)
    for scope in seeds:
        wanted = target.wanted[scope]
        for one in wanted[:1] if len(wanted) < 3 else (wanted[0], wanted[-1]):
            for node, raw, cost in views_of(forest, one, lambda node: boilerplate.weight_of(node) == 1):
                if target.is_across and forest.tags[node] == "tr" and raw.source in SEVERAL_TEXTS:
                    continue  # Records that are a table's columns are told apart by their cells.
                slot = template.slot_of(node, _entries(forest, node, one, wanted) if target.is_list else ())
                if (
                    target.is_list
                    and not target.is_across
                    and raw.source == "text"
                    and _wraps_an_entry(forest, node)
                ):
                    cost += MEDIUM
                known_cost, seed, having = views.get((slot, raw), (cost, node, set()))
                views[slot, raw] = min(cost, known_cost), seed, having | {scope}
    ranked = sorted(views.items(), key=lambda view: view[1][0] + _shortfall(len(view[1][2]) / len(seeds)))
    columns: list[Column] = []
    for (slot, raw), (cost, seed, having) in ranked[:_MAX_VIEWS]:
        best = min((column.cost + _shortfall(column.support) for column in columns), default=None)
        if best is not None and cost + _shortfall(len(having) / len(seeds)) > best + 2 * LARGE:
            break
        members = slot.by_scope if target.is_list or raw.source in BESIDE else _one_each(slot, seed)
        caption = range(0)
        if target.is_across and (row := _along_the_row(forest, seed, target)):
            members, caption = members | {forest.scope_of(seed): row[0]}, row[1]
        labelled = [
            scope for scope in dict.fromkeys([*having, *spread(scopes, _SAMPLES)]) if scope in members
        ]
        samples = [
            Sample(_texts(values, members[scope], raw), target.wanted[scope], forest.regions[scope].page)
            for scope in sorted(labelled)
        ]
        others = [
            node for scope, nodes in members.items() if scope not in target.wanted for node in nodes[:1]
        ]
        reach = sum(scope in members for scope in scopes) / len(scopes)
        if samples:
            for fitted in readings_for(
                raw,
                samples,
                _texts(values, spread(others, _OTHERS), raw),
                data_words,
                target.is_list and not target.is_across,
                _is_bare(forest, seed),
                may_cut=len({forest.text.starts[c.seed] for c in columns if c.support == 1}) < _ENOUGH_PLACES,
                key=_key_of(forest, seed),
            ):
                reading = _with_paragraphs(fitted.reading, target, values, members)
                reading = _without_words(reading, target, values, members)
                columns.append(
                    Column(reading, cost + fitted.cost, seed, members, fitted.support * reach, caption)
                )
    if not target.is_list and any(
        c.support == 1 and c.reading.source == "text" and not c.reading.cuts and not c.cost for c in columns
    ):
        # The labels have elements of their own, so where they are only part of a text, they are mentioned.
        columns = [replace(c, cost=c.cost + LARGE) if c.reading.cuts else c for c in columns]
    if any(_is_plain_sight(column, forest) for column in columns):
        # People label what they see, and a page's metadata agrees with that only some of the time.
        columns = [replace(c, cost=c.cost + _price_of_a_copy(c, forest, target)) for c in columns]
    columns = [replace(c, cost=c.cost + _price_of_chance(c, target, values)) for c in columns]
    kept = sorted(columns, key=lambda column: column.cost + _shortfall(column.support))[:_MAX_COLUMNS]
    return [_unclipped(column, target, values) for column in kept]


def _shortfall(support: float) -> float:
    # A rule may reach the labels of several slots, so this is less than their loss.
    return LABEL_MISSED.first * (1 - support)


def _key_of(forest: Forest, node: int) -> str:
    if forest.tags[node] == JSON:
        return forest.elements[node].get("class") or forest.elements[forest.parents[node]].get("class", "_")
    return forest.tags[node] if forest.page_of(node).kind == XML else ""


def _texts(values: Values, nodes: Sequence[int], raw: Reading) -> list[str]:
    return [str(text) for texts in values.of(nodes[:200], raw) for text in texts]


def _without_words(
    reading: Reading, target: Target, values: Values, members: dict[int, list[int]]
) -> Reading:
    """Words such as "Free" and "No reviews" are 0, unless a label says that they are no value."""
    if not isinstance(number := reading.type, Number):
        return reading
    empty = [node for scope in target.strict - target.wanted.keys() for node in members.get(scope, ())[:1]]
    if all(number.in_words(text) is None for text in _texts(values, empty, reading.raw)):
        return reading
    return reading._replace(type=replace(number, ignores=(*number.ignores, "words")))


def _one_each(slot: Slot, seed: int) -> dict[int, list[int]]:
    """Where a slot repeats, a single value has the place among its members that the seed has."""
    if not slot.is_in_list:
        return slot.by_scope
    model = slot.by_scope[slot.forest.scope_of(seed)]
    place = model.index(seed)
    return {
        scope: [nodes[place]]
        for scope, nodes in slot.by_scope.items()
        if len(nodes) == len(model) or not place
    }


def _along_the_row(forest: Forest, seed: int, target: Target) -> tuple[list[int], range] | None:
    """Where the records are a table's columns, a field is a row. Gives its values' nodes and its caption."""
    line, scope = [seed, *forest.ancestors(seed, 4)], forest.scope_of(seed)
    height = next((height for height, node in enumerate(line) if forest.tags[node] == "tr"), 0)
    wanted = target.wanted[scope]
    if not height or len({one.label for one in wanted}) < 2:
        return None
    inside = range(line[height] + 1, forest.ends[line[height]])
    if not all(any(spot.node in inside for spot in one.spots) for one in wanted):
        return None
    cells = forest.children(line[height])
    spots = [spot.node for one in wanted for spot in one.spots]
    nodes = cells if any(forest.holds(cells[0], spot) for spot in spots) else cells[1:]
    caption = range(cells[0], nodes[0])
    for model in reversed(line[: height - 1]):
        nodes = [
            child
            for node in nodes
            for child in forest.children(node)
            if forest.tags[child] == forest.tags[model]
        ]
    return nodes, caption


def _entries(forest: Forest, node: int, one: Wanted, wanted: Sequence[Wanted]) -> set[int]:
    """The levels at which a list's entries part: up to where the labels show it, or the entry's wrappings."""
    line = [node, *forest.ancestors(node, 6)]
    others = [
        spot.node
        for other in wanted[:4]
        if other is not one
        for spot in _surest(likeliest_spots(forest, other))
    ]
    for height, outer in enumerate(line[1:], 1):
        if any(forest.holds(outer, other) and not forest.holds(line[height - 1], other) for other in others):
            return set(line[:height])
    return {
        n for n in line if forest.text.length(n) == forest.text.length(node) and forest.tags[n] != "td"
    } - {NONE}


def _wraps_an_entry(forest: Forest, node: int) -> bool:
    """Whether an element's text is that of one link or item in it, beside which others could stand."""
    inner = range(node + 1, min(forest.ends[node], node + 6))
    is_entry = forest.tags[node] in _ENTRIES
    return not is_entry and any(
        forest.tags[n] in _ENTRIES and forest.text.length(n) == forest.text.length(node) for n in inner
    )


def _is_bare(forest: Forest, node: int) -> bool:
    """Whether a list's text is not already in an element for one entry."""
    return all(
        forest.tags[n] not in (*_ENTRIES, "json")
        for n in (node, *forest.ancestors(node, 1))
        if forest.text.length(n) == forest.text.length(node)
    ) and not _wraps_an_entry(forest, node)


def _surest(spots: list[Spot]) -> list[Spot]:
    return [spot for spot in spots if spot.is_whole] or spots


def _with_paragraphs(
    reading: Reading, target: Target, values: Values, members: dict[int, list[int]]
) -> Reading:
    """A label that keeps the page's line breaks asks for them."""
    if reading.source not in _AS_PARAGRAPHS or reading.cuts or reading.split or reading.type.name != "text":
        return reading
    kept = reading._replace(source=_AS_PARAGRAPHS[reading.source])
    for scope, wanted in target.wanted.items():
        lines = {tuple(_lines(one.label)) for one in wanted if "\n" in str(one.label).strip()}
        if lines and any(
            tuple(_lines(v)) in lines for found in values.of(members.get(scope, ()), kept) for v in found
        ):
            return kept
    return reading


def _unclipped(column: Column, target: Target, values: Values) -> Column:
    """A site that repeats a text in a `title` does so because it cuts the longer ones short."""
    if column.reading != Reading() or target.sort().has_ellipsis:
        return column
    nodes = spread([nodes[0] for nodes in column.members.values() if nodes], _OTHERS)
    for node, texts in zip(nodes, values.of(nodes, column.reading), strict=True):
        text = str(texts[0]) if texts else ""
        if (title := title_for(values.forest.elements[node], text)) and (
            title == text or text.endswith(ELLIPSES)
        ):
            return replace(column, reading=Reading("unclipped text"))
    return column


def _lines(value: Value) -> list[str]:
    return [line.strip() for line in str(value).splitlines() if line.strip()]


def _price_of_a_copy(column: Column, forest: Forest, target: Target) -> float:
    label = str(target.wanted[target.open[0]][0].label)
    if isinstance(column.reading.type, Link) and not label.startswith(("/", "http")):
        return LARGE  # Words that happen to be the link's relative address too.
    return SMALL + SLIGHT if _is_metadata(column, forest) else 0.0


def _price_of_chance(column: Column, target: Target, values: Values) -> float:
    """For signs that a column has the labels, and yet is not where they were taken from."""
    is_shuffled = target.is_list and not target.is_across and _is_shuffled(column, target, values)
    return LARGE if is_shuffled or _is_a_link_by_chance(column, target, values) else 0.0


def _is_shuffled(column: Column, target: Target, values: Values) -> bool:
    scope = target.open[0]
    found = values.of(column.members.get(scope, [])[:200], column.reading)
    keys = dict.fromkeys(value_key(value) for ones in found for value in ones)
    labels = dict.fromkeys(one.keys[0] for one in target.wanted[scope])
    return [key for key in labels if key in keys] != [key for key in keys if key in labels]


def _is_a_link_by_chance(column: Column, target: Target, values: Values) -> bool:
    """A product's number may end the page's address, and then also leads there."""
    label = str(target.wanted[target.open[0]][0].label)
    if not isinstance(column.reading.type, Link) or any(mark in label for mark in "/?.#"):
        return False
    is_as_written = label in _texts(values, [column.seed], column.reading.raw)
    return not (is_as_written and column.reading.source in ("@href", "@src", "picture"))


def _is_metadata(column: Column, forest: Forest) -> bool:
    return column.reading.source == "@content" or forest.embedded_root_of(column.seed) != NONE


def _is_plain_sight(column: Column, forest: Forest) -> bool:
    """Whether it reads every label as the whole text of an element that a visitor sees."""
    reading = column.reading
    is_whole = reading.source == "text" and not reading.cuts and not reading.hidden
    return is_whole and column.support == 1 and not _is_metadata(column, forest)
