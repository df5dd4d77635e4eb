"""Some scopes, with all that the steps of learning work out about them and share."""

from __future__ import annotations

from collections.abc import Sequence

from ..template.boilerplate import Boilerplate
from ..template.forest import EmbeddedTrees, Forest, Region
from ..template.slots import Template
from ..wrappers.paths import Path
from ..wrappers.scopes import matched, roots_of
from .binding.columns import Values
from .binding.spots import Finder
from .describing.element_tests import ElementTests
from .describing.pool import Pool, PoolKey


class Study:
    """`in_record` says that the scopes are records, and not pages."""

    def __init__(self, regions: Sequence[Region], embedded_trees: EmbeddedTrees, in_record: bool) -> None:
        self.forest = Forest(regions, embedded_trees)
        self.in_record = in_record
        self.template = Template(self.forest)
        self.boilerplate = Boilerplate(self.forest)
        self.finder = Finder(self.forest)
        self.tests = ElementTests(self.forest)
        self.values = Values(self.forest)
        self._pools: dict[PoolKey, Pool] = {}
        self._matches: dict[Path, list[int]] = {}

    def pool_of(self, node: int) -> Pool:
        key = PoolKey.of(self.forest, node)
        if key not in self._pools:
            self._pools[key] = Pool(self.forest, key)
        return self._pools[key]

    def matches(self, path: Path) -> list[int]:
        """The nodes that extraction would find with a path."""
        if path not in self._matches:
            forest = self.forest
            self._matches[path] = [
                node
                for scope, region in enumerate(forest.regions)
                for node in forest.nodes_of(matched([path], roots_of(region.scope), region.page), scope)
            ]
        return self._matches[path]
