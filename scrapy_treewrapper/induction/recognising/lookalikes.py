"""How likely each element is to be a record, given some that are and some that are not."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from operator import eq, itemgetter
from typing import NamedTuple, TypeAlias

from ...documents.boilerplate import FRAME_TAGS
from ...documents.page import Element
from ...health.intruders import intruder_words
from ...judgement import Features
from ...judgement.sampling import spread
from ...template.builds import build_of, like_parents, likeness_to
from ...template.families import names_of
from ...template.forest import NONE
from ...template.names import Quality, quality_of
from ...template.slots import Template

#: A part of an element's build as a pair of tags or a tag and a class, one of its own names, or a short text.
_Part: TypeAlias = tuple[str, str]
_OWN, _TEXT, _BESIDE = "", "#text", "#beside"

_DIGIT = re.compile(r"\d").search
_NUMBER = re.compile(r"\d+")
_MODELS = 12
_LEVELS = 8
_LONGEST_MARK = 25
#: An element with fewer inside it shows little of itself, so its neighbours count as its parts.
_SMALL = 4
_LOOKS = ("size", "color", "face", "align", "valign", "colspan", "width", "target")
_FRAME = FRAME_TAGS | {"header", "form"}
#: Among the likely records, a part is usual from the first share on, and rare up to the second.
_USUAL, _RARE = 0.8, 0.2


class _Look(NamedTuple):
    parts: frozenset[_Part]
    #: The logarithms of the length of its text, and of its number of links.
    length: float
    links: float
    #: The pieces of its first link's address.
    address: frozenset[str]
    has_digits: bool


class _Models(NamedTuple):
    """The looks of the labelled records, summed up."""

    builds: set[frozenset[_Part]]
    #: The least and the most.
    lengths: tuple[float, float]
    links: tuple[float, float]
    address: frozenset[str]
    have_digits: bool


class Lookalikes:
    """The elements that could be records like `heads`. `unwanted` are known to be none."""

    def __init__(
        self, template: Template, heads: Collection[int], samples: Collection[int], unwanted: Collection[int]
    ) -> None:
        """`samples` are the scopes in which only some of the records are labelled."""
        forest = self._forest = template.forest
        self._heads, self._samples = sorted(heads), samples
        self._heads_by_scope = forest.by_scope(self._heads)
        self._models = spread(self._heads, _MODELS)
        self._looks: dict[int, _Look] = {}
        self._lines: dict[int, Features] = {}
        self._parents = {forest.parents[node] for node in heads}
        self._like_parents = like_parents(template, self._parents - {NONE})
        self._names = frozenset.intersection(*(names_of(forest, node) for node in self._models))
        self._unwanted = unwanted
        self._kinds = {forest.kind(node) for node in self._models}
        self._are_nested = forest.are_nested(heads)
        sizes = [self._end_of(node) - node for node in self._models]
        self._sizes = min(sizes) / 3, max(sizes) * 3
        left_out = {*heads, *(outer for node in heads for outer in forest.ancestors(node))}
        tags = {forest.tags[node] for node in heads}
        self.nodes = sorted(
            node
            for tag in tags
            for node in forest.with_tag(tag)
            if node not in left_out and self._may_be_one(node)
        )

    def _end_of(self, node: int) -> int:
        """Where an element's own parts end. An unclosed tag puts the next record inside it."""
        forest, end = self._forest, self._forest.ends[node]
        if not self._are_nested:
            return end
        return next((inner for inner in range(node + 1, end) if forest.kind(inner) in self._kinds), end)

    def _may_be_one(self, node: int) -> bool:
        forest, parent = self._forest, self._forest.parents[node]
        if parent in self._like_parents or self._names & names_of(forest, node):
            return True
        if parent == NONE or not self._sizes[0] <= self._end_of(node) - node <= self._sizes[1]:
            return False
        return forest.kind(node) in self._kinds or self._same_above(parent, forest.tags.__getitem__) >= 0.9

    def _same_above(self, parent: int, look_of: Callable[[int], object]) -> float:
        """The share of the elements from it upwards that look like those above some labelled record."""
        line = list(map(look_of, (parent, *self._forest.ancestors(parent, _LEVELS))))
        return max(
            sum(map(eq, line, map(look_of, model))) / max(len(line), len(model))
            for model in self._model_lines
        )

    def features(self, node: int) -> Features:
        forest = self._forest
        features = {"bias": 1.0, **self._line(max(forest.parents[node], 0)), **self._contents(node)}
        is_odd = features["lacks a usual part"]
        first, last = forest.positions(forest.tags[node]).get(node, (0, 0))
        features |= {"at an end": first == 1 or last == -1, "alone": first == 1 and last == -1}
        features["odd at an end"] = is_odd * features["at an end"]
        features["same place"] = first in self._steady_places
        features["other place"] = bool(self._steady_places) and not features["same place"]
        features["in another"] = not self._peers_and_heads.isdisjoint(forest.ancestors(node, _LEVELS))
        features["repeats a text"] = self._first_with_text[self._text_key(node)] != node
        scope = forest.scope_of(node)
        own = self._heads_by_scope.get(scope) if scope in self._samples else None
        if own and node < own[-1]:
            features["passed over"] = 1
            features["passed over, odd"] = is_odd
            features["passed over, with a rare part"] = features["has a rare part"]
            features["passed over, with a rare name"] = features["has a rare name"]
            features["passed over, an advert"] = features["marked as an advert"]
            features["passed over, by few"] = self._passed_over[scope] <= len(own) / 2
        features["named like those passed over"] = bool(self._look(node).parts & self._shunned)
        # Someone who labels from the top shows where the list starts.
        features["before a run of labels"] = bool(own and node < own[0] and self._passed_over[scope] == 0)
        features["on another page"] = scope not in self._heads_by_scope
        features["elsewhere on another page"] = features["on another page"] and not features["like parent"]
        features["elsewhere beside labels"] = not features["on another page"] and not features["like parent"]
        # Unclosed tags put each record inside the one before, and then its place says little.
        features["elsewhere, as the labels are"] = not features["like parent"] and self._are_scattered
        features["page has no like parent"] = scope not in self._scopes_with_peers
        return features

    def is_like_unwanted(self, node: int) -> bool:
        return any(len(sign & self._look(node).parts) >= least for sign, least in self._signs_of_unwanted)

    def _line(self, parent: int) -> Features:
        """Where an element stands, which is the same for all its siblings."""
        if parent not in self._lines:
            forest = self._forest
            line = [parent, *forest.ancestors(parent, _LEVELS)]
            pairs = [list(zip(line, model, strict=False)) for model in self._model_lines]
            own = [outer for outer in line if outer not in self._around_heads]
            names = " ".join(forest.elements[n].get(key, "") for n in own for key in ("class", "id"))
            self._lines[parent] = {
                "same parent": parent in self._parents,
                "like parent": parent in self._like_parents,
                "parent of their kind": any(
                    forest.kind(parent) == forest.kind(m[0]) for m in self._model_lines
                ),
                "same tags above": self._same_above(parent, forest.tags.__getitem__),
                "same kinds above": self._same_above(parent, forest.kind),
                "same line": any(all(forest.kind(a) == forest.kind(b) for a, b in p) for p in pairs),
                "far from them": math.log1p(len(own)) * (len(own) < len(line)),
                "in a frame": any(forest.tags[outer] in _FRAME for outer in own),
                "among adverts": bool(intruder_words(names)),
            }
        return self._lines[parent]

    def _contents(self, node: int) -> Features:
        look, models = self._look(node), self._of_models
        parts, common, names = look.parts, self._common, names_of(self._forest, node)
        lacking, new = common - parts, parts - self._known
        built = _build(parts)
        rare = built - self._known - self._not_rare
        usual = [part for part in lacking if self._shares.get(part, 0) >= _USUAL and part[0] != _BESIDE]
        (shortest, longest), (fewest, most), address = models.lengths, models.links, models.address
        usual_length, spread_of_lengths = self._lengths
        return {
            "likeness": likeness_to(models.builds, built),
            # A few labelled records often share words by chance, such as those that were searched for.
            "lacks common parts": len(_build(lacking)) / (len(_build(common)) + 1),
            "lacks a common part": bool(_build(lacking)),
            "other neighbours": sum(kind == _BESIDE for kind, _ in lacking),
            "other looks": sum(kind == _OWN and name.startswith("[") for kind, name in lacking),
            "of their kind": self._forest.kind(node) in self._kinds,
            "a common text": self._text_counts[self._text_key(node)] > 2,
            "lacks a usual part": bool(usual),
            "lacks usual parts": math.log1p(len(usual)),
            "lacks usual words": any(part[0] == _TEXT for part in usual),
            "has a rare part": bool(rare),
            "has rare parts": math.log1p(len(rare)),
            "has a rare name": any(p[0] == _OWN and quality_of(p[1]) is Quality.MEANINGFUL for p in rare),
            "own names": len(names & self._names) / len(self._names) if self._names else 0,
            "lacks own names": 1 - len(names & self._names) / len(self._names) if self._names else 0,
            "new own names": any(kind == _OWN for kind, _ in new),
            "marked as an advert": any(map(intruder_words, map(itemgetter(1), new))),
            "lacks their figures": models.have_digits and not look.has_digits,
            "no text": not look.length and shortest > 0,
            "shorter": min(max(shortest - look.length, 0), 3),
            "longer": min(max(look.length - longest, 0), 3),
            "unusual length": min(abs(look.length - usual_length) / spread_of_lengths, 5),
            "fewer links": max(fewest - look.links, 0),
            "more links": max(look.links - most, 0),
            "other address": len(address - look.address) / len(address) if address else 0,
            "leads back here": bool(look.address & self._own_script(node) - self._known_addresses),
        }

    def _look(self, node: int) -> _Look:
        if node not in self._looks:
            forest, element = self._forest, self._forest.elements[node]
            own = {*names_of(forest, node), *(f"[{name!s}]" for name in element.attrib)}
            own.update(f"[{name}={element.get(name)}]" for name in _LOOKS if name in element.attrib)
            end = self._end_of(node)
            is_small = end - node < _SMALL and not self._are_nested
            neighbours = (element.getprevious(), element.getnext()) if is_small else ()
            beside = {(_BESIDE, f"{side} {_name_of(one)}") for side, one in enumerate(neighbours)}
            start = forest.text.starts[node]
            stop = forest.text.starts[end] if end < forest.ends[node] else forest.text.stops[node]
            pieces = (forest.text.pieces[piece] for piece in forest.text.pieces_between(start, stop)[:40])
            texts = {_NUMBER.sub("9", text) for text in pieces if len(text) < _LONGEST_MARK}
            links = [link.get("href", "") for link in forest.elements[node:end] if link.tag == "a"]
            self._looks[node] = _Look(
                build_of(forest, node, end)
                | beside
                | {(_OWN, name) for name in own}
                | {(_TEXT, t) for t in texts},
                math.log1p(stop - start),
                math.log1p(len(links)),
                _pieces_of(next(filter(None, links), "")),
                bool(_DIGIT(forest.text.text, start, stop)),
            )
        return self._looks[node]

    def _own_script(self, node: int) -> frozenset[str]:
        """A link with the page's own parameters sorts or pages the list."""
        return frozenset(piece for piece in _pieces_of(self._forest.page_of(node).url) if piece.endswith("="))

    def _text_key(self, node: int) -> tuple[int, str]:
        text = self._forest.text
        return self._forest.scope_of(node), text.text[text.starts[node] : text.stops[node]][:300]

    @cached_property
    def _first_with_text(self) -> dict[tuple[int, str], int]:
        return {self._text_key(node): node for node in [*reversed(self.nodes), *self._heads]}

    @cached_property
    def _text_counts(self) -> Counter[tuple[int, str]]:
        return Counter(map(self._text_key, self.nodes))

    @cached_property
    def _model_lines(self) -> list[list[int]]:
        parents = dict.fromkeys(max(self._forest.parents[node], 0) for node in self._models)
        return [[parent, *self._forest.ancestors(parent, _LEVELS)] for parent in list(parents)[:4]]

    @cached_property
    def _around_heads(self) -> set[int]:
        return {outer for node in self._heads for outer in self._forest.ancestors(node)}

    @cached_property
    def _are_scattered(self) -> bool:
        """Whether the labelled records of one page stand at different depths."""
        forest = self._forest
        places = {(forest.scope_of(node), len(list(forest.ancestors(node)))) for node in self._models}
        return len(places) > len({scope for scope, _ in places})

    @cached_property
    def _of_models(self) -> _Models:
        looks = list(map(self._look, self._models))
        lengths, links = sorted(one.length for one in looks), sorted(one.links for one in looks)
        return _Models(
            {_build(one.parts) for one in looks},
            (lengths[0], lengths[-1]),
            (links[0], links[-1]),
            frozenset.intersection(*(one.address for one in looks)),
            all(one.has_digits for one in looks),
        )

    @cached_property
    def _common(self) -> frozenset[_Part]:
        return frozenset.intersection(*(self._look(node).parts for node in self._models))

    @cached_property
    def _known(self) -> frozenset[_Part]:
        return frozenset().union(*(self._look(node).parts for node in spread(self._heads, 200)))

    @cached_property
    def _known_addresses(self) -> frozenset[str]:
        return frozenset().union(*(self._look(node).address for node in self._models))

    @cached_property
    def _peers_and_heads(self) -> set[int]:
        """The likely records by a first rough look. They show what is usual better than the labels do."""
        forest, common = self._forest, _build(self._common)
        beside = (node for node in self.nodes if forest.parents[node] in self._like_parents)
        peers = (node for node in beside if 2 * len(common & self._look(node).parts) >= len(common))
        return {*self._heads, *peers}

    @cached_property
    def _scopes_with_peers(self) -> set[int]:
        return set(map(self._forest.scope_of, self._peers_and_heads))

    @cached_property
    def _shares(self) -> dict[_Part, float]:
        peers = spread(sorted(self._peers_and_heads), 200)
        counts = Counter(part for node in peers for part in self._look(node).parts)
        return {part: count / len(peers) for part, count in counts.items()}

    @cached_property
    def _not_rare(self) -> set[_Part]:
        return {part for part, share in self._shares.items() if share > _RARE}

    @cached_property
    def _lengths(self) -> tuple[float, float]:
        lengths = sorted(self._look(node).length for node in spread(sorted(self._peers_and_heads), 200))
        quarter = len(lengths) // 4
        return lengths[len(lengths) // 2], lengths[-1 - quarter] - lengths[quarter] + 0.3

    @cached_property
    def _steady_places(self) -> set[int]:
        """The labelled records' place among their siblings, if it is the same for all of them."""
        forest = self._forest
        places = {forest.positions(forest.tags[node]).get(node, (0,))[0] for node in self._models}
        return places if len(places) == 1 and len(self._models) > 1 else set()

    @cached_property
    def _between_labels(self) -> list[int]:
        """The likely records that stand between labelled ones, in the samples."""
        peers = self._peers_and_heads.difference(self._heads)
        spans = [heads for scope, heads in self._heads_by_scope.items() if scope in self._samples]
        return [node for node in peers if any(heads[0] < node < heads[-1] for heads in spans)]

    @cached_property
    def _passed_over(self) -> Counter[int]:
        return Counter(map(self._forest.scope_of, self._between_labels))

    @cached_property
    def _shunned(self) -> frozenset[_Part]:
        """The names that all of those have, and no labelled record."""
        parts = [self._look(node).parts for node in self._between_labels]
        common = frozenset.intersection(*parts) - self._known if parts else frozenset()
        return frozenset((k, name) for k, name in common if k == _OWN or intruder_words(name))

    @cached_property
    def _signs_of_unwanted(self) -> list[tuple[set[_Part], float]]:
        """What sets each unwanted element apart, with how much of that another must have to be like it."""
        signs: list[tuple[set[_Part], float]] = []
        unwanted = [node for node in self.nodes if node in self._unwanted][:200]
        for extras in {self._look(node).parts - self._known for node in unwanted}:
            build = set(_build(extras))
            named = {part for part in extras if intruder_words(part[1])} or {p for p in build if p[0] == _OWN}
            if named or build:
                signs.append((named, 1) if named else (build, len(build) / 2))
        return signs


def _name_of(neighbour: Element | None) -> str:
    """A comment's tag is a function, whose address in memory may spell a word such as "ad"."""
    if neighbour is None:
        return "#nothing"
    return neighbour.tag if isinstance(neighbour.tag, str) else "#comment"


@lru_cache(maxsize=256)
def _build(parts: frozenset[_Part]) -> frozenset[_Part]:
    return frozenset(part for part in parts if part[0] not in (_TEXT, _BESIDE))


@lru_cache(maxsize=256)
def _pieces_of(address: str) -> frozenset[str]:
    path, _, query = address.partition("?")
    folders = [f"/{re.sub(r'[0-9]+', '9', folder)}" for folder in path.split("/")[:6] if folder]
    return frozenset([*folders, *re.findall(r"[^&;=]+=", query)[:8]])
