"""A result's rows, each with what lies behind it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeAlias, overload

from workbench.commands.call import Call
from workbench.results.columns import ResultColumn

if TYPE_CHECKING:
    import numpy as np

    from workbench.results.panels import Panel

PAGE = 100
_PAGES_KEPT = 50
_ROWS_AT_A_TIME = 5_000


class Term(str):
    """A row's word that was counted as a lemma, or as one part of speech."""

    attribute: str
    pos: str | None

    def __new__(cls, text: str, attribute: str = "word", pos: str | None = None) -> Self:
        term = super().__new__(cls, text)
        term.attribute, term.pos = attribute, pos
        return term


Block = str | Sequence[Mapping[str, Any]]
"""Part of a detail pane: a paragraph, or a small table as a list of rows."""


class Row(dict[str, Any]):
    """Values by column, and what lies behind them."""

    def __init__(
        self,
        values: Mapping[str, Any] | Iterable[tuple[str, Any]],
        *,
        opens: Call | None = None,
        word: str | None = None,
        detail: Callable[[], Sequence[Block]] | None = None,
        preview: "Callable[[], Sequence[Panel]] | None" = None,
    ) -> None:
        """
        Args:
            opens: The call that explains this row; Enter runs it.
            word: The word that this row is about; one key opens its profile.
            detail: Makes the pane that is shown while this row is selected.
            preview: Makes what is shown in spare width, if not simply the result that it opens.
        """
        super().__init__(values)
        self.opens, self.word, self.detail, self.preview = opens, word, detail, preview


Places: TypeAlias = "slice | np.ndarray[Any, Any]"
ColumnParts = Mapping[ResultColumn, Callable[[Places], Any]]
"""For each column, the way to its values at some places, as an array or list."""


class Rows(Sequence[Row]):
    """Rows that are made only when read, so that a million cost no more than a page."""

    def __init__(
        self,
        total: int,
        fetch: Callable[[Sequence[int]], list[Row]],
        columns: Mapping[str, Callable[[], Any]] | None = None,
    ) -> None:
        """
        Args:
            fetch: Makes the rows at these indices.
            columns: Quick ways to a whole column, as an array or list, for sorting and filtering.
        """
        self._total, self._fetch, self._columns = total, fetch, columns or {}
        self._parts: ColumnParts = {}
        self._pages: dict[int, list[Row]] = {}

    @classmethod
    def by_column(
        cls, total: int, fetch: Callable[[Sequence[int]], list[Row]], parts: ColumnParts
    ) -> Self:
        """Rows all of whose values can be had a column at a time, as exports then take them."""
        rows = cls(total, fetch, {name: partial(part, slice(None)) for name, part in parts.items()})
        rows._parts = parts
        return rows

    @classmethod
    def of(cls, rows: Iterable[Mapping[str, Any]]) -> Self:
        """Rows that are few enough to make at once."""
        made = [row if isinstance(row, Row) else Row(row) for row in rows]
        whole = cls(len(made), lambda indices: [made[index] for index in indices])
        whole._pages = {at // PAGE: made[at : at + PAGE] for at in range(0, len(made), PAGE)}
        return whole

    @classmethod
    def each(cls, total: int, make: Callable[[int], Row], **columns: Any) -> Self:
        """Rows made one by one from their index, with any columns that are at hand as arrays."""
        ready = {name: (lambda values=values: values) for name, values in columns.items()}
        return cls(total, lambda indices: [make(index) for index in indices], ready)

    def __len__(self) -> int:
        return self._total

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        picked = range(self._total)[index]
        if isinstance(picked, int):
            return self._fetch([picked])[0]
        return self._fetch(picked) if picked else []

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, self._total, _ROWS_AT_A_TIME):
            yield from self[start : start + _ROWS_AT_A_TIME]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        more = f" and {self._total - 10:,} more" if self._total > 10 else ""
        return f"{self[:10]}{more}"

    def page(self, number: int) -> list[Row]:
        """A page of rows, which is then kept at hand for a screen."""
        if (rows := self._pages.get(number)) is None:
            rows = self[number * PAGE : (number + 1) * PAGE]
            recent = dict(list(self._pages.items())[-_PAGES_KEPT:])
            self._pages = {**recent, number: rows}
        return rows

    def fetched(self, index: int) -> Row | None:
        """A row, if its page is at hand."""
        rows = self._pages.get(index // PAGE, [])
        return rows[index % PAGE] if index % PAGE < len(rows) else None

    def ready_column(self, name: str) -> Any | None:
        """A whole column, if it can be had without making every row."""
        return self._columns[name]() if name in self._columns else None

    @property
    def is_by_column(self) -> bool:
        return bool(self._parts)

    def columns_at(self, names: Sequence[str], places: slice) -> list[Any]:
        """For rows that are by column, each one's values: an array of numbers, or else a list."""
        import numpy as np

        values = []
        for column in map(ResultColumn.of, names):
            some = self._parts[column](places)
            is_numbers = column.kind in (int, float) and not (type(some) is list and None in some)
            values.append(np.asarray(some, column.kind) if is_numbers else some)
        return values

    def at(self, indices: "Sequence[int] | np.ndarray[Any, Any]") -> "Rows":
        """These rows, in this order."""
        import numpy as np

        order = np.asarray(indices, np.int64)

        def picked(name: str) -> Any:
            values = self._columns[name]()
            return values[order] if isinstance(values, np.ndarray) else [values[i] for i in order]

        def fetch(some: Sequence[int]) -> list[Row]:
            return self._fetch(order[list(some)].tolist())

        def reordered(part: Callable[[Places], Any]) -> Callable[[Places], Any]:
            return lambda places: part(order[places])

        if self._parts:
            parts = {column: reordered(part) for column, part in self._parts.items()}
            return Rows.by_column(len(order), fetch, parts)
        return Rows(len(order), fetch, {name: partial(picked, name) for name in self._columns})
