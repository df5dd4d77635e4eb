"""The errors that input can cause. Each message names the place and the fix."""


class TreeWrapperError(Exception):
    """Base of every error that input can cause."""


class PageError(TreeWrapperError):
    """A page cannot be read, or is past a limit."""


class LabelError(TreeWrapperError):
    """Labels are malformed, are not on their page, or contradict each other."""


class StoredFileError(TreeWrapperError):
    """A file of ours cannot be read or written."""
