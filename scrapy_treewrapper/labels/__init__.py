"""From what users write, or what an earlier crawl left, to the examples that a learner is given."""

from __future__ import annotations

from pathlib import Path

from ..examples.example import Example
from ..storage.files import PathLike
from .files import read_entries


def read_labels(path: PathLike) -> list[Example]:
    """The examples in a label file: JSON Lines, a JSON list or CSV.

    Nothing is downloaded. A page given as a URL is read from the copy that the commands save in `pages/`,
    beside the label file.
    """
    return [entry.example(Path(path).parent) for entry in read_entries(path)]
