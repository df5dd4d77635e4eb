"""The words of a name in markup, such as a class."""

import re

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+|\d+")


def words_of(name: str) -> list[str]:
    """The words of a class, an id or a field's name, however they are joined."""
    return [word.lower() for word in WORD.findall(name)]
