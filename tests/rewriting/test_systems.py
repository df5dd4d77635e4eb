import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper import TreeWrapperError
from scrapy_treewrapper.rewriting import Rules, Term, TranslationSystem
from tests.support.terms import random_system, random_term

SWAP = TranslationSystem([("f($x, $y)", "g($y, $x)"), ("a", "b"), ("h($x)", "c")])


@pytest.mark.parametrize(
    ("before", "after", "derived"),
    [
        ("f(a, c)", "f(a, c)", True),  # Identity.
        ("u(a)", "u(b)", True),  # Congruence.
        ("f(a, f(c, a))", "g(g(a, c), b)", True),  # Application, with a choice at each place.
        ("h(f(a, a))", "c", True),
        ("f($p, $q)", "g($q, $p)", True),
        ("f($p, $q)", "g($p, $q)", False),
        ("b", "a", False),
        ("f(a)", "g(a)", False),
    ],
)
def test_derives(before, after, derived):
    assert SWAP.derives(before, after) is derived


def test_what_a_rule_writes_is_not_rewritten_again():
    chain = TranslationSystem([("a", "b"), ("b", "c")])
    assert not chain.derives("a", "c")
    assert str(chain.apply("f(a, b)")) == "f(b, c)"


def test_a_rule_for_any_term_is_applied_once_at_each_node():
    assert str(TranslationSystem([("$x", "h($x)")]).apply("u(a)")) == "h(u(h(a)))"


def test_apply_gives_a_derived_term():
    changed = 0
    for seed in range(200):
        rng = random.Random(seed)
        system, term = random_system(rng, 4, 2), random_term(rng, 4)
        assert system.derives(term, system.apply(term))
        changed += system.apply(term) != term
    assert changed > 50


def test_deep_terms():
    term = Term.parse("u(" * 5000 + "a" + ")" * 5000)
    rewritten = SWAP.apply(term)
    assert str(rewritten) == "u(" * 5000 + "b" + ")" * 5000
    assert SWAP.derives(term, rewritten)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (("f($x, $x)", "a"), "must be linear"),
        (("h($x)", "f($x, $x)"), "must be linear"),
        (("a", "h($x)"), "is not matched"),
        (("h($x*)", "a"), "neither a symbol nor a variable"),
        (("f(a, b", "a"), "bracket is not closed"),
        (("f(a,)", "a"), "label is missing"),
        (("a b", "a"), "b is out of place"),
    ],
)
def test_bad_rules_are_refused(rule, message):
    with pytest.raises(TreeWrapperError, match=message):
        TranslationSystem([rule])


@given(st.text('ab$(), "\\'))
def test_any_text_is_a_term_that_reads_back_or_an_error(written):
    try:
        term = Term.parse(written)
    except TreeWrapperError:
        return
    assert Term.parse(str(term)) == term


def test_a_system_rewrites_markup():
    system = TranslationSystem([("book(title($t), $a)", "book($a, name($t))")])
    rewritten = Rules.from_system(system).apply("<shelf><book><title>Tea</title><by>Ann</by></book></shelf>")
    assert rewritten == "<shelf><book><by>Ann</by><name>Tea</name></book></shelf>"
