"""A test with its grade and its price."""

from __future__ import annotations

from typing import NamedTuple

from ...wrappers.paths import Test
from ..costs import Grade, Price


class GradedTest(NamedTuple):
    test: Test
    grade: Grade
    #: Its grade's, and more if something speaks against it.
    price: Price

    @property
    def is_telling(self) -> bool:
        return self.price.factor <= Grade.HINT.value.factor

    def plus(self, cost: float, factor: float = 1.0) -> GradedTest:
        return GradedTest(self.test, self.grade, self.price.plus(cost, factor))


def graded(test: Test, grade: Grade) -> GradedTest:
    return GradedTest(test, grade, grade.value)


def wording_of(test: Test) -> str:
    return " ".join(test.texts) or test.name


def innermost(test: Test) -> Test:
    """The test that carries the words: for `:has(b.price)`, that of the class."""
    return test.step.tests[0] if test.step and test.step.tests else test
