"""An Apollo or Relay cache holds each object once, under the key that others refer to it by."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from .references import Resolver, TooLarge

#: From a query to its results, their edges and their authors. Deeper, a cache is mostly circles.
_DEPTH = 3
#: For each character of the text.
_MOST_VALUES = 0.5
_ENOUGH_FOR_ANY = 20_000


def with_references(value: Any, size: int) -> Any:
    """Each reference gains the members of its object, as deep as a text of `size` characters warrants."""
    objects: dict[str, Any] = {}
    pending = [value]
    for node in pending:
        if isinstance(node, dict):
            objects.update((key, one) for key, one in node.items() if ":" in key and isinstance(one, dict))
        pending += (
            one for one in (node.values() if isinstance(node, dict) else node) if isinstance(one, dict | list)
        )

    def key_of(one: Any) -> str | None:
        key = one.get("__ref") if type(one) is dict and len(one) == 1 else None
        return key if type(key) is str and key in objects else None

    def copy_of(key: str) -> dict[str, Any]:
        """Without its type, so that a rule for the objects of a type still finds each once."""
        return {"__ref": key} | {name: one for name, one in objects[key].items() if name != "__typename"}

    for depth in range(_DEPTH, 0, -1):
        with suppress(TooLarge):
            return Resolver(key_of, copy_of, depth, max(int(_MOST_VALUES * size), _ENOUGH_FOR_ANY)).resolved(
                value
            )
    return value
