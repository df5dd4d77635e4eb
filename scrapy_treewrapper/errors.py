"""The errors that input can cause. Each message names the place and the fix."""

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
