"""Fields that the page shows by marks and not by a text: booleans, and counts of icons."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ...documents.names import words_of
from ...documents.text import BLOCKS
from ...documents.visibility import is_switched_off
from ...judgement.sampling import spread
from ...template.names import Quality, quality_of
from ...values.booleans import Boolean
from ...values.texts import folded, value_key
from ...wrappers.checks import normalized
from ...wrappers.model import ABSENT, COUNT, COUNT_IF_ANY, PRESENT, Field, Rule
from ...wrappers.paths import CHILD, INSIDE, JSON, Step, Test
from ...wrappers.reading import Reading
from ..binding.columns import Column
from ..binding.targets import Target
from ..costs import LABEL_MISSED, LABEL_WRONG, MEDIUM, SLIGHT, SMALL, Grade, Price
from ..study import Study
from .conditions import Conditions
from .fields import LearnedField
from .graded import GradedTest
from .judges import Judge, Losses
from .pool import Pool
from .pricing import FieldPricer, PageValues
from .search import Search

MAX_COUNT = 20
_SEEDS = 8
_LONGEST_MARK = 40
_OF_ANY_BADGE = frozenset("badge chip flag label pill ribbon status sticker tag".split())
_WORDS = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*!?").fullmatch


def can_be_tallied(target: Target) -> bool:
    labels = [one.label for ones in target.wanted.values() for one in ones]
    is_spelled = any(
        o.clicked >= 0 and o.spots and not isinstance(o.label, bool)
        for ones in target.wanted.values()
        for o in ones
    )
    return (
        not target.is_list
        and not is_spelled
        and all(isinstance(label, int) and 0 <= label <= MAX_COUNT for label in labels)
    )


def learn_tally(study: Study, target: Target, data: PageValues) -> LearnedField | None:
    labels = {scope: ones[0].label for scope, ones in target.wanted.items()}
    if not isinstance(next(iter(labels.values())), bool):
        return _tally(study, target, data, COUNT, {scope: int(label) for scope, label in labels.items()})
    # Without both or a click, anything that all records have would pass for the mark.
    if len(set(labels.values())) < 2 and all(ones[0].clicked < 0 for ones in target.wanted.values()):
        return None
    found = (
        _tally(study, target, data, kind, {scope: int(label is shown) for scope, label in labels.items()})
        for kind, shown in ((PRESENT, True), (ABSENT, False))
        if shown in labels.values()
    )
    return min(filter(None, found), key=lambda one: one.score, default=None)


def _tally(
    study: Study, target: Target, data: PageValues, kind: str, counts: dict[int, int]
) -> LearnedField | None:
    best: LearnedField | None = None
    pricer = FieldPricer(target.name, data)

    def price(offer: GradedTest, on_target: bool) -> Iterator[GradedTest]:
        """The classes that say a state elsewhere are the very thing that is wanted here."""
        if offer.grade is Grade.STATE and offer.test.kind == "class":
            offer = offer._replace(price=Price(SMALL, offer.price.factor))
        return pricer(offer, on_target)

    clicked = [
        ones[0].clicked for scope, ones in target.wanted.items() if counts[scope] and ones[0].clicked >= 0
    ]
    seeds = clicked[:1] if clicked and kind != COUNT else _seeds(study, counts, kind)
    for seed in seeds or _icons_in(study, target, counts):
        pool = study.pool_of(seed)
        judge = _TallyJudge(pool, counts, kind, seed)
        reading = Reading(bare=judge.is_bare)
        step = None if kind == COUNT else _by_its_word(study, seed, seed in clicked)
        if step and not judge.verdict(pool.bits_of(study.matches((step,)))).loss:
            return LearnedField(Field(target.name, (Rule((step,), reading),), tally=kind), MEDIUM)
        conditions = Conditions(study.tests, pool, price, study.in_record)
        search = Search(conditions, judge, conditions.of([seed]), study.matches)
        found = search.best(MEDIUM, best.score if best else LABEL_WRONG.share)
        if found and not found.verdict.loss:
            field = Field(target.name, (Rule(found.path, reading),), tally=kind)
            # A record with no stars at all has no rating, unless a label has called that 0.
            if kind == COUNT and all(counts.values()):
                field = replace(field, tally=COUNT_IF_ANY, lookouts=_unlit_icons(study, seed))
            best = LearnedField(field, found.score, found.risk)
    return best


def _by_its_word(study: Study, mark: int, is_clicked: bool) -> Step | None:
    """For a mark whose markup only calls it a badge. The site's other badges have the same."""
    forest, element = study.forest, study.forest.elements[mark]
    names = [word for name in forest.kind(mark)[1] for word in words_of(name)]
    is_badge = all(word in _OF_ANY_BADGE or quality_of(word) is not Quality.MEANINGFUL for word in names)
    is_badge = is_badge and (is_clicked or not _OF_ANY_BADGE.isdisjoint(names))
    text = normalized(element.text)
    if not is_badge or len(element) or not _WORDS(text) or len(text) > _LONGEST_MARK:
        return None
    return Step(forest.tags[mark], (Test("caption", texts=(text,)),), INSIDE)


def _unlit_icons(study: Study, icon: int) -> tuple[Rule, ...]:
    """Any icon of that one's row, if the row has a name and holds nothing else."""
    element = study.forest.elements[icon]
    row = element.getparent()
    if row is None or not (names := row.get("class", "").split()):
        return ()
    if any(one.tag != element.tag for one in row.iterchildren("*")):
        return ()
    return (Rule((Step(row.tag, (Test("class", names[0]),)), Step(element.tag, (), CHILD))),)


def _icons_in(study: Study, target: Target, counts: dict[int, int]) -> list[int]:
    """In a row that was clicked, the first icon of each look that it has as often as the label says."""
    forest, (scope, (one, *_)) = study.forest, next(iter(target.wanted.items()))
    by_look: dict[tuple[object, ...], list[int]] = {}
    if one.clicked >= 0:
        for icon in forest.children(one.clicked):
            look = (*map(forest.elements[icon].get, ("class", "src")), forest.text.of(icon))
            by_look.setdefault(look, []).append(icon)
    return [icons[0] for icons in by_look.values() if len(icons) == counts[scope]]


def _seeds(study: Study, counts: dict[int, int], kind: str) -> list[int]:
    """Elements whose like the labelled scopes have as often as the labels say, or could after a test."""
    forest = study.forest

    def looks(node: int) -> tuple[str, ...]:
        element = forest.elements[node]
        words = forest.text.of(node) if kind != COUNT and forest.text.length(node) <= _LONGEST_MARK else ""
        return (
            forest.tags[node],
            element.get("class", ""),
            element.get("src", ""),
            str([name in element.attrib for name in ("disabled", "checked")])
            + str(kind != COUNT and is_switched_off(element)),
            words,
        )

    scopes = [*spread(list(counts), 12), max(counts, key=counts.__getitem__)]
    having = {
        scope: Counter(key for n in forest.ranges[scope] for key in (looks(n), looks(n)[:-1]))
        for scope in scopes
    }
    seeds: dict[tuple[str, ...], int] = {}
    # One count alone is that of too many things, unless they are icons.
    is_varied = kind != COUNT or len(set(counts.values())) > 1
    if counts[scopes[-1]] > (not is_varied):
        for node in forest.ranges[scopes[-1]]:
            if not is_varied and forest.text.length(node) > 1:
                continue
            for key in (looks(node)[:-1], looks(node)):
                found = {
                    scope: having[scope][key] if kind == COUNT else min(having[scope][key], 1)
                    for scope in scopes
                }
                if (
                    all(found[s] == counts[s] if kind == COUNT else found[s] <= counts[s] for s in scopes)
                    and forest.tags[node] != JSON
                ):
                    seeds.setdefault(key[:-1] if len(key) == 5 else key, node)
    return sorted(
        seeds.values(),
        key=lambda node: (
            -sum(having[s][looks(node)[:-1]] > 0 for s in scopes if counts[s]),
            forest.ends[node] - node,
        ),
    )[:_SEEDS]


def _scopes_showing(mark: int, pool: Pool, bits: int) -> set[int]:
    forest = pool.forest
    likes = (node for node in pool.nodes_in(bits) if forest.kind(node) == forest.kind(mark))
    return {forest.scope_of(node) for node in likes if not is_switched_off(forest.elements[node])}


class _TallyJudge(Judge):
    def __init__(self, pool: Pool, counts: dict[int, int], kind: str, seed: int) -> None:
        elements = pool.forest.elements
        having = pool.in_scopes(scope for scope, count in counts.items() if count)
        #: If every labelled mark is shown, one that waits to be shown is none. Folded icons still count.
        self.is_bare = kind != COUNT and len(_scopes_showing(seed, pool, having)) == sum(counts.values())
        labelled = pool.nodes_in(pool.in_scopes(counts)) if self.is_bare else []
        off = pool.bits_of(node for node in labelled if is_switched_off(elements[node]))
        self.counts = [(pool.in_scopes([scope]) & ~off, count) for scope, count in counts.items()]
        self.most = MAX_COUNT if kind == COUNT else 1
        super().__init__(pool, having, 0)

    def _examine(self, nodes: list[int]) -> None:
        """A mark gives no value to look at."""

    def _found(self, bits: int) -> list[int]:
        return [min((bits & scope).bit_count(), self.most) - count for scope, count in self.counts]

    def strays(self, bits: int) -> int:
        return sum(
            bits & scope
            for (scope, _), surplus in zip(self.counts, self._found(bits), strict=True)
            if surplus > 0
        )

    def _weigh(self, bits: int) -> Losses:
        surplus = self._found(bits)
        floor = LABEL_MISSED.of(sum(n < 0 for n in surplus), len(surplus))
        loss = floor + LABEL_WRONG.of(sum(n > 0 for n in surplus), len(surplus))
        return Losses(loss, floor, self._impurity(sum(n for n in surplus if n > 0)), loss)


def worded_columns(study: Study, target: Target, data: PageValues) -> list[Column]:
    """For a boolean: the slots whose few wordings go with the labels, such as "In stock" and "Sold out"."""
    forest, columns = study.forest, []
    labels = {scope: ones[0].label for scope, ones in target.wanted.items()}
    first = next(iter(labels))
    if len(set(labels.values())) > 1:
        for node in forest.ranges[first]:
            if not 0 < forest.text.length(node) <= _LONGEST_MARK or any(
                forest.tags[c] in BLOCKS for c in forest.children(node)
            ):
                continue
            members = study.template.slot_of(node).by_scope
            texts = {
                scope: str(found[0])
                for scope, nodes in members.items()
                if (found := study.values.of(nodes[:1], Reading())[0])
            }
            if not labels.keys() <= texts.keys() or folded(texts[first]) in data.values:
                continue
            page = forest.regions[first].page
            kind = Boolean.fitted(
                [(label, texts[scope]) for scope, label in labels.items()], list(texts.values()), page
            )
            if all(kind.read(texts[scope], page) is label for scope, label in labels.items()):
                variety = len(set(map(value_key, texts.values()))) / max(len(texts), 3)
                columns.append(
                    Column(
                        Reading(type=kind),
                        SLIGHT
                        + LABEL_WRONG.share * max(variety - 0.5, 0),  # Texts that all differ are titles.
                        node,
                        members,
                    )
                )
    return sorted(columns, key=lambda column: column.cost)[:_SEEDS]
