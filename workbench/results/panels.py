"""Titled parts of a screen, for a result that has more to show than one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from workbench.results.result import Result
from workbench.results.rows import Block, Rows


@dataclass(frozen=True)
class Panel:
    """Rows, each of which opens what lies behind it, or else paragraphs."""

    title: str
    columns: Sequence[str] = ()
    rows: Rows = field(default_factory=lambda: Rows.of(()))
    formats: Mapping[str, str] = field(default_factory=dict)
    bar: str | None = None
    """The column that is drawn as a bar too."""
    headings: bool = False
    text: Sequence[Block] = ()
    """Shown above the rows, or in their place."""
    empty: str = ""
    is_wide: bool = False
    """Whether it needs the room of two, as lines of text do."""
    view: object = None
    """What a hand-written widget needs, such as a chart. Its type chooses the widget."""
    full_bar: float = 0.0
    """The value that fills a bar, unless a row has a larger one."""

    @classmethod
    def of(cls, title: str, result: Result, *columns: str, is_wide: bool = False) -> Self:
        """Another command's result, with some or all of its columns."""
        kept = [name for name in result.columns if not columns or name in columns]
        bar = result.bar if result.bar in kept else None
        return cls(
            title, kept, result.rows, result.formats, bar, empty=result.empty, is_wide=is_wide
        )
