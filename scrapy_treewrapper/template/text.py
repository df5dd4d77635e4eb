"""All text of a forest as one folded string, so that a label or a caption is found with one search."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate

from ..values.texts import breaks_word, folded


class ForestText:
    """A piece is one text node. Its tick is the last element that starts before it."""

    def __init__(self) -> None:
        self.raw: list[str] = []
        self.pieces: list[str] = []
        self.owners: list[int] = []
        self.ticks: list[int] = []
        self.offsets = [0]
        #: Where each node's text starts and stops in `text`.
        self.starts: list[int] = []
        self.stops: list[int] = []
        self.text = ""
        self._gaps: dict[int, set[int]] = {}

    def add(self, text: str, owner: int) -> None:
        if piece := folded(text):
            self.raw.append(text)
            self.pieces.append(piece)
            self.owners.append(owner)
            self.ticks.append(len(self.starts) - 1)
            self.offsets.append(self.offsets[-1] + len(piece))

    def finish(self) -> None:
        self.text = "".join(self.pieces)

    def of(self, node: int) -> str:
        return self.text[self.starts[node] : self.stops[node]]

    def length(self, node: int) -> int:
        return self.stops[node] - self.starts[node]

    def span_of(self, nodes: range) -> tuple[int, int]:
        """Where the text of a scope starts and stops."""
        start, stop = (
            self.starts[n] if n < len(self.starts) else len(self.text) for n in (nodes.start, nodes.stop)
        )
        return start, stop

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.offsets, offset) - 1

    def pieces_between(self, start: int, stop: int) -> range:
        return range(bisect_left(self.offsets, start), bisect_left(self.offsets, stop))

    def pieces_in(self, node: int) -> range:
        return self.pieces_between(self.starts[node], self.stops[node])

    def is_word_edge(self, offset: int) -> bool:
        piece = self.piece_at(offset)
        if offset == self.offsets[piece] or breaks_word(self.text[offset - 1], self.text[offset]):
            return True
        if piece not in self._gaps:
            self._gaps[piece] = set(accumulate(len(folded(word)) for word in self.raw[piece].split()))
        return offset - self.offsets[piece] in self._gaps[piece]
