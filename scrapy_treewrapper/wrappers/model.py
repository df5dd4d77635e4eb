"""What a Tree-Wrapper is made of. A group finds records and has fields, and a field can be a group."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ..values.dates import Date
from ..values.numbers import Number
from .paths import CHILD, INSIDE, WORD_TESTS, Path, Step, ending_of, is_counted, takes_one_child, tests_in
from .reading import SEVERAL_TEXTS, Read, Reading, reader
from .selecting import Selection, compiled

#: The page, or the outer record, is one record.
PAGE = "page"
#: Each matched element is a record.
ELEMENT = "element"
#: A record runs from a matched element over its siblings, up to the next one.
RUN = "run"
#: Records stand between matched elements, such as rules or line breaks.
BETWEEN = "between"
#: The paper's grouping: a record ends where the order of the fields starts again.
ORDER = "order"
#: Each field is a row of its own, and the n-th record has the n-th value of each.
COLUMN = "column"

LAYOUTS_WITH_PATHS = (ELEMENT, RUN, BETWEEN)
LAYOUTS = (PAGE, *LAYOUTS_WITH_PATHS, ORDER, COLUMN)

# What a field can say about its matches, in place of their values.
COUNT = "count"
COUNT_IF_ANY = "count if any"
PRESENT = "present"
ABSENT = "absent"
TALLIES = (COUNT, COUNT_IF_ANY, PRESENT, ABSENT)


class _Rule(NamedTuple):
    path: Path
    reading: Reading = Reading()
    #: For a spare rule: how likely it is to be the right one, where the field's own has the weight 1.
    weight: float = 0.0


class Rule(_Rule):
    """It keeps what it was compiled to. Looking that up on each page would cost as much as a short search."""

    @cached_property
    def selection(self) -> Selection:
        return compiled(self.path)

    @cached_property
    def read(self) -> Read:
        return reader(self.reading)

    @cached_property
    def read_or_doubt(self) -> Read:
        return reader(self.reading, keeps_unclear=True)

    @cached_property
    def is_worded(self) -> bool:
        return any(test.kind in WORD_TESTS and not test.negated for test in tests_in(self.path))

    @cached_property
    def direction(self) -> int:
        """1 if it counts to its element from the first sibling, -1 if from the last, and otherwise 0."""
        tests = (test for step in self.path[-1:] for test in step.tests if not test.negated)
        return next((1 if test.number > 0 else -1 for test in tests if test.kind == "position"), 0)

    @cached_property
    def is_named(self) -> bool:
        """Whether it asks for a name in the markup or for words, and not only for a place."""
        naming = ("class", "equals", "prefix", "contains")
        return self.is_worded or any(test.kind in naming and not test.negated for test in tests_in(self.path))


@dataclass(frozen=True)
class Field:
    """A single value comes from the first rule that finds one. A list has the values of all rules."""

    name: str
    rules: tuple[Rule, ...] = ()
    is_list: bool = False
    #: The value stands outside the record, as a heading over several records does.
    is_shared: bool = False
    #: One of TALLIES, or empty.
    tally: str = ""
    #: In place of rules: the records inside each record.
    group: Group | None = None
    #: Rules that are tried on a record for which the others find nothing. They never make a record.
    stand_ins: tuple[Rule, ...] = ()
    #: Other rules that fitted the labels. They only serve diagnosis.
    rivals: tuple[Rule, ...] = ()
    #: The less trusted rivals of a file of version 2, which has no weights.
    lookouts: tuple[Rule, ...] = ()

    @property
    def is_bare(self) -> bool:
        return any(rule.reading.bare for rule in self.rules)

    def with_readings(self, change: Callable[[Reading], Reading]) -> Field:
        """All its rules read alike, so that they do not disagree for that reason."""
        rules, stand_ins, rivals, lookouts = (
            tuple(Rule(rule.path, change(rule.reading), rule.weight) for rule in some)
            for some in (self.rules, self.stand_ins, self.rivals, self.lookouts)
        )
        return replace(self, rules=rules, stand_ins=stand_ins, rivals=rivals, lookouts=lookouts)

    def bared(self) -> Field:
        return self.with_readings(lambda reading: reading.bared)

    @cached_property
    def votes(self) -> bool:
        """Whether its stand-ins are put to the vote. Those of a file with no weights are tried in turn."""
        return bool(self.stand_ins and self.stand_ins[0].weight)

    @cached_property
    def spares(self) -> tuple[Rule, ...]:
        return *self.stand_ins, *self.rivals, *self.lookouts

    @cached_property
    def loosened(self) -> tuple[Rule, ...]:
        """The first rule, for a link that is set in bold, and for a name that has no page to link to."""
        path, reading, _ = self.rules[0]
        if not path or path[-1].tag != "a":
            return ()
        link, paths = path[-1], []
        if link.axis == CHILD and not is_counted(link):
            paths += [(*path[:-1], Step(tag, axis=CHILD), link) for tag in ("b", "strong", "i", "em")]
        if reading.source[0] != "@" and (link.tests or link.axis != INSIDE):
            paths.append((*path[:-1], link._replace(tag="span")))
        return tuple(Rule(one, reading) for one in paths)

    @cached_property
    def endings(self) -> list[tuple[int, Selection]]:
        """The `ending_of` its rules at levels 0 and 1, where that can match more than once."""
        paths = {(level, ending_of(rule.path, level)): None for rule in self.rules for level in (0, 1)}
        return [(level, compiled(path)) for level, path in paths if path and not takes_one_child(path)]

    @cached_property
    def heaviest_spares(self) -> list[Rule]:
        return sorted(self.spares, key=lambda rule: -rule.weight)

    @cached_property
    def prefers_shown(self) -> bool:
        return self.is_bare and self.rules[0].reading.has_variants

    @cached_property
    def may_be_unread(self) -> bool:
        """Whether its first rule is meant to make a value of the one text that it meets."""
        if not self.rules or self.is_list or self.is_shared or self.tally:
            return False
        reading = self.rules[0].reading
        return not (reading.excepted or (reading.source in SEVERAL_TEXTS and not reading.pick))

    @cached_property
    def may_be_unclear(self) -> bool:
        return any(isinstance(rule.reading.type, Number | Date) for rule in (*self.rules, *self.stand_ins))


@dataclass(frozen=True)
class Layout:
    """The way to find the records."""

    kind: str = PAGE
    paths: tuple[Path, ...] = ()
    #: What lacks one of these fields is not a record.
    required: tuple[str, ...] = ()
    #: The fields that every example had. What has only a few of them is doubtful.
    usual: tuple[str, ...] = ()
    #: Parts of the template. A doubtful page is a record only if it has half of them.
    landmarks: tuple[Path, ...] = ()
    #: The fields in the order in which a record shows them, for ORDER.
    order: tuple[str, ...] = ()
    #: Paths that are tried on a page where the others match nothing.
    stand_ins: tuple[Path, ...] = ()
    #: Paths that found the same records in training. They only serve diagnosis.
    rivals: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Group:
    layout: Layout
    fields: tuple[Field, ...]

    def all_fields(self, prefix: str = "") -> Iterator[tuple[str, Field]]:
        """The fields at every depth, with dotted names."""
        for field in self.fields:
            yield prefix + field.name, field
            if field.group is not None:
                yield from field.group.all_fields(f"{prefix}{field.name}.")

    def all_paths(self) -> Iterator[Path]:
        layout = self.layout
        yield from (*layout.paths, *layout.landmarks, *layout.stand_ins, *layout.rivals)
        for field in self.fields:
            for rule in (*field.rules, *field.spares):
                yield from (rule.path, *rule.reading.without)
            if field.group is not None:
                yield from field.group.all_paths()
