"""Learns the link to the next page. One example must serve, although every page's pager differs."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..errors import LabelError
from ..examples.example import Example
from ..examples.not_found import not_found_error
from ..values.links import absolute
from ..values.texts import link_key
from ..wrappers.fields import Field, Rule
from ..wrappers.next_link import NextLink, page_step
from ..wrappers.reading import Reading
from .captions import CAPTION_KINDS
from .features import Feature, Features, innermost, wording_of
from .forest import Forest, Nodes
from .judging import Verdict, missing_loss, wrong_loss
from .names import words_of
from .search import best_path
from .spots import Finder

_ONWARD = frozenset(("next", "older", "more", "forward", "right"))
_HERE = frozenset(("active", "current", "selected"))


def learn_next_link(examples: Sequence[Example]) -> NextLink | None:
    examples = [example for example in examples if example.next_page]
    if not examples:
        return None
    features = Features(Finder(Forest.of_pages([example.page for example in examples])))
    forest = features.forest
    targets = {page: _labelled_links(features.finder, example, page) for page, example in enumerate(examples)}
    first_link = absolute(forest.base_urls[0], forest.elements[targets[0][0]].get("href", ""))
    counts_down = page_step(examples[0].page.url, first_link) < 0
    rules: list[Rule] = []
    while targets and len(rules) < 3:
        judge = _NextJudge(forest, targets)
        tags = dict.fromkeys(forest.tags[node] for nodes in targets.values() for node in nodes)
        found = best_path(features, judge, tags)
        if not found or not (done := set(forest.scope_of[found.nodes[judge.good[found.nodes]]].tolist())):
            break
        rules.append(Rule(found.path, Reading("@href", type="link")))
        targets = {page: nodes for page, nodes in targets.items() if page not in done}
    return NextLink(Field("next_page", tuple(rules)), counts_down) if rules else None


def _labelled_links(finder: Finder, example: Example, page: int) -> list[int]:
    """Every link to the address that the label gives, or that the link with its text leads to."""
    forest = finder.forest
    label, place = example.next_page or "", f'{example.origin}, "next_page"'
    links = {
        n: link_key(forest.base_urls[page], href)
        for n in forest.ranges[page]
        if (href := forest.elements[n].get("href"))
    }
    address = link_key(forest.base_urls[page], label)
    if address not in links.values():
        spots = sorted(finder.find(label, page).spots, key=lambda spot: spot.doubt)
        if not spots:
            raise not_found_error(example.page, label, place)
        named = (links[n] for spot in spots for n in (spot.node, *forest.ancestors(spot.node)) if n in links)
        address = next(named, "")
    if not address:
        raise LabelError(
            f'{place}: "{label}" is not a link. Give the address or the text of a link with an href.'
        )
    return [node for node, key in links.items() if key == address]


class _NextJudge:
    is_known_by_contents = True
    wants_several = False

    def __init__(self, forest: Forest, targets: dict[int, list[int]]) -> None:
        self.forest = forest
        self.good = forest.mask_of([node for nodes in targets.values() for node in nodes])
        links = [
            node for page in targets for node in forest.ranges[page] if forest.elements[node].get("href")
        ]
        self.bad = forest.mask_of(links) & ~self.good
        self._pages = len(targets)

    def verdict(self, nodes: Nodes) -> Verdict:
        reached = len(set(self.forest.scope_of[nodes[self.good[nodes]]].tolist()))
        floor, wrong = (
            missing_loss(self._pages - reached, self._pages),
            int(np.count_nonzero(self.bad[nodes])),
        )
        return Verdict(floor + wrong_loss(wrong, 10 * self._pages), floor, 0.8 * math.log2(1 + wrong))

    def price(self, feature: Feature, on_target: bool) -> Sequence[Feature]:
        test = innermost(feature.test)
        said = wording_of(test)
        words = set(words_of(said)) | set(words_of(test.name))
        if test.kind in (*CAPTION_KINDS, "equals", "contains") and any(
            character.isdigit() for character in said
        ):
            return ()  # The page's own number.
        if words & _ONWARD and (on_target or "right" not in words) and test.name != "href":
            return (
                Feature(feature.test, 0.1 + 0.1 * (test.kind == "text" or test is not feature.test), 0.0),
            )
        if words & _HERE and not on_target:
            return (Feature(feature.test, 0.8, 0.3),)
        if test.kind == "text" and on_target:
            return (Feature(feature.test, 0.4, 0.2),)
        # Later pages gain a link back and lose the one onward: position and wrappers then point at others.
        extra = 3.0 if test.kind == "position" else 1.5 if test.name == "href" else 0.0
        return (Feature(feature.test, feature.cost + extra, feature.vagueness + 0.5),)
