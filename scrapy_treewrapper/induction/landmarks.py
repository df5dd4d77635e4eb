"""Parts of a single-record template that tell it from an error page with the same heading."""

from __future__ import annotations

from collections.abc import Sequence

from ..wrappers.fields import Field
from ..wrappers.paths import Path, Step
from .training import Training

_MOST = 6
_STRUCTURES = frozenset(("table", "dl", "ul", "ol", "article"))


def find_landmarks(training: Training, fields: Sequence[Field]) -> tuple[Path, ...]:
    """Elements around the fields that every labelled page has, the nearest first."""
    forest = training.forest
    pages = sorted({record.page for record in training.records})
    empty = [page for page, example in enumerate(training.examples) if example.complete and page not in pages]
    found = [field.find(forest.root_elements(pages[0]), "") for field in fields]
    sources = {values[0][0] for values in found if values}
    nodes = [node for node in forest.ranges[pages[0]] if forest.elements[node] in sources]
    lines = [forest.ancestors(node) for node in nodes]
    # What lies around all fields at once is mostly the site's frame, which its error pages share.
    frame = (
        forest.ancestors(forest.common_ancestor([line[0] for line in lines if line])) if any(lines) else []
    )
    near = [
        line[level] for level in range(30) for line in lines if level < len(line) and line[level] not in frame
    ]
    steps: dict[Step, None] = {}
    for node in dict.fromkeys([*near, *frame[:1]]):
        if node in frame and steps:
            break
        tag = forest.tags[node]
        named = [
            f
            for f in training.features.of(node)
            if f.cost + f.vagueness < 1.9 and f.test.kind in ("class", "equals")
        ]
        options = [Step(tag, (f.test,)) for f in sorted(named, key=lambda f: f.cost + f.vagueness)]
        for step in [*options, *[Step(tag)] * (tag in _STRUCTURES)]:
            having = set(forest.scope_of[forest.mask(step)].tolist())
            if having.issuperset(pages) and having.isdisjoint(empty) and tag not in ("html", "body"):
                steps[step] = None
                break
    return tuple((step,) for step in list(steps)[:_MOST])
