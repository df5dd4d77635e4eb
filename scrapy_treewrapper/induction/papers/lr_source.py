"""Finds labels in a page's source, where tags, entities and escapes may stand between their letters."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...documents.page import Page
from ...documents.text import HIGHLIGHTS
from ...examples.example import Label
from ...values.figures import NUMBER
from ...values.numbers import to_number
from ...values.texts import link_key
from ...wrappers.lr import DECODERS, SCRIPT_ESCAPE, TAG, padded_source

_MOST_PLACES = 2_000
_MOST_TRIED = 50_000
_MARGIN = 300

_ENTITY = r"&#?\w{1,32};"
#: For each way of writing a value: what in it is not literal text, and the decoder for that.
_WAYS = (
    (rf"{TAG}|{_ENTITY}", "html"),
    (_ENTITY, "html"),  # Inside a tag.
    (SCRIPT_ESCAPE, "script"),
    (r"(?!)", "plain"),
)
# Each character stays one character, so that offsets hold.
_LOOK_ALIKES = str.maketrans("‘’‚‛“”„‟İς", "''''\"\"\"\"iσ")
_ADDRESS = re.compile(r"""(?:href|src)\s*=\s*["']?([^"'\s<>]+)|["'](\\?/[^"'\s<>]*)["']""", re.IGNORECASE)
_ADDRESS_START = re.compile(r"""(?:href|src)\s*=\s*["']?\Z""", re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
_HIGHLIGHT = "|".join(sorted(HIGHLIGHTS))
_BLANK = r"\s|&nbsp;|&#160;"
_NO_TEXT = re.compile(rf"(?:{_BLANK}|<[^<>]*>)*")
_DECORATION = re.compile(rf"(?:{_BLANK}|</?(?:{_HIGHLIGHT})\b[^<>]*>)*", re.IGNORECASE)
_PIECE = re.compile(r"<[^<>]*>|&nbsp;|&#160;|.", re.DOTALL)


class Span(NamedTuple):
    start: int
    end: int


class PageSource:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = padded_source(page)
        self._found: dict[Label, list[Span]] = {}
        self._views = [_View(self.text, pattern, decoder) for pattern, decoder in _WAYS]
        self._widened: dict[tuple[Span, bool], Span] = {}

    def find(self, label: Label) -> list[Span]:
        """The places of `label` in page order; those that cut through a word only if there are no others."""
        if label not in self._found:
            spans = {span for view in self._views for span in view.find(str(label))}
            if not isinstance(label, str):
                spans = {span for span in spans if self._is_whole_number(span)} | set(self._numbers(label))
            elif "://" in label:
                spans.update(self._addresses.get(link_key(self.page.base_url, label), ()))
            whole = [span for span in spans if not any(map(self._is_in_word, span))]
            likeliest = sorted(whole or spans, key=lambda span: (not self._stands_alone(span), span))
            self._found[label] = sorted(likeliest[:_MOST_PLACES])
        return self._found[label]

    def undecorated(self, span: Span) -> Span:
        """`span` with the spaces and highlighting tags around it, which differ from record to record."""
        return self._widen(span, False)

    def window(self, span: Span) -> Span:
        """`span` with all around it that holds no text. A delimiter may end or begin anywhere in that."""
        return self._widen(span, True)

    def is_address(self, span: Span) -> bool:
        before = self.text[max(0, span.start - 20) : span.start]
        is_path = before[-1] in "\"'" and self.text.startswith(("/", "\\/", "http:", "https:"), span.start)
        is_path = is_path and not any(map(str.isspace, self.text[span.start : span.end]))
        return is_path or bool(_ADDRESS_START.search(before))

    def likely_writing(self, span: Span) -> str:
        """The decoder to expect here. An example without any escapes would fit them all."""
        script = bisect_right(self._scripts, (span.start, 0)) - 1
        if (script >= 0 and span.end <= self._scripts[script][1]) or self._is_json:
            return "script"
        return "html" if self._has_markup else "plain"

    def _widen(self, span: Span, over_all_tags: bool) -> Span:
        if (span, over_all_tags) not in self._widened:
            filler, start = _NO_TEXT if over_all_tags else _DECORATION, span.start
            for piece in reversed(_PIECE.findall(self.text, max(0, start - _MARGIN), start)):
                if not filler.fullmatch(piece):
                    break
                start -= len(piece)
            after = filler.match(self.text, span.end, span.end + _MARGIN)
            self._widened[span, over_all_tags] = Span(start, after.end() if after else span.end)
        return self._widened[span, over_all_tags]

    def _stands_alone(self, span: Span) -> bool:
        return self.text[span.start - 1] in ">\"'\n" or self.text[span.end] in "<\"'\n"

    def _is_in_word(self, at: int) -> bool:
        return self.text[at - 1 : at + 1].isalnum()

    def _is_whole_number(self, span: Span) -> bool:
        return not re.search(r"\d\.?\Z", self.text[max(0, span.start - 2) : span.start]) and not re.match(
            r"\.?\d", self.text[span.end : span.end + 2]
        )

    def _numbers(self, label: float) -> Iterator[Span]:
        for span in self._numbers_by_digits.get(_significant_digits(str(label)), ())[:_MOST_PLACES]:
            if any(to_number(self.text[span.start : span.end], mark) == label for mark in ".,"):
                yield span

    @cached_property
    def _numbers_by_digits(self) -> dict[str, list[Span]]:
        numbers = defaultdict(list)
        for found in re.finditer(NUMBER, self.text.replace("\xa0", " ").replace("\u202f", " ")):
            numbers[_significant_digits(found[0])].append(Span(*found.span()))
        return numbers

    @cached_property
    def _addresses(self) -> dict[str, list[Span]]:
        addresses = defaultdict(list)
        for found in _ADDRESS.finditer(self.text):
            group, decoder = (1, "html") if found[1] else (2, "script")
            addresses[link_key(self.page.base_url, DECODERS[decoder](found[group]))].append(
                Span(*found.span(group))
            )
        return addresses

    @cached_property
    def _scripts(self) -> list[tuple[int, int]]:
        return [found.span() for found in _SCRIPT.finditer(self.text)]

    @cached_property
    def _is_json(self) -> bool:
        return bool(re.match(r'\s*[\[{][\s\[{]*"', self.text))

    @cached_property
    def _has_markup(self) -> bool:
        return bool(re.search(r"</[a-z]+>|<(?:br|p|li|hr)\b[^<>@]*>", self.text, re.IGNORECASE))


class _View:
    """The source decoded in one way, folded and without white space, with a map back to the source."""

    def __init__(self, source: str, pattern: str, decoder: str) -> None:
        pieces = []
        self._offsets, self._starts = array("q"), array("q")
        #: Where each decoded piece ends in the source; 0 for a literal one, which maps letter by letter.
        self._ends = array("q")
        length = at = 0
        for found in re.finditer(rf"\s+|{pattern}|\Z", source, re.DOTALL):
            is_text = not found[0].isspace() and not found[0].startswith("<")
            decoded = "".join(DECODERS[decoder](found[0]).split()) if is_text else ""
            for piece, start, end in ((source[at : found.start()], at, 0), (decoded, *found.span())):
                if piece:
                    pieces.append(piece)
                    self._offsets.append(length)
                    self._starts.append(start)
                    self._ends.append(end)
                    length += len(piece)
            at = found.end()
        self._text = _folded("".join(pieces))

    def find(self, label: str) -> Iterator[Span]:
        wanted, at = _folded("".join(label.split())), -1
        for _ in range(_MOST_TRIED):
            if (at := self._text.find(wanted, at + 1)) < 0:
                return
            yield Span(self._in_source(at).start, self._in_source(at + len(wanted) - 1).end)

    def _in_source(self, offset: int) -> Span:
        piece = bisect_right(self._offsets, offset) - 1
        if self._ends[piece]:
            return Span(self._starts[piece], self._ends[piece])
        start = self._starts[piece] + offset - self._offsets[piece]
        return Span(start, start + 1)


def _folded(text: str) -> str:
    return text.translate(_LOOK_ALIKES).lower().replace("ς", "σ")


def _significant_digits(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")
