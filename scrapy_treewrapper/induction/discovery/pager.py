"""Finds the link to the next page with no label."""

from __future__ import annotations

import re

from ...documents.text import seen_text
from ...health.intruders import words_of
from ...values.links import absolute
from ...wrappers.next_link import NextLink, page_step
from ...wrappers.paths import JSON
from ..describing.next_link import link_through
from ..study import Study

_ONWARD = re.compile(
    r"\W*(next( page| results| \d+( \w+)?)?|older( \w+)?|more( results)?|load more|show more"
    r"|weiter|nächste( seite)?|vor(wärts)?|(page )?suivante?|siguiente|próxim[ao]|successiv[ao]|avanti"
    r"|volgende|następna|nästa|далее|следующая|вперёд"
    r"|下一[页頁]|次へ|次のページ|다음)\W*|[>›»→]+",
    re.IGNORECASE,
)
# How sure each sign is.
_DECLARED, _WORDED, _NAMED, _NUMBERED = 4, 3, 2, 1


def find_next_link(study: Study) -> NextLink | None:
    targets: dict[int, list[int]] = {}
    forest = study.forest
    for tag in ("a", "link", JSON):
        for node in forest.with_tag(tag):
            if sureness := _sureness(study, node):
                targets.setdefault(forest.scope_of(node), []).append(sureness * len(forest.elements) + node)
    best = max((key // len(forest.elements) for keys in targets.values() for key in keys), default=0)
    chosen = {
        scope: _to_one_address(study, nodes)
        for scope, keys in targets.items()
        if (nodes := [key % len(forest.elements) for key in keys if key // len(forest.elements) == best])
    }
    return link_through(study, chosen) if chosen else None


def _address(study: Study, node: int) -> str:
    element = study.forest.elements[node]
    return ((element.text if element.tag == JSON else element.get("href")) or "").strip()


def _to_one_address(study: Study, nodes: list[int]) -> list[int]:
    """A pager above the list and one below it lead to the same page. Of others, the last is the list's."""
    last = _address(study, nodes[-1])
    return [node for node in nodes if _address(study, node) == last]


def _sureness(study: Study, node: int) -> int:
    forest, element, address = study.forest, study.forest.elements[node], _address(study, node)
    if not address or address.lower().startswith(("#", "javascript:")):
        return 0
    if element.tag == JSON:
        return _NAMED * (
            "next" in words_of(element.get("class", "")) and address.startswith(("http", "/", "?"))
        )
    if "next" in element.get("rel", "").split():
        return _DECLARED
    if element.tag != "a" or forest.text.length(node) > 30:
        return 0
    wordings = (seen_text(element), element.get("aria-label", ""), element.get("title", ""))
    is_vague = wordings[0].lower().endswith("more") or not any(map(str.isalpha, "".join(wordings)))
    if any(map(_ONWARD.fullmatch, wordings)) and (not is_vague or any(map(str.isdigit, address))):
        return _NAMED if is_vague else _WORDED
    parent = forest.elements[max(forest.parents[node], 0)]
    if "next" in words_of(f"{element.get('class', '')} {element.get('id', '')} {parent.get('class', '')}"):
        return _NAMED
    page = forest.page_of(node)
    step = page_step(page.url, absolute(page.base_url, address)) if wordings[0].isdigit() else -1
    return _NUMBERED * (
        step == 1
        or (
            step == 0
            and wordings[0] == "2"
            and address != page.url
            and not re.search(r"(page|p)[=/]\d", page.url)
        )
    )
