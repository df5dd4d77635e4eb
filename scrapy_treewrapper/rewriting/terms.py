"""Ordered labelled trees: the paper's terms, parsed markup, and the patterns of rules."""

from __future__ import annotations

import json
import re
from collections.abc import Generator, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from ..errors import LabelError

T = TypeVar("T")
#: A recursive function written as a generator: it yields each call, and is sent that call's result.
Recursion: TypeAlias = Generator[Any, Any, T]
Attributes: TypeAlias = tuple[tuple[str, str], ...]

TOP = "#top"  # Holds the top nodes of a document or fragment.
TEXT = "#text"
COMMENT = "#comment"
DECLARATION = "#declaration"  # A doctype or a processing instruction, kept as it was written.

_BARE_LABEL = r'[^\s(),"]+'
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|{_BARE_LABEL}|\S')


class Term:
    """A label and its ordered children, never changed once made. A label such as `$x` is a variable."""

    __slots__ = ("_hash", "attributes", "children", "label", "size", "text")

    def __init__(
        self, label: str, children: Iterable[Term] = (), attributes: Attributes = (), text: str = ""
    ) -> None:
        self.label = label
        self.children = tuple(children)
        self.attributes = attributes
        self.text = text
        self.size: int = 1 + sum([child.size for child in self.children]) if self.children else 1
        self._hash = hash((label, self.children, attributes, text))

    @classmethod
    def parse(cls, written: str) -> Term:
        """Read a term as `str` writes it: `book(title($1), "a label with spaces")`."""
        tokens = ["", *reversed(_TOKEN.findall(written))]

        def read() -> Recursion[Term]:
            token = tokens.pop()
            if token in ("", "(", ")", ",", '"'):
                raise ValueError("a label is missing")
            label = json.loads(token) if token[0] == '"' else token
            children: list[Term] = []
            if tokens[-1] == "(" and not label.startswith("$"):
                while not children or tokens[-1] == ",":
                    tokens.pop()
                    children.append((yield read()))
                if tokens.pop() != ")":
                    raise ValueError("a bracket is not closed")
            return cls(label, children)

        try:
            term = recurse(read())
            if tokens[-1]:
                raise ValueError(f"{tokens[-1]} is out of place")
        except ValueError as error:
            raise LabelError(f"{written[:80]!r} is not a term such as f(a, $x): {error}.") from None
        return term

    @property
    def is_variable(self) -> bool:
        return self.label.startswith("$")

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term) or self._hash != other._hash:
            return False
        return self is other or all(
            (a.label, a.size, a.attributes, a.text) == (b.label, b.size, b.attributes, b.text)
            for a, b in zip(preorder(self), preorder(other), strict=True)
        )

    def __str__(self) -> str:
        def write(term: Term) -> Recursion[str]:
            label = term.label if re.fullmatch(_BARE_LABEL, term.label) else json.dumps(term.label)
            children = []
            for child in term.children:
                children.append((yield write(child)))
            return f"{label}({', '.join(children)})" if children else label

        return recurse(write(self))

    def __repr__(self) -> str:
        return f"Term.parse({str(self)!r})"


def recurse(call: Recursion[T]) -> T:
    """Run a recursion on a stack of our own, since trees nest deeper than Python's stack does."""
    calls: list[Recursion[Any]] = [call]
    result: Any = None
    while calls:
        try:
            calls.append(calls[-1].send(result))
            result = None
        except StopIteration as returned:
            calls.pop()
            result = returned.value
    return result  # type: ignore[no-any-return]


def preorder(*terms: Term) -> Iterator[Term]:
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        yield term
        pending += reversed(term.children)


def walk(term: Term) -> Iterator[tuple[Term, bool]]:
    """Each node twice, as tags stand in markup: with True on the way in, and with False on the way out."""
    pending = [(term, True)]
    while pending:
        node, entering = step = pending.pop()
        yield step
        if entering:
            pending.append((node, False))
            pending += [(child, True) for child in reversed(node.children)]


def text_node(text: str) -> Term:
    return Term(TEXT, text=text)


def is_element(term: Term) -> bool:
    return not term.label.startswith(("#", "$"))


def is_layout(term: Term) -> bool:
    """Whether rules look past this node: white space between tags, a comment or a declaration."""
    return not term.text.strip() if term.label == TEXT else term.label in (COMMENT, DECLARATION)


def visible_text(term: Term) -> str:
    """A node's own text without its white space, in which examples may differ freely."""
    return "".join(term.text.split()) if term.label == TEXT else ""
