import random

import pytest

from scrapy_treewrapper import TreeWrapperError
from scrapy_treewrapper.rewriting import TranslationSystem, learn_from_teacher, queries
from tests.support.terms import HiddenSystem, random_system, random_term


@pytest.mark.parametrize("k", [1, 2, 3])
def test_hidden_systems_are_identified_within_the_bounds_of_theorem_4(k):
    for seed in range(40):
        rng = random.Random(seed)
        hidden = random_system(rng, rng.randint(1, 6), k)
        teacher = HiddenSystem(hidden, seed)
        learned = learn_from_teacher(teacher, max_variables=k)
        assert all(learned.derives(*rule) for rule in hidden.rules)
        assert all(hidden.derives(*rule) for rule in learned.rules)
        for term in (random_term(rng, 3) for _ in range(10)):
            assert learned.derives(term, hidden.apply(term))
            assert hidden.derives(term, learned.apply(term))
        assert teacher.equivalence_queries <= len(hidden.rules) + 1
        assert all(asked <= k * nodes ** (2 * k) for nodes, asked in teacher.rounds)


def test_the_most_general_rule_is_kept_alone():
    teacher = HiddenSystem(TranslationSystem([("f($a, h($b))", "g($b, $a)")]))
    assert repr(learn_from_teacher(teacher)) == "TranslationSystem([('f($1, h($2))', 'g($2, $1)')])"


def test_counterexamples_may_hold_variables():
    class Plain(HiddenSystem):
        def _disguised(self, rule):
            return rule

    hidden = TranslationSystem([("f($2, $1)", "g($1, $2)"), ("h($1)", "a")])
    learned = learn_from_teacher(Plain(hidden))
    assert all(learned.derives(*rule) for rule in hidden.rules)


def test_too_few_variables_end_in_an_error(monkeypatch):
    monkeypatch.setattr(queries, "MAX_RULES", 20)
    with pytest.raises(TreeWrapperError, match="Raise max_variables"):
        learn_from_teacher(HiddenSystem(TranslationSystem([("f($x, $y)", "g($y, $x)")])), max_variables=1)


def test_a_teacher_that_contradicts_itself_is_told_so():
    class Contrary:
        def accepts(self, before, after):
            return False

        def counterexample(self, hypothesis):
            return "a", "b"

    with pytest.raises(TreeWrapperError, match="a -> b contradicts"):
        learn_from_teacher(Contrary())
