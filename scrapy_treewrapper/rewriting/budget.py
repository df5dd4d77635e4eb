"""A count of steps that stops a search, at the same point on every machine."""

from ..errors import TreeWrapperError


class OverBudgetError(TreeWrapperError):
    """The work was stopped before it had an answer either way."""


class Budget:
    def __init__(self, steps: int, message: str) -> None:
        """`message` may hold `{steps}`."""
        self._steps = self._left = steps
        self._message = message

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise OverBudgetError(self._message.format(steps=f"{self._steps:,}"))
