"""The errors that input can cause. Each message names the place and the fix."""

from collections.abc import Collection
from difflib import get_close_matches

from .privacy.masking import masked_message


class TreeWrapperError(Exception):
    """Base of every error that input can cause."""

    def __str__(self) -> str:
        return masked_message(super().__str__())


class PageError(TreeWrapperError):
    """A page cannot be read, or is past a limit."""


class LabelError(TreeWrapperError):
    """Labels are malformed, are not on their page, or contradict each other."""


class StoredFileError(TreeWrapperError):
    """A file of ours cannot be read or written."""


def did_you_mean(name: str, known: Collection[str]) -> str:
    """A sentence that offers the nearest of the `known` names, or else all of them."""
    # Dotted names that start alike are all close, so only the rest tells which is meant.
    head = name[: name.rfind(".") + 1]
    head = head if any(one.startswith(head) for one in known) else ""
    rests = [one.removeprefix(head) for one in known if one.startswith(head)]
    if nearest := get_close_matches(name.removeprefix(head), rests, n=1, cutoff=0.7):
        return f'Did you mean "{head}{nearest[0]}"?'
    return f"There are: {', '.join(known)}." if known else "There are none."
