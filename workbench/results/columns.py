"""Columns that say what they hold and how it is shown."""

from collections.abc import Sequence
from typing import Literal, Self

Kind = type[str] | type[bool] | type[int] | type[float]
Align = Literal["left", "right"]

UNGROUPED = "d"
"""The format for whole numbers that name or place something: no thousands are marked."""

_CAPTIONS = {
    "ngram": "n-gram",
    "pmi": "PMI",
    "chi_square": "χ²",
    "log_likelihood": "log-likelihood",
    "t_score": "t-score",
    "log_dice": "logDice",
    "f1": "F1",
    "mattr": "MATTR",
}


class ResultColumn(str):
    """A column's name, with what is declared of it. Everywhere else it is the plain name.

    A column that is given as a plain name is judged by its values.
    """

    kind: Kind | None
    number_format: str | None
    align: Align | None
    is_hit: bool
    caption: str
    is_for_export: bool
    holds_labels: bool

    def __new__(
        cls,
        name: str,
        kind: Kind | None = None,
        number_format: str | None = None,
        *,
        align: Align | None = None,
        is_hit: bool = False,
        caption: str = "",
        is_for_export: bool = False,
        holds_labels: bool = False,
    ) -> Self:
        """
        Args:
            kind: The type of every value but None.
            number_format: A format, such as ".1%", for showing its numbers to people.
            align: Default: numbers to the right, and text to the left. Text that is aligned to
                the right keeps its end when it is cut.
            is_hit: Whether it holds what was searched for, which the TUI highlights.
            caption: Its heading in the TUI, where its name is not a student's word for it.
            is_for_export: Whether it is left out of a table for people, as one of too many.
            holds_labels: Whether a JSON list in it is a set of labels, which people see unquoted.
        """
        column = super().__new__(cls, name)
        column.kind, column.number_format = kind, number_format
        column.align, column.is_hit = align, is_hit
        column.is_for_export, column.holds_labels = is_for_export, holds_labels
        column.caption = caption or _CAPTIONS.get(name) or name.replace("_", " ")
        return column

    @staticmethod
    def of(name: str) -> "ResultColumn":
        return name if isinstance(name, ResultColumn) else ResultColumn(name)

    def is_right(self, *, has_numbers: bool) -> bool:
        if self.align:
            return self.align == "right"
        return self.kind in (int, float) if self.kind else has_numbers


def for_people(columns: Sequence[str]) -> list[str]:
    return [name for name in columns if not ResultColumn.of(name).is_for_export]


DOCUMENT = ResultColumn("document", int, UNGROUPED)
LEFT_CONTEXT = ResultColumn("left", str, align="right")
MATCH = ResultColumn("match", str, is_hit=True)
RIGHT_CONTEXT = ResultColumn("right", str)
CITATION = ResultColumn("citation", str)
