import itertools
import random

import pytest

from scrapy_treewrapper.rewriting import Term, erasing_solver
from scrapy_treewrapper.rewriting.budget import OverBudgetError
from scrapy_treewrapper.rewriting.comparison import outline
from scrapy_treewrapper.rewriting.erasing_solver import solve
from scrapy_treewrapper.rewriting.terms import TOP, is_element, preorder
from tests.support.terms import erased, random_tree


def string(letters):
    return Term(TOP, map(Term, letters))


def is_one_to_one(renaming):
    names = [name for name in renaming.values() if name]
    return len(names) == len(set(names))


def labels_of(tree):
    return sorted({node.label for node in preorder(tree) if is_element(node)})


def test_rules_apply_all_at_once_and_children_take_a_deleted_nodes_place():
    tree = Term.parse("root(a(b(c, a)), c(b))")
    assert str(erased(tree, {"a": "c", "c": "a", "b": None})) == "root(c(a, c), a)"


@pytest.mark.parametrize("text_share", [0.0, 0.3])
def test_agrees_with_brute_force(text_share):
    answers = set()
    for seed in range(400):
        rng = random.Random(seed)
        source = random_tree(rng, rng.choices("abcd", k=rng.randint(1, 8)), text_share)
        if seed % 2:
            goal = random_tree(rng, rng.choices("abx", k=rng.randint(0, 4)), text_share)
        else:
            goal = erased(source, {label: rng.choice(["a", "b", "x", None]) for label in "abcd"})
        labels = labels_of(source)
        every = itertools.product([None, *labels_of(goal)], repeat=len(labels))
        renamings = [dict(zip(labels, names, strict=True)) for names in every]
        right = [renaming for renaming in renamings if outline(erased(source, renaming)) == outline(goal)]
        for one_to_one in (False, True):
            allowed = [renaming for renaming in right if is_one_to_one(renaming) or not one_to_one]
            found = solve([(source, goal)], one_to_one=one_to_one)
            assert found in allowed if allowed else found is None, seed
        answers.add((bool(right), any(map(is_one_to_one, right))))
    assert answers == {(False, False), (True, False), (True, True)}


def test_one_renaming_must_fit_all_pairs():
    first = (string("ab"), string("x"))
    assert solve([first, (string("bb"), string("xx"))], one_to_one=False) == {"a": None, "b": "x"}
    assert solve([first, (string("aa"), string("x"))], one_to_one=False) is None


@pytest.mark.parametrize("names", [1, 10, 1000])
@pytest.mark.parametrize("text_share", [0.0, 0.5])
def test_a_page_sized_tree_with_40_tags_is_within_the_budget(names, text_share):
    rng = random.Random(names)
    tags = [f"t{number}" for number in range(40)]
    source = random_tree(rng, rng.choices(tags, k=2000), text_share)
    goal = erased(source, {tag: f"n{rng.randrange(names)}" if rng.random() < 0.6 else None for tag in tags})
    assert outline(erased(source, solve([(source, goal)], one_to_one=False))) == outline(goal)
    spoiled = Term(TOP, [*goal.children, Term("extra", [Term("n0")])])
    assert solve([(source, spoiled)], one_to_one=True) is None


def test_strings_whose_intervals_overlap_little_take_polynomial_work():
    """Theorem 2. Trying the 2^200 choices in turn would use up the budget long before the flaw at the end."""
    source = [f"s{number}" for number in range(200) for _ in range(2)]
    goal = [f"g{number}" for number in range(100) for _ in range(2)]
    goal[-3], goal[-2] = goal[-2], goal[-3]
    assert solve([(string(source), string(goal))], one_to_one=True) is None


def test_a_hard_problem_stops_at_the_budget(monkeypatch):
    monkeypatch.setattr(erasing_solver, "SEARCH_STEPS", 50_000)
    letters = [f"s{number}" for number in range(40)]
    source = string([*letters, *reversed(letters)])
    with pytest.raises(OverBudgetError, match="budget of 53,200 steps, before finding rules or ruling"):
        solve([(source, string("xy" * 20))], one_to_one=False)
