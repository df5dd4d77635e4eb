"""Parts of a single-record template that tell it from an error page with the same heading."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...wrappers.paths import JSON, Path, Step
from ..costs import Grade
from ..study import Study

_MOST = 6
_STRUCTURES = frozenset(("table", "dl", "ul", "ol", "article"))


def find_landmarks(
    study: Study, nodes: Sequence[int], pages: Collection[int], empty: Collection[int]
) -> tuple[Path, ...]:
    """Elements around one page's values, the nearest first, that all `pages` have and no `empty` one."""
    forest = study.forest
    lines = [line for node in nodes if forest.embedded_root_of(node) < 0 and (line := forest.ancestors(node))]
    if not lines or forest.tags[nodes[0]] == JSON:
        return ()
    # What lies around all fields at once is mostly the site's frame, which its error pages share.
    frame = forest.ancestors(forest.common_ancestor(line[0] for line in lines))
    near = [
        line[level] for level in range(30) for line in lines if level < len(line) and line[level] not in frame
    ]
    steps: dict[Step, None] = {}
    for node in dict.fromkeys([*near, *frame[:1]]):
        if (node in frame and steps) or len(steps) == _MOST:
            break
        tag = forest.tags[node]
        named = [f for f in study.tests.names(node) if f.grade in (Grade.KEY, Grade.NAME) and f.is_telling]
        whole = (f for f in named if f.test.kind in ("class", "equals"))
        options = [Step(tag, (f.test,)) for f in sorted(whole, key=lambda f: sum(f.price))]
        if tag not in ("html", "body"):
            for step in [*options, *([Step(tag)] if tag in _STRUCTURES else [])]:
                having = set(map(forest.scope_of, study.tests.matcher.nodes(step).tolist()))
                if having.issuperset(pages) and having.isdisjoint(empty):
                    steps[step] = None
                    break
    return tuple((step,) for step in steps)
