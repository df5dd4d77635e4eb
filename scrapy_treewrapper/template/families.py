"""Sorts the children of a slot's members into families: one kind of element, under one caption."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from ..documents.captions import CAPTION_TAGS
from ..wrappers.paths import JSON
from .forest import NONE, Forest
from .names import Quality, is_an_id, quality_of

#: Attributes that say what an element is, as a class does.
NAMING_ATTRIBUTES = ("itemprop", "property", "name", "data-testid", "data-test", "data-qa", "data-label")

_LONGEST_CAPTION = 40
_FARTHEST_CAPTION = 30
_MAX_KINDS = 60
#: Words are the template's if this share of the parents has them.
_STEADY = 0.4


@dataclass(eq=False)
class Family:
    nodes: list[int]
    #: Folded; empty where the kind alone tells the family.
    caption: str = ""


def families_of(forest: Forest, nodes: list[int], parents: int) -> list[Family]:
    """`nodes` have one tag, and are the children of `parents` aligned elements."""
    return [family for kind in kinds_among(forest, nodes) for family in _by_caption(forest, kind, parents)]


def names_of(forest: Forest, node: int) -> frozenset[str]:
    element, (tag, names) = forest.elements[node], forest.kind(node)
    if tag == JSON:
        return frozenset(
            key for key in [element.get("class", ""), element.get("type", "")] if not is_an_id(key)
        )
    if len(element.attrib) > bool(names):
        more = [f"{name}={value}" for name in NAMING_ATTRIBUTES if (value := element.get(name))]
        more += ["#" + name] if (name := element.get("id")) and quality_of(name) is Quality.MEANINGFUL else []
        return names.union(more)
    return names


def kinds_among(forest: Forest, nodes: list[int]) -> list[list[int]]:
    """Nodes whose names differ are of one kind if they are variants of each other, and not neighbours."""
    by_names: dict[frozenset[str], list[int]] = {}
    for node in nodes:
        by_names.setdefault(names_of(forest, node), []).append(node)
    if len(by_names) == 1 or forest.tags[nodes[0]] == JSON:
        return list(by_names.values())
    kinds: list[tuple[frozenset[str], list[int], set[int]]] = []
    for names, members in sorted(by_names.items(), key=lambda entry: (-len(entry[1]), len(entry[0]))):
        parents = {forest.parents[node] for node in members}
        for known, others, their_parents in kinds[:_MAX_KINDS]:
            shared = len(names & known)
            repeats = len(others) >= 2 * len(their_parents)
            if not shared or 2 * shared < min(len(names), len(known)) or _are_named_apart(names, known):
                continue
            differ_in_looks = 2 * shared >= max(len(names), len(known)) and not any(
                map(_has_meaning, names ^ known)
            )
            if (
                parents.isdisjoint(their_parents)
                or differ_in_looks
                or (repeats and 3 * shared >= 2 * len(known))
            ):
                others += members
                their_parents |= parents
                break
        else:
            kinds.append((names, members, parents))
    return [sorted(members) for _, members, _ in kinds]


def _has_meaning(name: str) -> bool:
    return quality_of(name) is Quality.MEANINGFUL and "#" not in name[1:]


def _are_named_apart(one: frozenset[str], other: frozenset[str]) -> bool:
    return any("=" in name for name in one - other) and any("=" in name for name in other - one)


def _by_caption(forest: Forest, nodes: list[int], parents: int) -> list[Family]:
    if len({forest.parents[node] for node in nodes}) == len(nodes) and (
        parents == 1 or len(nodes) == parents
    ):
        return [Family(nodes)]
    options = {node: _captions(forest, node) for node in nodes}
    holders = Counter(
        caption for _, caption in {(forest.parents[n], c) for n in nodes for c, _ in options[n]}
    )
    least = max(2.0, _STEADY * len({forest.parents[node] for node in nodes}))
    chosen = {
        node: next((c for c, is_marked in options[node] if is_marked or holders[c] >= least), "")
        for node in nodes
    }
    by_caption: dict[str, list[int]] = {}
    for node in nodes:
        by_caption.setdefault(chosen[node], []).append(node)
    return [Family(members, caption) for caption, members in by_caption.items()]


def _captions(forest: Forest, node: int) -> list[tuple[str, bool]]:
    """The words that open the node and those that it stands under, and whether they look like a caption."""
    text, kind, parent = forest.text, forest.kind(node), forest.parents[node]
    if kind[0] == JSON and forest.ends[node] == node + 1:
        return []
    pieces, found = text.pieces_in(node), []
    if pieces:
        words, colon, rest = text.pieces[pieces[0]].replace("：", ":").partition(":")
        if (len(pieces) > 1 or rest or colon or kind[0] in ("th", "dt")) and _are_words(words):
            found.append((words, bool(colon and not rest) or _is_in_caption(forest, pieces[0], parent)))
    first = text.pieces_in(parent).start
    for piece in reversed(range(max(first, pieces.start - _FARTHEST_CAPTION), pieces.start)):
        owner = text.owners[piece]
        if _are_words(words := text.pieces[piece].rstrip(":：")):
            sibling = NONE if owner == parent else forest.child_towards(parent, owner)
            is_marked = words != text.pieces[piece] or _is_in_caption(forest, piece, parent)
            if sibling == NONE or (forest.kind(sibling) != kind and len(text.pieces_in(sibling)) <= 2):
                found.append((words, is_marked))
                break
            if forest.kind(sibling) != kind:
                break
    return found


def _are_words(text: str) -> bool:
    return (
        len(text) <= _LONGEST_CAPTION and any(map(str.isalpha, text)) and not any(map(str.isdigit, text[:2]))
    )


def _is_in_caption(forest: Forest, piece: int, parent: int) -> bool:
    owner = forest.text.owners[piece]
    return owner != parent and not CAPTION_TAGS.isdisjoint(
        (forest.tags[owner], forest.tags[forest.parents[owner]])
    )
