"""Whether rules gave what an example asks for. Layout and the order of attributes do not count."""

from __future__ import annotations

from .terms import TEXT, Term, is_layout, walk


def outline(tree: Term, between_words: str = "") -> list[object]:
    """What must be equal in two trees. With a space `between_words`, where words part counts too."""
    parts: list[object] = []
    texts: list[str] = []
    for node, entering in walk(tree):
        if node.label == TEXT:
            texts.append(node.text if entering else "")
        elif not is_layout(node):
            parts.append(between_words.join("".join(texts).split()))
            parts.append((node.label, *sorted(node.attributes)) if entering else None)
            texts.clear()
    return parts


class UnexplainedError(Exception):
    """No rules of one kind explain the examples. The message is a clause that says why."""


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'
