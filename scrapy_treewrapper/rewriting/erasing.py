"""Erasing rules (section 2.1 of the paper): tags are renamed or deleted, alike everywhere."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from lxml.html import defs

from .terms import TEXT, Attributes, Recursion, Term, recurse, text_node

ANY_TAG = "*"
#: HTML elements that keep the words on their two sides apart.
WORD_BREAKS = frozenset(defs.block_tags - {"del", "ins"}) | {
    *("br", "article", "aside", "figcaption", "figure", "footer", "header", "main", "nav", "section"),
}
_BREAK = text_node(" ")


@dataclass(frozen=True)
class ErasingRules:
    """`rename` and `unwrap` are the paper's two operations. The others are what markup needs besides."""

    rename: Mapping[str, str] = field(default_factory=dict)
    #: Deleted, with their children put in their place.
    unwrap: frozenset[str] = frozenset()
    #: Unwrapped too, but leaving a space where two words would join.
    unwrap_with_space: frozenset[str] = frozenset()
    #: Deleted with all that they hold.
    remove: frozenset[str] = frozenset()
    #: For a tag or ANY_TAG, the new name of each attribute; None drops it.
    attributes: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)

    def apply(self, tree: Term) -> Term:
        """Apply all rules at once to everything under the root, which itself stays."""
        children: list[Term] = []
        recurse(self._add_children(tree, children))
        return Term(tree.label, self._spaced(children))

    def _add_children(self, parent: Term, output: list[Term]) -> Recursion[None]:
        for node in parent.children:
            tag = node.label
            if tag == TEXT:
                output.append(node)
            elif tag in self.unwrap:
                yield self._add_children(node, output)
            elif tag in self.unwrap_with_space:
                output.append(_BREAK)
                yield self._add_children(node, output)
                output.append(_BREAK)
            elif tag not in self.remove:
                children: list[Term] = []
                yield self._add_children(node, children)
                label = self.rename.get(tag, tag)
                output.append(Term(label, self._spaced(children), self._attributes_of(node), node.text))

    def _attributes_of(self, node: Term) -> Attributes:
        if not (self.attributes and node.attributes):
            return node.attributes
        own, common = self.attributes.get(node.label, {}), self.attributes.get(ANY_TAG, {})
        kept: dict[str, str] = {}
        for name, value in node.attributes:
            new_name = own.get(name, common.get(name, name))
            # A renamed attribute replaces one that already had its new name.
            if new_name is not None and (new_name != name or name not in kept):
                kept[new_name] = value
        return tuple(kept.items())

    def _spaced(self, nodes: list[Term]) -> list[Term]:
        """`nodes` with only those breaks that keep two words apart."""
        if not self.unwrap_with_space:
            return nodes
        spaced: list[Term] = []
        after_break = False
        for node in nodes:
            if node is not _BREAK:
                if after_break and spaced and _touches(spaced[-1], -1) and _touches(node, 0):
                    spaced.append(_BREAK)
                spaced.append(node)
            after_break = node is _BREAK
        return spaced


def _touches(node: Term, end: int) -> bool:
    """Whether a word at this end of `node` would run on into its neighbour."""
    return not node.text[end].isspace() if node.label == TEXT else node.label not in WORD_BREAKS
