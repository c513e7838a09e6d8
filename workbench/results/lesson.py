"""What is said beside a result that is one step of a lab or script."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.commands.call import Call


class Entry(NamedTuple):
    """A step, as the table of contents has it."""

    section: str
    title: str


@dataclass(frozen=True)
class Lesson:
    title: str
    contents: Call
    """It lists the steps, and opens one when it is given that one's number as `step`."""
    entries: Sequence[Entry]
    index: int
    """Which of the entries this is."""
    notes: Sequence[str]
    command: str

    @property
    def entry(self) -> Entry:
        return self.entries[self.index]

    @property
    def places(self) -> list[str]:
        """For the trail of titles."""
        return [self.title]

    def opening(self, index: int) -> Call:
        return self.contents.changed(step=index + 1)
