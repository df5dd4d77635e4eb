"""Which of the pages' lists is the one that they are about. Each page may also be about a single thing."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice, pairwise
from statistics import median
from urllib.parse import parse_qsl, urlsplit

from ... import judgement
from ...documents.names import words_of
from ...documents.text import HEADINGS
from ...health.intruders import intruder_marks
from ...judgement import Features, banded
from ...judgement.sampling import mean, spread
from ...paging.json_facts import JsonFacts
from ...paging.pager import Pager
from ...template.builds import are_twins, built_like
from ...template.forest import NONE
from ...template.repeats import OwnText, Repeat, repeats_in
from ...values.currencies import SIGNS
from ...values.links import absolute
from ...values.texts import folded
from ...wrappers.model import ELEMENT
from ...wrappers.paths import JSON
from ..study import Study
from .vocabulary import THINGS

_SAMPLE = 12
_SHORTLIST = 20
_LISTS = frozenset("ItemList CollectionPage SearchResultsPage OfferCatalog".split())
_QUERIES = frozenset("q query s k search keyword keywords term wd text page p".split())
_OF_RECORDS = frozenset("result results product products listing listings job jobs hit hits serp".split())
_OF_ENTRIES = frozenset("item items post posts card cards article entry teaser story event tile".split())
_OF_OTHERS = frozenset(
    "comment comments review reviews ingredient ingredients instruction instructions step steps faq "
    "accordion tab tabs spec specs widget seo help slide slider swiper slick option options "
    "category categories".split()
)
_PRICE = re.compile(rf"[{SIGNS}]\d|\d(?:[{SIGNS}]|eur|usd|kr|zł|руб)")


class RankedLists:
    """The lists that some pages have, the likeliest to be their main one first."""

    def __init__(self, study: Study) -> None:
        self.study, self._forest = study, study.forest
        self._own = OwnText(study.forest)
        self._all = repeats_in(study.forest, self._own, study.boilerplate)
        self._found = self._all[:_SHORTLIST]
        described = {id(repeat): self._of_list(repeat) for repeat in self._found}
        self.repeats = sorted(self._found, key=lambda r: -judgement.score(judgement.LIST, described[id(r)]))
        #: For each list, and last for the case that the pages have no main one.
        self.features = [*(described[id(repeat)] for repeat in self.repeats), self._of_no_list()]
        *self.chances, self.chance_of_none = judgement.chances(judgement.LIST, self.features)

    def with_minor_ones(self) -> list[tuple[Repeat, float]]:
        """Every list with its chance, the likeliest first."""
        minor = ((repeat, 0.0) for repeat in self._all[_SHORTLIST:])
        return [*zip(self.repeats, self.chances, strict=True), *minor]

    def chance_of(self, records: Sequence[int]) -> float:
        """That these elements are the main list, or most of it."""
        starts = [self._forest.text.starts[node] for node in spread(records, 5)]
        return sum(
            chance
            for repeat, chance in zip(self.repeats, self.chances, strict=True)
            if 0.6 < len(records) / len(repeat.nodes) < 3
            and any(start <= one < stop for one in starts for start, stop in repeat.spans)
        ) / max(sum(self.chances), 1e-9)

    @property
    def is_an_answer_with_a_list(self) -> bool:
        """JSON lacks the signs that tell a list's page, but says that it is paged, or holds little else."""
        page = self._forest.regions[0][0]
        if not (page.is_json and self.repeats):
            return False
        listed = sum(stop - start for start, stop in self.repeats[0].spans)
        return JsonFacts(page).has_more() is not None or listed >= 0.8 * len(self._forest.text.text)

    def _of_list(self, repeat: Repeat) -> Features:
        features = self._of_size(repeat) | self._of_contents(repeat) | self._of_place(repeat)
        return self._in_setting(features)

    def _in_setting(self, features: Features) -> Features:
        """Several pages show what is template, so there the same signs say more."""
        if len(self._forest.ranges) > 1:
            return judgement.in_setting(features, "pages")
        return {name: float(value) for name, value in features.items() if value}

    def _of_size(self, repeat: Repeat) -> Features:
        text, pages = self._forest.text, len(self._forest.ranges)
        lengths = [stop - start for start, stop in repeat.spans]
        own = sum(self._own.between(*span) for span in repeat.spans)
        pieces = median(len(text.pieces_between(*span)) for span in spread(repeat.spans, _SAMPLE))
        return {
            "weight beside the best": max(math.log(repeat.weight / self._found[0].weight), -4),
            "share of the text": own / max(self._own.between(0, len(text.text)), 1),
            "own text": min(own / max(sum(lengths), 1), 1),
            "evenness": min(median(lengths) / max(mean(lengths), 1), 1),
            "on some pages only": len(set(map(self._forest.scope_of, repeat.nodes))) < pages,
            **banded("records", len(lengths) / pages, 3, 5, 8, 20, 120),
            **banded("length", median(lengths), 20, 45, 100, 500, 1500),
            **banded("pieces", pieces, 2, 3, 6, 40),
        }

    def _of_contents(self, repeat: Repeat) -> Features:
        forest, text = self._forest, self._forest.text
        spans, nodes = spread(repeat.spans, _SAMPLE), spread(repeat.nodes, _SAMPLE)
        starts = text.starts

        def inside(tag: str, span: tuple[int, int]) -> list[int]:
            found = forest.with_tag(tag)
            first, last = (bisect_left(found, offset, key=starts.__getitem__) for offset in span)
            return list(found[first : min(last, first + 50)])

        def share(has: Callable[[tuple[int, int]], object]) -> float:
            return mean(bool(has(span)) for span in spans)

        links = [inside("a", span) for span in spans]
        addresses = {forest.elements[ones[0]].get("href") for ones in links if ones}
        linked_text = sum(text.length(link) for ones in links for link in ones)
        is_all_linked = linked_text > 0.9 * sum(stop - start for start, stop in spans)
        is_bare = (
            mean(len(text.pieces_between(*span)) <= 2 and span[1] - span[0] < 30 for span in spans) > 0.7
        )
        is_json = forest.tags[nodes[0]] == JSON
        # Neighbours, since every second member may be of another kind.
        pairs = spread(list(pairwise(repeat.nodes)), _SAMPLE)
        likenesses = [min(built_like(forest, a, b), built_like(forest, b, a)) for a, b in pairs]
        return {
            "alike": repeat.kind == ELEMENT and mean(likenesses),
            "least alike": repeat.kind == ELEMENT and min(likenesses),
            "a run of like ones": repeat.kind != ELEMENT and mean(map(self._is_like_the_next, nodes)),
            "linked": is_json or mean(map(bool, links)),
            "own links": is_json or len(addresses) / len(spans),
            "links to pages like this one": mean(
                bool(ones) and self._leads_to_its_like(ones[0]) for ones in links
            ),
            "only links": is_all_linked,
            "bare links": is_all_linked and is_bare,
            "options": is_bare and share(lambda span: inside("input", span) or inside("label", span)),
            "a long link": mean(any(text.length(link) > 20 for link in ones) for ones in links),
            **banded("links", median(map(len, links)), 2, 8),
            "pictures": share(lambda span: inside("img", span)),
            "one heading": share(lambda span: sum(len(inside(tag, span)) for tag in HEADINGS) == 1),
            "several headings": share(lambda span: sum(len(inside(tag, span)) for tag in HEADINGS) > 2),
            "holds the page's heading": 0 < share(lambda span: inside("h1", span)) < 0.6,
            "controls": share(lambda span: inside("input", span) or inside("select", span)),
            "prices": share(lambda span: _PRICE.search(text.text, *span)),
            "the query": share(lambda span: any(word in text.text[slice(*span)] for word in self._searched)),
            "opens with the template's words": mean(
                text.length(n) > 0 and not self._own.between(starts[n], starts[n] + 1) for n in nodes
            ),
            "adverts": mean(bool(intruder_marks(forest.elements[node])) for node in nodes),
        }

    def _leads_to_its_like(self, link: int) -> bool:
        """As the related products of a product do."""
        page = self._forest.page_of(link)
        address = absolute(page.base_url, self._forest.elements[link].get("href", ""))
        return bool(page.url) and _outline_of(address) == _outline_of(page.url)

    def _is_like_the_next(self, node: int) -> bool:
        following = self._forest.following(node)
        return following != NONE and are_twins(self._forest, node, following)

    def _of_place(self, repeat: Repeat) -> Features:
        forest, first = self._forest, repeat.nodes[0]
        line = [first, *forest.ancestors(first)]
        names = (forest.elements[node].get(key, "") for node in line[:3] for key in ("class", "id"))
        words, scope = set(words_of(" ".join(names))), forest.scope_of(first)
        headings = (n for n in forest.with_tag("h1") if n in forest.ranges[scope] and forest.text.length(n))
        heading = next(headings, None)
        lead = (
            0 if heading is None else self._own.between(forest.text.stops[heading], forest.text.starts[first])
        )
        start, stop = forest.text.span_of(forest.ranges[scope])
        before = self._own.between(start, forest.text.starts[first])
        others = [other for other in self._found if other is not repeat]
        return {
            f"each {repeat.kind}": 1,
            f"tag {forest.tags[first]}": 1,
            "in the frame": 1 - self.study.boilerplate.weight_of(first),
            "in a menu": any(forest.tags[node] in ("nav", "footer") for node in line),
            "in main": any(forest.tags[node] == "main" for node in line),
            "in an article": any(forest.tags[node] == "article" for node in line[1:]),
            "in a paragraph": any(forest.tags[node] == "p" for node in line[1:2]),
            "named as records": bool(words & _OF_RECORDS),
            "named as entries": bool(words & _OF_ENTRIES),
            "named otherwise": bool(words & _OF_OTHERS),
            "before the heading": heading is not None and first < heading,
            "own text before": before / max(self._own.between(start, stop), 1),
            **banded("own text before", before, 100, 400),
            "a price before it": any(
                self._own.between(*found.span())
                for found in islice(_PRICE.finditer(forest.text.text, start, forest.text.starts[first]), 20)
            ),
            **banded("lead", lead, 250, 1000),
            "holds a longer list": max((_share_within(other, repeat, 1.5) for other in others), default=0),
            "in a shorter list": max((_share_within(repeat, other, 1.5) for other in others), default=0),
            "part of a list": max((_share_within(repeat, other, 0.7) for other in others), default=0),
        }

    @cached_property
    def _searched(self) -> set[str]:
        queries = (parse_qsl(urlsplit(page.url).query) for page, _ in self._forest.regions)
        values = (value for query in queries for key, value in query if key in _QUERIES)
        return {word for value in values for word in value.lower().split() if len(word) > 2}

    def _of_no_list(self) -> Features:
        forest = self._forest
        pages = [page for page, _ in forest.regions]
        by_rank = ({forest.text.of(node) for node in forest.with_tag(tag)} - {""} for tag in HEADINGS[:3])
        ranked = [one for one in by_rank if one]
        headings = ranked[0] if ranked else set()
        onward = {way.address for page in pages[:3] if (way := Pager(page).onward) and way.address}
        texts = [page.root.findtext(".//title") or "" for page in pages]
        titles, whole = [set(words_of(text)) for text in texts], list(map(folded, texts))
        features: Features = {
            "none": 1,
            "none, a declared thing": self.declares_a_thing,
            "none, a declared list": bool(self._types & _LISTS),
            "none, a search": any(
                "search" in page.url or _QUERIES & dict(parse_qsl(urlsplit(page.url).query)).keys()
                for page in pages
            ),
            "none, a next page": bool(onward),
            "none, one follows the other": any(page.url in onward for page in pages[1:]),
            "none, a heading of its own": len(pages) <= len(headings) <= 2 * len(pages),
            "none, other titles": 1 - len(set.intersection(*titles)) / max(*map(len, titles), 1),
            "none, a heading in the title": any(
                len(one) > 8 and one in title for one in headings for title in whole
            ),
            "none, a long heading": any(len(heading) > 25 for heading in headings),
        }
        return self._in_setting(features)

    @cached_property
    def _types(self) -> set[str]:
        """Those of schema.org that the pages give themselves, and not only their parts."""
        forest = self._forest
        typed = (n for root in forest.openings for n in range(root, forest.ends[root]))
        return {
            kind
            for node in typed
            if (kind := forest.elements[node].get("type"))
            and not any(
                forest.elements[outer].get("type")
                for outer in forest.ancestors(node, 2)
                if forest.tags[outer] == JSON
            )
        }

    @cached_property
    def declares_a_thing(self) -> bool:
        metas = (self._forest.elements[node] for node in self._forest.with_tag("meta"))
        kinds = {meta.get("content") for meta in metas if meta.get("property") == "og:type"}
        return bool(self._types & THINGS or kinds - {"website", "blog", "object", None})


def _outline_of(address: str) -> tuple[object, ...]:
    path, _, query = address.partition("#")[0].partition("?")
    *folders, last = path.rstrip("/").split("/")
    has_number = bool(re.search(r"\d{3}", f"{folders[3:]}{last}"))
    return (
        folders[2:3],
        len(folders),
        last.rpartition(".")[2] if "." in last else "",
        has_number,
        query.partition("=")[0],
    )


def _share_within(inner: Repeat, outer: Repeat, times: float) -> float:
    """The inner list's weight beside the outer one's, if it has `times` as many records and lies in it."""
    if len(inner.spans) < times * len(outer.spans):
        return 0.0
    sample = spread(inner.spans, 3)
    is_within = all(any(a <= start and stop <= b for a, b in outer.spans) for start, stop in sample)
    return min(inner.weight / outer.weight, 1.5) if is_within else 0.0
