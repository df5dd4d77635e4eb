import itertools

import numpy as np
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.relevance.fuzzy import Trapezoid, memberships
from scrapy_treewrapper.relevance.rule_files import built_in_rules

CLASSIC = built_in_rules("fuzzy-classic")
SYSTEMS = [CLASSIC.relevance, CLASSIC.position, built_in_rules("fuzzy").relevance]
# The centres of mass of the five output sets, each from its rectangle and triangles.
NONE, LOW, MEDIUM, HIGH, VERY_HIGH = 7 / 90, 0.25, 0.5, 0.75, 83 / 90


def infer(system, **values):
    return system.infer({name: np.array([value]) for name, value in values.items()}).item()


@pytest.mark.parametrize(
    ("title", "frequency", "emphasis", "position", "expected"),
    [
        (0, 0.1, 0, 1, NONE),
        (1, 1, 1, 0, VERY_HIGH),
        (1, 0.1, 0, 1, MEDIUM),
        (1, 0.1, 0, 0, LOW),
        (0, 0.5, 1, 0, HIGH),
        # Frequency is a quarter medium and three quarters high.
        (0, 0.75, 0, 1, 0.25 * LOW + 0.75 * MEDIUM),
        # Title and position are each half and half, so four rules fire at a quarter.
        (0.3, 1, 0, 0.5, (LOW + MEDIUM + HIGH + VERY_HIGH) / 4),
    ],
)
def test_values_worked_out_on_paper(title, frequency, emphasis, position, expected):
    found = infer(CLASSIC.relevance, title=title, frequency=frequency, emphasis=emphasis, position=position)
    assert found == pytest.approx(expected)


def test_the_start_and_the_end_are_preferential():
    standard = 19 / 75
    found = [infer(CLASSIC.position, line=line) for line in (0.1, 0.3, 0.5, 1)]
    assert found == pytest.approx([1 - standard, 0.5, standard, 1 - standard])


def test_the_31_rules_cover_the_36_cases_once():
    system = CLASSIC.relevance
    assert len(system.rules) == 31
    assert sum("position" not in rule.conditions for rule in system.rules) == 5
    for labels in itertools.product(*system.inputs.values()):
        case = dict(zip(system.inputs, labels, strict=True)).items()
        assert sum(rule.conditions.items() <= case for rule in system.rules) == 1


@pytest.mark.parametrize("system", SYSTEMS)
def test_against_scikit_fuzzy(system):
    random = np.random.RandomState(1)
    values = {name: np.r_[0, 1, 0.2, 0.6, random.rand(5000)] for name in system.inputs}
    universe = np.linspace(0, 1, 20_001)
    centres = {
        label: skfuzzy.defuzz(universe, skfuzzy.trapmf(universe, corners), "centroid")
        for label, corners in system.output.items()
    }
    weights = [
        np.prod(
            [skfuzzy.trapmf(values[name], system.inputs[name][label]) for name, label in asked.items()],
            axis=0,
        )
        for asked in (rule.conditions for rule in system.rules)
    ]
    expected = (
        np.array([centres[rule.conclusion] for rule in system.rules]) @ weights / np.sum(weights, axis=0)
    )
    assert system.infer(values) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("system", [SYSTEMS[0], SYSTEMS[2]])
@given(st.data())
def test_more_of_a_criterion_never_lowers_relevance(system, data):
    values = {name: data.draw(st.floats(0, 1)) for name in system.inputs}
    name = data.draw(st.sampled_from(list(system.inputs)))
    raised = values | {name: data.draw(st.floats(values[name], 1))}
    assert 0 <= infer(system, **values) <= infer(system, **raised) + 1e-9 <= 1 + 2e-9


def test_upright_sides_include_their_corner():
    degrees = memberships(np.array([Trapezoid(0.2, 0.2, 0.5, 0.5)]), np.array([0.19, 0.2, 0.5, 0.51]))
    assert degrees.tolist() == [[0, 1, 1, 0]]
