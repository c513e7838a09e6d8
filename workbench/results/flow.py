"""Rows that are made while they are written out, so that any number pass in constant memory."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TextIO

from workbench.results.exports import Format, write_table
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_data.errors import listed
from workbench_storage.store import to_json


@dataclass(frozen=True)
class Flow:
    """It can be read only once: written as it comes, or gathered into an ordinary result."""

    pages: Iterator[Rows]
    columns: Callable[[], Sequence[str]]
    """As far as they can be known before any page is read, which may take a while."""
    ending: Callable[[Rows], Result]
    """The result that has these rows, with the columns, summary and notices of all that passed."""

    @staticmethod
    def can_be_written(form: Format) -> bool:
        """The other formats begin with what is known only at the end, such as the summary."""
        return form in ("csv", "tsv", "jsonl")

    def gathered(self, limit: int = 0) -> Result:
        """With a `limit`, all rows are counted but only so many first ones can be read."""
        pages, starts, total = [], [], 0
        for page in self.pages:
            if not limit or total < limit:
                pages.append(page)
                starts.append(total)
            total += len(page)

        def row(index: int) -> Row:
            number = bisect_right(starts, index) - 1
            return pages[number][index - starts[number]]

        return self.ending(Rows.each(total, row))

    def write(
        self,
        file: TextIO,
        form: Format,
        *,
        limit: int = 0,
        raw: bool = False,
        before_page: Callable[[], None] = lambda: None,
    ) -> Result:
        """Write the first `limit` rows (0: all). The result that is left has none."""
        pages = self._flushed(file, limit, before_page)
        if form == "jsonl":
            for rows in pages:
                file.write("\n".join(map(to_json, rows)) + "\n")
            return self.ending(Rows.of(()))
        columns = self.columns()

        def by_column(rows: list[Row]) -> list[Any]:
            return [[row.get(name) for row in rows] for name in columns]

        before_page()
        write_table(columns, map(by_column, pages), file, form, raw=raw)
        result = self.ending(Rows.of(()))
        if late := [name for name in result.columns if name not in columns]:
            result.failed = True
            result.notices = [
                *result.notices,
                f"Some columns first came after the header was written, and are missing: "
                f"{listed(late, 10)}. Give the input as a file, or use --format jsonl.",
            ]
        return result

    def _flushed(
        self, file: TextIO, limit: int, before_page: Callable[[], None]
    ) -> Iterator[list[Row]]:
        """Each page reaches the file's reader before the next is waited for."""
        left = limit
        for page in self.pages:
            before_page()
            yield page[: left or None]
            file.flush()
            if limit and (left := left - len(page)) <= 0:
                return
