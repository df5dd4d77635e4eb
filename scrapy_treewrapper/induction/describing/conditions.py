"""A path is a set of conditions on its last element: on itself, on what holds it, and on what is before
it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ...health.intruders import intruder_words
from ...template.forest import NONE, Nodes
from ...template.names import Quality, generated_names, is_an_id, is_zebra
from ...wrappers.notation import can_be_tested
from ...wrappers.paths import CHILD, INSIDE, JSON, LATER, NEXT, WORD_TESTS, Path, Step, Test
from ..binding.embedded import LINKED_DATA
from ..costs import APART, AROUND, CLOSE, LARGE, MEDIUM, SLIGHT, SMALL, TIE, Grade, Price
from .element_tests import ElementTests, tag_factor
from .graded import GradedTest, graded, innermost, wording_of
from .pool import Pool

# How the element that a condition is about stands to the last one.
#: Exactly `level` levels above; 0 is the element itself.
AT = "at"
#: Anywhere above. `level` is how far, on the node that suggested it.
ABOVE = "above"
#: The record, or the root of the embedded tree, is `level` levels above.
ROOT = "root"
#: It holds the embedded tree.
HOST = "host"

_FARTHEST_CHAIN = 5
_FARTHEST_CAPTION = 3
_FARTHEST_ANCESTOR = 25
_EARLIER_SIBLINGS = 30
_SMALL_HOLDER = 12
#: Attributes that put an icon's meaning into words.
_WORDED = ("alt", "title", "aria-label")
_SMALL_PAGE = 100
_WORDS_BESIDE = 2

#: Gives the prices of a test for one search, or none to rule it out. It is told if it is on the last
#: element.
Pricer: TypeAlias = Callable[[GradedTest, bool], Iterable[GradedTest]]


class Constraint(NamedTuple):
    place: str
    level: int
    #: With at most one test.
    step: Step = Step()
    #: The sibling that the element follows, and the axis from it.
    after: Step | None = None
    axis: str = ""
    negated: bool = False

    @property
    def test(self) -> Test | None:
        """What it leans on."""
        tests = (self.after or self.step).tests
        return tests[0] if tests else None

    @property
    def depth(self) -> int:
        """How many levels of the path it fixes."""
        if self.place != AT:
            return self.level - 1 if self.place == ROOT else 0
        return self.level + (self.test is not None and self.test.kind == "every")


class Condition(NamedTuple):
    cost: float
    factor: float
    bits: int
    constraint: Constraint


class Conditions:
    """`in_record` says that the forest's roots are records, which a path can start from."""

    def __init__(
        self, tests: ElementTests, pool: Pool, pricer: Pricer, in_record: bool, for_records: bool = False
    ) -> None:
        self.tests = tests
        self.forest = tests.forest
        self.pool = pool
        self.pricer = pricer
        self.in_record = in_record
        self.for_records = for_records

    def of(self, seeds: Iterable[int], by_contents: bool = False) -> list[Condition]:
        """What any of the seeds satisfies."""
        cheapest: dict[Constraint, Price] = {}
        for seed in seeds:
            for constraint, price in self._offers(seed, by_contents):
                if (
                    constraint.test
                    and innermost(constraint.test).kind in WORD_TESTS
                    and self._is_of_many(constraint, seed)
                ):
                    price = price.plus(*APART)
                if (
                    constraint.test
                    and constraint.test.kind in ("position", "form")
                    and not self.in_record
                    and constraint.step.tag not in ("td", "th", JSON)
                ):
                    # The rows of a page come and go more than a record's parts do.
                    price = price.plus(MEDIUM)
                constraint = self._known(constraint, cheapest)
                cheapest[constraint] = min(price, cheapest.get(constraint, price))
        return [self.condition(constraint, price) for constraint, price in cheapest.items()]

    def _is_of_many(self, constraint: Constraint, seed: int) -> bool:
        """Whether a caption stands over records, or over a box that holds much besides the value."""
        forest, text = self.forest, self.forest.text
        holder = [seed, *forest.ancestors(seed, constraint.level)][-1]
        if forest.tags[holder] == "tr" and self.for_records and constraint.level and not constraint.after:
            return False  # The caption of a row whose cells are the records.
        if self.for_records or forest.tags[holder] == "body":
            return True
        before = int(forest.previous[holder])
        if (
            constraint.axis == LATER
            and constraint.after
            and before != NONE
            and forest.tags[before] not in (constraint.after.tag, forest.tags[holder], "br")
        ):
            return True
        own = {forest.kind(text.owners[piece]) for piece in text.pieces_in(seed)[:5]}
        pieces = [
            p
            for p in text.pieces_in(holder)[:200]
            if len(text.pieces[p]) > 2 and not forest.holds(seed, text.owners[p])
        ]
        return sum(forest.kind(text.owners[piece]) not in own for piece in pieces) > _WORDS_BESIDE

    def _known(self, constraint: Constraint, known: dict[Constraint, Price]) -> Constraint:
        nearby = (constraint._replace(level=constraint.level + shift) for shift in (-1, 1, -2, 2))
        return (
            next((other for other in nearby if other in known), constraint)
            if constraint.place == ABOVE
            else constraint
        )

    def condition(self, constraint: Constraint, price: Price) -> Condition:
        key = (
            constraint._replace(level=0, negated=False)
            if constraint.place == ABOVE
            else constraint._replace(negated=False)
        )
        if key not in self.pool.known:
            self.pool.known[key] = self._bits(constraint)
        bits = self.pool.known[key]
        return Condition(
            *price.capped(), self.pool.everything & ~bits if constraint.negated else bits, constraint
        )

    def against(self, stray: int) -> list[Condition]:
        """What an unwanted node fails."""
        tests, line = self.tests, self._line(stray)
        # A state such as `disabled` is a poor name for an element, and a fine reason to leave one out.
        own = [
            *map(_as_reason, tests.names(stray)),
            *tests.words(stray),
            *self._form(stray),
            *tests.contents(stray),
        ]
        own += [f for f in tests.position(stray) if abs(f.test.number) == 1 and not self.for_records]
        offers = [
            (Constraint(AT, 0, self._step(stray, f)), f.price.cost)
            for f in self._priced(own, True)
            if self._may_exclude(stray, f)
        ]
        for level, node in enumerate(line[1:9], 1):
            place, cost = (AT, SLIGHT) if level == 1 else (ABOVE, SMALL)
            telling = [f for f in tests.names(node) if f.is_telling or level == 1]
            offers += [
                (Constraint(place, level, self._step(node, f)), f.price.cost + cost)
                for f in self._priced(telling, False)
            ]
            bare = MEDIUM + tag_factor(self.forest.tags[node]) / 2
            offers.append((Constraint(ABOVE, level, self._step(node)), bare))
        return [
            self.condition(constraint._replace(negated=True), Price(cost + SMALL + SLIGHT))
            for constraint, cost in offers
        ]

    def _may_exclude(self, stray: int, offer: GradedTest) -> bool:
        """Words or an attribute value that only this one element has are its data, which a rule never
        learns."""
        step = offer.test.step or self._step(stray, offer)
        if self._is_serial(stray, step):
            return False
        if not step.tests or step.tests[0].kind not in (*WORD_TESTS, "equals", "contains"):
            return True
        is_mark = offer.grade is Grade.CAPTION or bool(intruder_words(wording_of(step.tests[0])))
        return is_mark or step.tests[0].name in ("id", "colspan") or not self.tests.is_lone(step)

    def _is_serial(self, stray: int, step: Step) -> bool:
        """Whether it tests a number or a hash in a name, of which the elements around have their own."""

        def is_own(step: Step) -> bool:
            return bool(generated_names((step,), (Quality.HASHED, Quality.NUMBERED))) and self.tests.is_lone(
                step
            )

        forest, parent = self.forest, self.forest.parents[stray]
        if parent == NONE or not is_own(step):
            return False
        siblings = [n for n in forest.children(parent) if n != stray and forest.tags[n] == forest.tags[stray]]
        serials = [
            any(is_own(self._step(node, f)) for f in self.tests.names(node))
            for node in siblings[:_EARLIER_SIBLINGS]
        ]
        return 2 * sum(serials) > len(serials)

    def _line(self, node: int) -> list[int]:
        """The node and its ancestors. A record's own element is already known, so it is left out."""
        line = [node, *self.forest.ancestors(node, _FARTHEST_ANCESTOR)]
        is_known = self.forest.parents[line[-1]] == NONE and len(line) > 1
        return line[: -1 if is_known else None]

    def _step(self, node: int, offer: GradedTest | None = None) -> Step:
        return Step(self.forest.tags[node], (offer.test,) if offer else ())

    def _priced(self, offers: Iterable[GradedTest], on_target: bool) -> list[GradedTest]:
        return [priced for offer in offers for priced in self.pricer(offer, on_target)]

    def _form(self, node: int) -> list[GradedTest]:
        """Only like siblings need their form to tell them apart."""
        forest, parent = self.forest, self.forest.parents[node]
        if (
            parent == NONE
            or forest.tags[node] in ("td", "th", JSON)
            or "9" not in (form := self.tests.matcher.form(node))
        ):
            return []
        has_twin = any(forest.kind(other) == forest.kind(node) for other in forest.neighbours(node))
        return [graded(Test("form", texts=(form,)), Grade.LOOKS)] if has_twin and form.isprintable() else []

    def _offers(self, seed: int, by_contents: bool) -> Iterator[tuple[Constraint, Price]]:
        forest, tests, line = self.forest, self.tests, self._line(seed)
        embedded_root = forest.embedded_root_of(seed)
        own = [*tests.of(seed), *self._form(seed), *(tests.contents(seed) if by_contents else ())]
        yield from ((Constraint(AT, 0, self._step(seed, f)), f.price) for f in self._priced(own, True))
        yield from self._from_root(seed, embedded_root)
        for level, node in enumerate(line):
            if node == embedded_root:
                host = forest.parents[embedded_root]
                for f in self._priced(tests.names(host), False):
                    yield Constraint(HOST, 0, self._step(host, f)), f.price.plus(*AROUND)
            elif embedded_root == NONE or node > embedded_root:
                if level:
                    yield from self._holder(seed, node, level)
                if level <= _FARTHEST_CAPTION:
                    yield from self._siblings(node, level)

    def _from_root(self, seed: int, embedded_root: int) -> Iterator[tuple[Constraint, Price]]:
        is_json = self.forest.tags[seed] == JSON
        above = [node for node in self.forest.ancestors(seed, 12) if node >= embedded_root]
        if not (self.in_record or is_json) or (
            above and above[-1] != embedded_root and self.forest.parents[above[-1]] != NONE
        ):
            return
        if not above or is_json:  # The keys of JSON stay where they are.
            yield Constraint(ROOT, len(above)), Price(TIE * max(len(above), 2), Grade.HINT.value.factor)
        elif len(above) <= _FARTHEST_CHAIN:
            yield Constraint(ROOT, len(above)), Price(SLIGHT * (len(above) + 1), Grade.LOOKS.value.factor)

    def _holder(self, seed: int, node: int, level: int) -> Iterator[tuple[Constraint, Price]]:
        forest, tests = self.forest, self.tests
        tag, size = forest.tags[node], forest.ends[node] - node
        share = 0 if self.in_record else size / max(len(forest.ranges[forest.scope_of(node)]), _SMALL_PAGE)
        # A browser puts a tbody between a table and its rows, and the parser does not.
        is_rigid = tag not in ("table", "tbody")
        is_wrapping = forest.text.length(node) == forest.text.length(seed) > 0 and tag != JSON
        near = CLOSE if is_wrapping else AROUND
        # The more an element holds besides the value, the less it narrows down.
        wide = 0.4 * share + 0.05 * (level - 1)
        named = [*tests.names(node), *(tests.words(node) if level <= _FARTHEST_CAPTION else ())]
        if size <= _SMALL_HOLDER and level <= 2:
            named += [f for f in tests.contents(node) if self._is_beside(f, seed)]
        elif tag == "tr" and not forest.holds(node + 1, seed):  # A long row still has its caption first.
            named += [f for f in tests.contents(node + 1) if self._is_beside(f, seed)]
        for f in self._priced(named if tag != "body" else (), False):
            cost, factor = f.price.plus(*near)
            if level == 1 or (tag == JSON and level <= _FARTHEST_CHAIN):
                price = Price(cost if is_rigid else cost + SMALL, factor + wide)
                yield Constraint(AT, level, self._step(node, f)), price
            if f.price.factor < 1:
                price = Price(cost if is_wrapping else cost + TIE * min(level, 4), factor + wide + 0.05)
                yield Constraint(ABOVE, level, self._step(node, f)), price
        if tag != JSON:
            price = Price(SMALL + TIE, tag_factor(tag) * near.factor + wide)
            yield Constraint(ABOVE, level, self._step(node)), price
            if level <= 2:
                yield Constraint(AT, level, self._step(node)), price.plus(SLIGHT * (level - 1))
        for f in self._priced(tests.position(node) if level <= _FARTHEST_CHAIN else (), False):
            cost, factor = f.price.plus(*CLOSE)
            yield Constraint(AT, level, self._step(node, f)), Price(cost + SLIGHT * (level - 1), factor)
            if tag in ("td", "th"):
                yield Constraint(ABOVE, level, self._step(node, f)), Price(cost + TIE, factor)

    def _is_beside(self, offer: GradedTest, seed: int) -> bool:
        """Whether a holder's contents test is for something other than the value: a caption or an icon."""
        step = offer.test.step
        if step is None or not step.tests:
            return False
        nodes = self.tests.matcher.nodes(step)
        at = int(nodes.searchsorted(seed))
        return at == len(nodes) or nodes[at] >= self.forest.ends[seed]

    def _siblings(self, node: int, level: int) -> Iterator[tuple[Constraint, Price]]:
        forest, tests = self.forest, self.tests
        if forest.tags[node] == JSON:
            return
        places = ([AT] if level <= 1 else []) + ([ABOVE] if level > 0 else [])
        before, tags, captions = node, set(), 0
        for distance in range(_EARLIER_SIBLINGS):
            if (before := int(forest.previous[before])) == NONE or captions > 1:
                break
            is_nearest_of_tag = forest.tags[before] not in tags
            tags.add(forest.tags[before])
            words = (
                [f for f in tests.words(before) if f.test.kind in ("caption", "starts")]
                if is_nearest_of_tag
                else []
            )
            if is_nearest_of_tag and not words and forest.ends[before] - before <= _SMALL_HOLDER:
                words = [
                    f
                    for f in tests.contents(before)
                    if f.test.step and f.test.step.tests and f.test.step.tests[0].kind == "caption"
                ][:1]
            captions += bool(words)
            offers = [(f, axis, CLOSE) for f in words for axis in (NEXT, LATER)[distance > 0 :]]
            if not distance and level <= 1:
                yield Constraint(AT, level, self._step(node), self._step(before), NEXT), Price(LARGE, 0.8)
                offers += [
                    (f, NEXT, CLOSE if f.test.name in _WORDED and f.test.texts else APART)
                    for f in tests.names(before)
                ]
            for offer, axis, where in offers:
                for f in self._priced([offer], False):
                    price = f.price.plus(*where).plus(2 * TIE * (level + (axis == LATER)), 1 + level / 2)
                    for place in places:
                        yield Constraint(place, level, self._step(node), self._step(before, f), axis), price

    def _bits(self, constraint: Constraint) -> int:
        pool, forest, matcher = self.pool, self.forest, self.tests.matcher
        if constraint.place == ROOT:
            above = pool.up(constraint.level)
            return pool.where(
                (above == forest.embedded_root[pool.nodes])
                if pool.key.opening
                else (above != NONE) & (forest.parent[above] == NONE)
            )
        nodes: Nodes = matcher.nodes(constraint.step)
        if constraint.after is not None:
            following = (matcher.after if constraint.axis == NEXT else matcher.under)(constraint.after)
            nodes = following[nodes.take(nodes.searchsorted(following), mode="clip") == following]
        if constraint.place == HOST:
            return pool.among(forest.parent[forest.embedded_root[pool.nodes]], nodes)
        return pool.among(pool.up(constraint.level), nodes) if constraint.place == AT else pool.inside(nodes)


def _as_reason(offer: GradedTest) -> GradedTest:
    is_state = offer.grade is Grade.STATE and offer.test.kind == "class" and not is_zebra(offer.test.name)
    return graded(offer.test, Grade.LOOKS) if is_state else offer


def go_together(constraints: Sequence[Constraint], more: Constraint) -> bool:
    """Whether one path can say them all."""
    for one in constraints:
        pair = (one, more)
        if (one.after and more.after) or any(d.place == ROOT and not d.level for d in pair):
            return False
        for a, b in (pair, pair[::-1]):
            if a.place == ABOVE and not a.negated and (b.place == ROOT or a.level <= b.depth):
                return False
            if a.place == ROOT and b.depth > a.depth:
                return False
        if one.place == more.place != HOST and one.level == more.level and one.step.tag != more.step.tag:
            return False
    return True


def path_of(pool: Pool, constraints: Sequence[Constraint], bits: int) -> Path:
    """`bits` are its matches, whose tags and keys fill the levels that no constraint speaks of."""
    if any(constraint.place == ROOT and not constraint.level for constraint in constraints):
        return ()
    forest, is_rooted = pool.forest, any(constraint.place == ROOT for constraint in constraints)
    nodes, steps = pool.nodes_in(bits), list[Step]()
    for level in range(max((constraint.depth for constraint in constraints), default=0) + 1):
        here = [
            constraint for constraint in constraints if constraint.place == AT and constraint.level == level
        ]
        tags = {constraint.step.tag for constraint in here} or {forest.tags[node] for node in nodes}
        step = _joined(here, tags.pop() if len(tags) == 1 else "*", CHILD)
        keys = {forest.elements[node].get("class", "") for node in nodes} if step[-1].tag == JSON else set()
        if (
            len(keys) == 1
            and not any(t.name == "class" or t.kind == "class" for t in step[-1].tests)
            and not is_an_id(key := keys.pop())
            and can_be_tested(key)
        ):
            step[-1] = step[-1]._replace(tests=(Test("class", key), *step[-1].tests))
        if not level:
            outside = (
                Test("inside", step=d.step, negated=True)
                for d in constraints
                if d.place == ABOVE and d.negated
            )
            step[-1] = step[-1]._replace(tests=(*step[-1].tests, *outside))
        steps[:0] = step
        nodes = [forest.parents[node] for node in nodes]
    if not is_rooted:
        steps[0] = steps[0]._replace(axis=INSIDE)
    above = [constraint for constraint in constraints if constraint.place == ABOVE and not constraint.negated]
    for level in sorted({constraint.level for constraint in above}):
        here = [constraint for constraint in above if constraint.level == level]
        steps[:0] = _joined(here, here[0].step.tag, INSIDE)
    if pool.key.opening:
        host = _joined([d for d in constraints if d.place == HOST], pool.key.host, INSIDE)
        kinds = {
            forest.elements[forest.parents[forest.embedded_root_of(n)]].get("type")
            for n in pool.nodes_in(bits)
        }
        if kinds == {LINKED_DATA} and not host[-1].tests:  # The search has not looked into other scripts.
            host[-1] = host[-1]._replace(tests=(Test("equals", "type", (LINKED_DATA,)),))
        steps[:0] = [*host, pool.key.opening]
    return tuple(map(_without_json_tag, steps))


def _joined(constraints: Sequence[Constraint], tag: str, axis: str) -> list[Step]:
    """One element's step, after that of the sibling before it if there is one."""
    tests = [
        test._replace(negated=constraint.negated)
        for constraint in constraints
        for test in constraint.step.tests
    ]
    tests.sort(key=lambda test: (test.kind != "every", test.negated))
    sibling = next((constraint for constraint in constraints if constraint.after), None)
    if sibling is None or sibling.after is None:
        return [Step(tag, tuple(tests), axis)]
    return [sibling.after._replace(axis=axis), Step(tag, tuple(tests), sibling.axis)]


def _without_json_tag(step: Step) -> Step:
    """Every node of JSON has the same tag, so a path reads better without it."""
    if step.tag != JSON or step.axis not in (CHILD, INSIDE):
        return step
    return Step(
        "*", tuple(t._replace(step=_without_json_tag(t.step)) if t.step else t for t in step.tests), step.axis
    )
