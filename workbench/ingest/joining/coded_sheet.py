"""The codes in a concordance that was exported, filled in and saved again."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.corpus.coding import DROPPED, LINE_COLUMNS, respelt, schemes_of
from workbench.corpus.passages import place_documents
from workbench.corpus.selection import Selection
from workbench.ingest.joining.line_places import (
    SheetLine,
    is_error,
    named_columns,
    numbered_columns,
    recognised_columns,
    whole_number,
)
from workbench.results.tables import quantity
from workbench_data.errors import WorkbenchError, listed
from workbench_data.numerals import as_number
from workbench_data.progress import Progress
from workbench_storage.codes import Line, Outcome
from workbench_storage.corpora import all_corpora
from workbench_storage.documents import read_documents, read_edits, read_texts
from workbench_storage.formats.columns.missing import MARKERS
from workbench_storage.formats.exported import unguarded
from workbench_storage.formats.records import Record
from workbench_storage.formats.sheets import Sheet
from workbench_storage.formats.values import as_label, plain_label, plain_name

_ROWS_EXAMINED, _NAMES_LISTED, _TEXTS_AT_A_TIME = 20, 10, 200
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?-[A-Z][a-z]{2}")


class SheetRow(NamedTuple):
    number: int
    """Its line in the file."""
    said: SheetLine
    codes: dict[str, str]


@dataclass
class CodedSheet:
    matched: int = 0
    empty: int = 0
    """The rows with no code, which change nothing."""
    unmatched: list[tuple[SheetRow, str]] = field(default_factory=list)
    """Each with the cause."""
    rows: dict[tuple[str, Line], SheetRow] = field(default_factory=dict)
    """By scheme and line."""
    notices: list[str] = field(default_factory=list)

    @property
    def wanted(self) -> dict[str, dict[Line, str]]:
        wanted: defaultdict[str, dict[Line, str]] = defaultdict(dict)
        for (scheme, line), row in self.rows.items():
            wanted[scheme][line] = row.codes[scheme]
        return wanted

    def report(self, outcome: Outcome, *, is_replacing: bool) -> Iterator[dict[str, Any]]:
        def told(row: SheetRow, line: Sequence[Any], scheme: str, **rest: Any) -> dict[str, Any]:
            place = dict(zip(("document", "start", "end"), line, strict=False))
            return {"line": row.number, **place, "match": row.said.match, "scheme": scheme, **rest}

        for row, cause in sorted(self.unmatched, key=lambda pair: pair[0].number):
            for scheme, code in row.codes.items():
                yield told(
                    row, row.said, scheme, was=None, code=code, outcome=f"unmatched: {cause}"
                )
        new = [each for each in outcome.made if each.before is None]
        for scheme, line, before, after in [*outcome.clashes, *new]:
            done = "coded" if before is None else "replaced" if is_replacing else "kept as it was"
            yield told(self.rows[scheme, line], line, scheme, was=before, code=after, outcome=done)


class _Spellings:
    """A scheme's codes, which a cell may have in other capitals or spaces, or 01 as 1."""

    def __init__(self, known: Sequence[str]) -> None:
        self.known, self.new = [DROPPED, *known], list[str]()
        self._usual = {plain_label(code): code for code in self.known}
        self._numbers = {as_number(code): code for code in known if as_number(code) is not None}
        self.markers = 0

    def of(self, cell: Any) -> str | None:
        if type(cell) is str and self._usual.get(cell) == cell:
            return cell
        if not (code := unguarded(as_label(cell) or "").strip()):
            return None
        if usual := self._usual.get(plain_label(code)) or self._numbers.get(as_number(code)):
            return usual
        if code in MARKERS:
            self.markers += 1
            return None
        code = self._usual[plain_label(code)] = respelt(code, ())
        self.new.append(code)
        return code

    def is_spoilt(self, code: str) -> bool:
        return code not in self.known and bool(is_error(code) or _DATE.fullmatch(code))


def read_coded_sheet(
    selection: Selection,
    sheet: Sheet,
    schemes: Sequence[str],
    column: str | None,
    progress: Progress,
) -> CodedSheet:
    records = list(sheet.rows())
    if not records:
        raise WorkbenchError(f"{sheet.file.name} has no rows.", "Give a sheet of coded lines.")
    names = list(dict.fromkeys([*(sheet.layout.names or ()), *(n for _, r in records for n in r)]))
    coding = _code_columns(selection, sheet, names, schemes, column)
    others = [name for name in names if name not in coding.values()]
    columns = _line_columns(selection, sheet, others, [r for _, r in records[:_ROWS_EXAMINED]])
    known = schemes_of(selection)
    spellings = {scheme: _Spellings(known.get(scheme, ())) for scheme in schemes}
    found, rows = CodedSheet(), []
    for number, record in records:
        cells = {scheme: spellings[scheme].of(record.get(name)) for scheme, name in coding.items()}
        if given := {scheme: code for scheme, code in cells.items() if code}:
            rows.append(SheetRow(number, SheetLine.of(record, columns), given))
    found.empty = len(records) - len(rows)
    _check_corpus(selection, sheet, rows)
    finder, by_line = _LineFinder(selection, rows), defaultdict(list)
    for done, row in enumerate(sorted(rows, key=lambda row: row.said.document or 0)):
        progress(f"Matching {sheet.file.name}", done, len(rows))
        if any(spellings[scheme].is_spoilt(code) for scheme, code in row.codes.items()):
            found.unmatched.append((row, "a spreadsheet has made a date or an error of its code"))
        elif isinstance(line := finder.line_of(row.said), str):
            found.unmatched.append((row, line))
        else:
            by_line[line].append(row)
    for line, own in by_line.items():
        _take(found, line, own)
    found.notices += _notices(found, spellings, finder.moved)
    return found


def _check_corpus(selection: Selection, sheet: Sheet, rows: Sequence[SheetRow]) -> None:
    numbers = [row.said.document for row in rows if row.said.document]
    if not numbers or not set(selection.document_ids.tolist()).isdisjoint(numbers):
        return
    owners = {each.corpus_id for each in read_documents(selection.store, numbers[:1]).values()}
    names = [corpus.name for corpus in all_corpora(selection.store) if corpus.id in owners]
    raise WorkbenchError(
        f"No row of {sheet.file.name} is of a document that {selection.corpus.name!r} has.",
        f"Document {numbers[0]} is in {names[0]!r}: if the sheet is from this store, name that."
        if names
        else "A text that is loaded anew has a new number. Put that in the column document: "
        "`documents` lists them.",
    )


def _take(found: CodedSheet, line: Line, rows: Sequence[SheetRow]) -> None:
    given = {pair for row in rows for pair in row.codes.items()}
    if len(given) > len(dict(given)):
        numbers = " and ".join(str(row.number) for row in rows[:_NAMES_LISTED])
        found.unmatched += [(row, f"lines {numbers} give it different codes") for row in rows]
        return
    found.matched += len(rows)
    found.rows |= {(scheme, line): row for row in rows for scheme in row.codes}


def _notices(found: CodedSheet, spellings: Mapping[str, _Spellings], moved: int) -> Iterator[str]:
    wanted = found.wanted
    for scheme, own in spellings.items():
        stored = set(wanted[scheme].values())
        if new := [code for code in own.new if code in stored]:
            yield f"New codes in {scheme!r}: {listed(new, _NAMES_LISTED)}."
        if own.markers:
            yield f"Taken as empty: {quantity(own.markers, 'cell')} of {scheme!r} such as NA."
    if moved:
        yield f"Found by their words, and not at their offsets: {quantity(moved, 'line')}."
    if found.unmatched:
        yield f"Not stored: {quantity(len(found.unmatched), 'row')} that did not match."


def _code_columns(
    selection: Selection, sheet: Sheet, names: list[str], schemes: Sequence[str], column: str | None
) -> dict[str, str]:
    if column and len(schemes) > 1:
        raise WorkbenchError("--column is for one scheme.", "Take the schemes one at a time.")
    found = {}
    for scheme in schemes:
        wanted = column or scheme
        alike = [n for n in names if n == wanted or plain_name(n) == plain_name(wanted) != ""]
        if not alike:
            added = [n for n in names if n not in LINE_COLUMNS and not selection.has_field(n)]
            raise WorkbenchError(
                f"{sheet.file.name} has no column {wanted!r}.",
                f"Name the one with the codes with --column: {listed(added or names, 20)}.",
            )
        found[scheme] = wanted if wanted in alike else alike[0]
    return found


def _line_columns(
    selection: Selection, sheet: Sheet, names: list[str], first: list[Record]
) -> dict[str, str]:
    columns = named_columns(names)
    if not {"document", "start", "end", "match"} <= columns.keys():
        first = [{name: record.get(name) for name in names} for record in first]
        numbers = {whole_number(r[name]) or 0 for name in numbered_columns(first) for r in first}
        ids = sorted(numbers & set(selection.document_ids.tolist()))
        texts = dict(zip(ids, read_texts(selection.store, ids), strict=True))
        columns = recognised_columns(first, columns, texts)
    has_words = "match" in columns and bool({"start", "left", "right"} & columns.keys())
    if "document" not in columns or not (has_words or {"start", "end"} <= columns.keys()):
        raise WorkbenchError(
            f"{sheet.file.name} does not say which lines its rows are.",
            "It needs the columns document, start and end, as `kwic --output` writes them.",
        )
    return columns


class _LineFinder:
    """It is asked for one document's lines after another's."""

    def __init__(self, selection: Selection, rows: Sequence[SheetRow]) -> None:
        self._selection = selection
        self._ids = set(selection.document_ids.tolist()) & {row.said.document for row in rows}
        self._in_order, self._texts = sorted(self._ids), dict[int, str]()
        self._edited = read_edits(selection.store, selection.corpus.id)
        self.moved = 0

    def _text(self, document: int) -> str:
        if document not in self._texts:
            first = bisect_left(self._in_order, document)
            ids = self._in_order[first : first + _TEXTS_AT_A_TIME]
            self._texts = dict(zip(ids, read_texts(self._selection.store, ids), strict=True))
        return self._texts[document]

    def line_of(self, said: SheetLine) -> Line | str:
        """Or why there is none."""
        document, start, end = said[:3]
        if document is None:
            return "it has no document number"
        if document not in self._ids:
            return "the corpus has no such document"
        text, is_edited = self._text(document), document in self._edited
        if is_edited and not (said.left or said.right):
            return "its document has been edited, and it has no context to be found by"
        if start is not None and end is None and said.match:
            end = start + len(said.match)
        if start is not None and end is not None:
            has_words = any(said[3:])
            if (
                said.is_at(text, start, end, is_edited=is_edited)
                if has_words
                else self._is_of_tokens(document, start, end)
            ):
                return document, start, end
        if span := said.found_in(text):
            self.moved += 1
            return document, *span
        return "its words are not in that document"

    def _is_of_tokens(self, document: int, start: int, end: int) -> bool:
        placed = place_documents(self._selection, [document])[document]
        return start < end and start in placed.starts and end in placed.ends
