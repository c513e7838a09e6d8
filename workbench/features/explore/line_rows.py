"""A concordance's rows: made a page at a time for a screen, and a column at a time for a file."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.citations import Provenance
from workbench.corpus.contexts import Contexts, contexts_of, words_beside
from workbench.corpus.fields import Column
from workbench.corpus.lines import Lines
from workbench.corpus.passages import place_documents
from workbench.corpus.regions import OUTSIDE
from workbench.results.columns import (
    CITATION,
    DOCUMENT,
    LEFT_CONTEXT,
    MATCH,
    RIGHT_CONTEXT,
    UNGROUPED,
    ResultColumn,
)
from workbench.results.marks import SORT_MARKS, Marked, Span
from workbench.results.rows import PAGE, Block, Places, Row, Rows
from workbench.results.tables import shown
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.ordering import Place
from workbench_data.origins import is_origin_field

_MANY_ROWS, _SORTED_ROWS_AT_A_TIME = 10_000, 500_000
_CONTEXTS_IN_THE_PANE = 4
_BYTES_FOR_A_LINE, _BYTES_FOR_A_WORD = 500, 6


class LineRows:
    def __init__(
        self, lines: Lines, keys: Sequence[str | Place], context: int, reading: Call
    ) -> None:
        """`keys` are what the lines are sorted by, and `reading` opens any of their documents."""
        self._lines, self._context, self._reading = lines, context, reading
        self._whole, self.keys = lines.selection.whole, keys
        self._order = lines.order(keys) if keys else None
        self._places = [key for key in keys if isinstance(key, Place) and key != Place(0)]
        self._provenance = Provenance.of(self._whole, lines.distinct_documents)
        self.schemes = [
            name
            for name in lines.schemes
            if name in lines.named_schemes or lines.column(name).present
        ]
        """Those that were asked for, or in which any of these lines has a code."""
        self._keyed: dict[str, str | Place] = {name: name for name in self.schemes}
        self._keyed |= {str(place): place for place in self._places}
        for key in keys:
            name = lines.field_named(key) if isinstance(key, str) else None
            if name and name not in (*self._provenance.names, "document"):
                self._keyed[lines.column_name(name)] = key
        self._batch: tuple[Ints, dict[str, Any]] | None = None
        self._window: tuple[int, Contexts] | None = None
        """Many sorted lines, after the place of the first."""

    @property
    def columns(self) -> list[ResultColumn]:
        """The offsets are shown to whoever is coding, since `code` takes them."""
        is_coding = bool(self._lines.named_schemes)
        fields = map(self._lines.column_name, self._provenance.names)
        return [
            *(DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT),
            *(
                ResultColumn(n, int, UNGROUPED, is_for_export=not is_coding)
                for n in ("start", "end")
            ),
            CITATION,
            *(ResultColumn(n, is_for_export=n not in self.schemes) for n in self._keyed),
            *(ResultColumn(name, None, ".15g", is_for_export=True) for name in fields),
        ]

    @property
    def fields(self) -> list[str]:
        return [name for name in self._provenance.names if not is_origin_field(name)]

    def _lines_at(self, places: Ints) -> Ints:
        return places if self._order is None else self._order[places]

    def _in_order(self, values: Bools) -> Bools:
        return values if self._order is None else values[self._order]

    def hit_at(self, place: int) -> int:
        """The position in the corpus of the line in some row."""
        return int(self._lines.in_corpus.starts[self._lines_at(np.array([place]))[0]])

    def place_of(self, hit: int) -> int | None:
        places = np.flatnonzero(self._in_order(self._lines.in_corpus.starts == hit))
        return int(places[0]) if len(places) else None

    def first_without(self, scheme: str) -> int:
        """The row at which coding goes on."""
        codes = self._lines.column(scheme)
        if None not in codes.values:
            return 0
        return int(np.argmax(self._in_order(codes.codes == codes.values.index(None))))

    def rows(self) -> Rows:
        parts = {column: partial(self._part, column) for column in self.columns}
        return Rows.by_column(len(self._lines), self._fetch, parts)

    def _part(self, name: str, places: Places) -> Any:
        """The columns of a batch are asked for one after another, and made all at once."""
        wanted = self._listed(places)
        batch = self._batch
        if batch is None or not np.array_equal(batch[0], wanted):
            batch = self._batch = wanted, self._values(wanted)
        values = batch[1][name]
        return list(values) if isinstance(values, Column) else values

    def _listed(self, places: Places) -> Ints:
        if isinstance(places, slice):
            return np.arange(*places.indices(len(self._lines)))
        return places

    def _values(self, places: Ints) -> dict[str, Any]:
        lines, own = self._lines, self._lines_at(places)
        needed = len(places) * (_BYTES_FOR_A_LINE + _BYTES_FOR_A_WORD * 2 * self._context)
        lines.selection.check_room(f"Reading {len(places):,} lines at once", 0, besides=needed)
        texts = self._contexts(places)
        starts = lines.in_corpus.starts[own]
        citations, fields = self._provenance.at(starts)
        keyed = {name: lines.column(key) for name, key in self._keyed.items()}
        return {
            "document": self._whole.in_documents(starts)[0],
            **{name: getattr(texts, name) for name in ("left", "match", "right", "start", "end")},
            "citation": citations,
            **{name: Column(each.values, each.codes[own]) for name, each in keyed.items()},
            **{lines.column_name(name): fields[name] for name in self._provenance.names},
        }

    def _contexts(self, places: Ints) -> Contexts:
        """Each batch of sorted lines is from all over the corpus, so several are read together."""
        lines = self._lines

        def read(some: Places) -> Contexts:
            hits = lines.in_corpus.take(self._lines_at(self._listed(some)))
            return contexts_of(self._whole, hits, self._context, lines.progress)

        is_long_reading = len(places) > PAGE and places.max() >= _MANY_ROWS
        if not (self.keys and is_long_reading) or np.any(np.diff(places) < 0):
            return read(places)
        first, held = self._window or (0, None)
        if held is None or not first <= places[0] <= places[-1] < first + len(held.start):
            first = int(places[0])
            held = read(slice(first, max(first + _SORTED_ROWS_AT_A_TIME, places[-1] + 1)))
            self._window = first, held
        return held.take(places - first)

    def _fetch(self, indices: Sequence[int]) -> list[Row]:
        places = np.array(indices, np.int64)
        values, own = self._values(places), self._lines_at(places)
        if self._places and len(places) <= PAGE:
            self._mark_sort_words(self._lines.in_corpus.take(own), values)
        names = list(values)
        cells = (
            each.tolist() if isinstance(each, np.ndarray) else each for each in values.values()
        )
        rows = [Row(zip(names, each, strict=True)) for each in zip(*cells, strict=True)]
        for row, line in zip(rows, own.tolist(), strict=True):
            row.opens = self._reading.changed(document=row["document"], at=row["start"])
            row.word, row.detail = row["match"], partial(self._detail, line)
        return rows

    def _mark_sort_words(self, hits: Hits, values: dict[str, Any]) -> None:
        for (away, _), mark in zip(self._places, SORT_MARKS, strict=False):
            if 0 < abs(away) <= self._context:
                texts = values["left" if away < 0 else "right"]
                for at, (start, end) in words_beside(self._whole, hits, away, self._context):
                    earlier = getattr(texts[at], "spans", ())
                    texts[at] = Marked(texts[at], [*earlier, Span(start, end, mark)])

    def _detail(self, line: int) -> list[Block]:
        lines, hit = self._lines, self._lines.in_corpus.take(slice(line, line + 1))
        [document], [first] = (each.tolist() for each in self._whole.in_documents(hit.starts))
        _, fields = self._provenance.at(hit.starts)
        facts = {name: value for name, [value] in fields.items() if value not in (None, OUTSIDE)}
        rest = {name: value for name, value in facts.items() if name not in self._provenance.cited}
        placed = place_documents(lines.selection, [document])[document]
        end = first + int(hit.ends[0] - hit.starts[0])
        start, stop = placed.span(first, end)
        place = f"document {document}, {start}–{stop}"
        heading = " · ".join(filter(None, [place, shown(rest, "", {"": ".15g"})]))
        return [heading, placed.passage(first, end, _CONTEXTS_IN_THE_PANE * self._context)]
