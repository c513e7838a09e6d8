"""The work that matching may take. It is counted in ways moved by one step."""

from collections.abc import Callable

from workbench_data.errors import WorkbenchError

_FOR_A_TOKEN = 150
_BESIDES = 100_000_000
_OF_A_STEP = 2_000
"""A step with no ways costs about as much as moving so many."""


class Budget:
    """A pass over the text earns its share as it goes, so one that overspends is stopped early."""

    def __init__(self, tokens: int, checkpoint: Callable[[], None]) -> None:
        self._checkpoint = checkpoint
        self._left = _BESIDES + _FOR_A_TOKEN * tokens
        self.begin_pass()

    def begin_pass(self) -> None:
        self._spent = self._reached = 0

    def reach(self, position: int) -> None:
        self._reached = position

    def spend(self, work: int) -> None:
        self._checkpoint()
        self._left -= work + _OF_A_STEP
        self._spent += work + _OF_A_STEP
        if self._left < 0 or self._spent > _BESIDES + _FOR_A_TOKEN * self._reached:
            raise WorkbenchError(
                "The query has too many ways to match, and was stopped.",
                "Add within s, give its repeats smaller counts, put no repeat in a repeat, "
                'and list words as "a|b|c".',
            )
