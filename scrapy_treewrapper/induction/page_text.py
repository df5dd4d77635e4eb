"""All text of a forest as one folded string, so that a label is found with one search."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate

from lxml import etree

from ..documents.text import UNSEEN
from ..values.texts import breaks_word, folded
from .forest import Forest


class PageText:
    """A piece is one text node. Its tick is the last element that starts before it."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.raw: list[str] = []
        self.pieces: list[str] = []
        self.owners: list[int] = []
        self.ticks: list[int] = []
        self.offsets = [0]
        #: Where each node's text starts and stops in `text`.
        self.starts: list[int] = []
        self.stops = [0] * len(forest.elements)
        for root in forest.roots:
            self._read(root)
        self.text = "".join(self.pieces)
        self._gaps: dict[int, set[int]] = {}

    def of(self, node: int) -> str:
        return self.text[self.starts[node] : self.stops[node]]

    def length(self, node: int) -> int:
        return self.stops[node] - self.starts[node]

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.offsets, offset) - 1

    def pieces_between(self, start: int, stop: int) -> range:
        return range(bisect_left(self.offsets, start), bisect_left(self.offsets, stop))

    def is_word_edge(self, offset: int) -> bool:
        piece = self.piece_at(offset)
        if offset == self.offsets[piece] or breaks_word(self.text[offset - 1], self.text[offset]):
            return True
        if piece not in self._gaps:
            self._gaps[piece] = set(accumulate(len(folded(word)) for word in self.raw[piece].split()))
        return offset - self.offsets[piece] in self._gaps[piece]

    def _read(self, root: int) -> None:
        open_nodes: list[int] = []
        for event, element in etree.iterwalk(self.forest.elements[root], ("start", "end", "comment", "pi")):
            if event == "start":
                open_nodes.append(len(self.starts))
                self.starts.append(self.offsets[-1])
                text = None if element.tag in UNSEEN else element.text
            else:
                if event == "end":
                    self.stops[open_nodes.pop()] = self.offsets[-1]
                text = element.tail if open_nodes else None
            if text and not text.isspace() and (piece := folded(text)):
                self.raw.append(text)
                self.pieces.append(piece)
                self.owners.append(open_nodes[-1])
                self.ticks.append(len(self.starts) - 1)
                self.offsets.append(self.offsets[-1] + len(piece))
