"""The delimiters that all of a field's values have, those likeliest to hold on other pages first."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...privacy.masking import redacted
from .lr_source import PageSource, Span

Spot = tuple[PageSource, Span]

_LONGEST_LEFT, _LONGEST_RIGHT = 200, 80
_LONGEST_TAG = 10_000
#: A left delimiter of this length seldom turns up by chance, and a longer one only adds ways to break.
_TELLING_LENGTH = 10
_MOST_EDGES = 10
_SPOTS_READ = 2

_TOKEN = re.compile(r"</?\w+>?|&#?\w+;|\w+|[^\S\n]+|.", re.DOTALL)
_EDGE = re.compile(r"<[^<>]*>|&#?\w+;|\n|[^\S\n]+")


def left_delimiters(spots: Sequence[Spot]) -> list[str]:
    ranks: dict[str, tuple[int, int, int]] = {}
    for source, span in spots[:_SPOTS_READ]:
        text, first, plain = source.text, source.window(span).start, source.undecorated(span).start
        ends = [first, *(found.end() for found in _EDGE.finditer(text, first, span.start))]
        for nearness, end in enumerate(_nearest_first(ends, plain)):
            reach = max(0, end - 2 * _LONGEST_LEFT)
            # What is private depends on how its attribute begins, so that is read too.
            public = redacted(text[max(0, reach - _LONGEST_TAG, text.rfind("<", 0, reach)) : end])
            for token in _TOKEN.finditer(text, max(0, end - _LONGEST_LEFT), end):
                if public.endswith(left := text[token.start() : end]):
                    ranks.setdefault(left, (_left_doubt(left), nearness, len(left)))
    return [left for left in sorted(ranks, key=ranks.__getitem__) if all(_ends_at(left, *s) for s in spots)]


def right_delimiters(spots: Sequence[Spot]) -> list[str]:
    ranks: dict[str, tuple[bool, int, int]] = {}
    for source, span in spots[:_SPOTS_READ]:
        text, last, plain = source.text, source.window(span).end, source.undecorated(span).end
        starts = [span.end, *(found.end() for found in _EDGE.finditer(text, span.end, last))]
        if not text.startswith("<", plain):  # Outside markup, a tab or a line's end is what closes a value.
            plain = span.end + len(text[span.end : plain].rstrip())
        for nearness, start in enumerate(_nearest_first(starts, plain)):
            public = redacted(text[start : start + 2 * _LONGEST_RIGHT])
            for token in _TOKEN.finditer(text, start, start + _LONGEST_RIGHT):
                if public.startswith(right := text[start : token.end()]):
                    ranks.setdefault(right, (not right.strip(" "), nearness, len(right)))
    return sorted(ranks, key=ranks.__getitem__)


def _nearest_first(edges: list[int], best: int) -> list[int]:
    return sorted({*edges, best}, key=lambda edge: (abs(edge - best), edge))[:_MOST_EDGES]


def _left_doubt(left: str) -> int:
    """Best is a whole tag or caption. Numbers and text between tags may belong to a record."""
    is_cut = left.count(">") > left.count("<") or left[0] in "=>/ "
    has_numbers = bool(re.search(r"\d", re.sub(r"</?\w+", "", left)))
    has_text = bool(re.search(r"(?:^|>)[^<>]*\w[^<>]*<", left))
    return 3 * has_numbers + 3 * has_text + 2 * (len(left.strip()) < _TELLING_LENGTH) + is_cut


def _ends_at(left: str, source: PageSource, span: Span) -> bool:
    return source.text.find(left, max(0, source.window(span).start - len(left)), span.start) >= 0
