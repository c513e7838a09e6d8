"""`join`: a spreadsheet's columns as fields of a corpus."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from workbench.commands.about import described
from workbench.commands.effects import CORPUS, Changes, Destroys, effects
from workbench.commands.options import CorpusName
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.store.forms import JOIN_FORM
from workbench.results.columns import DOCUMENT, UNGROUPED
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_data.errors import ChoiceError
from workbench_storage.formats.options import DateOrder, ReadOptions

if TYPE_CHECKING:
    from workbench.ingest.joining.plan import JoinPlan


@dataclass(frozen=True, kw_only=True)
class SheetOptions:
    """How to read the sheet. Whatever is left out is recognised.

    Attributes:
        label: The column that becomes the documents' label, or "none".
        date: The column that becomes their date, or "none".
        label_separator: The character between several labels in a cell, or "none".
        date_order: Whether 01/02/2024 has its day first (dmy) or its month (mdy).
        sheet: The sheet of a workbook, by name or by number from 1.
        encoding: The encoding of the file, such as utf-8 or cp1252.
        delimiter: The character between its columns, or "tab".
        header: Its first row names its columns (--no-header: it does not).
    """

    label: str | None = None
    date: str | None = None
    label_separator: str | None = None
    date_order: DateOrder | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None


@effects(
    Changes(CORPUS, "corpus"),
    Destroys(CORPUS, "corpus", when="replace", loss="replaces fields of the corpus {corpus!r}"),
)
@described(JOIN_FORM)
def join(
    study: Study,
    corpus: CorpusName,
    file: Path,
    *,
    on: str | None = None,
    column: Sequence[str] = (),
    prefix: str = "",
    options: SheetOptions,
    replace: Annotated[bool, About(consent="replacing")] = False,
) -> Result:
    """Put a spreadsheet's columns on documents: metadata, or labels made elsewhere.

    Rows are matched by file name, id, document number, text or a field, and what did not match is
    listed. An empty cell changes nothing. The values stay with a document if its file changes.

    Args:
        file: A table, workbook, JSON or Parquet file, with a row for each document or file.
        on: The column to match by, or COLUMN=FIELD. Default: the one that matches.
        column: Join only this column.
        prefix: Put this before the name of each new field.
        replace: Replace values that the documents have already.

    Example:
        workbench copy tweets checked-tweets --sample 50
        workbench export checked-tweets to-check.csv --overwrite
        workbench join checked-tweets to-check.csv --column label --prefix second_
    """
    from workbench.ingest.joining.plan import plan_join
    from workbench.ingest.joining.reports import clash_message
    from workbench_storage.assigning import assign
    from workbench_storage.formats.sheets import open_sheet

    study.select(corpus)  # A bundled corpus is loaded first.
    with ExitStack() as stack, study.store.sole_writer(study.progress):
        sheet = open_sheet(file, ReadOptions(**asdict(options)), stack)
        selection = study.select(corpus)
        plan = plan_join(selection, sheet, study.progress, on=on, columns=column, prefix=prefix)
        if plan.clashes and not replace:
            kept = "Keep both with --prefix, or choose columns with --column."
            raise ChoiceError(
                f"{clash_message(plan, sheet.file.name)} {kept}", {"replace": "take the sheet's"}
            )
        plan.accept_clashes()
        if plan.changes:
            assign(study.store, selection.corpus.id, plan.changes, study.command)
    return _result(selection, plan, sheet.file.name, sheet.layout.notices)


def _result(selection: Selection, plan: "JoinPlan", sheet: str, notices: list[str]) -> Result:
    from workbench.ingest.joining.keys import FILE, TEXT
    from workbench.ingest.joining.reports import join_notices

    corpus, key, ids = selection.corpus.name, plan.key, selection.document_ids.tolist()
    without_row = [at for at, document in enumerate(ids) if document not in plan.offered]
    has_field = key.target != TEXT and key.target in selection.field_names
    names = selection.field(key.target if has_field else "source" if key.target == FILE else "key")

    def row(place: int) -> Row:
        if place < len(plan.unmatched):
            line, value, cause = plan.unmatched[place]
            value = None if value is None else str(value)
            return Row({"line": line, "document": None, "value": value, "cause": cause})
        at = without_row[place - len(plan.unmatched)]
        values = {"line": None, "document": ids[at], "value": names[at], "cause": "it has no row"}
        return Row(values, opens=call_named("read", corpus=corpus, document=ids[at]))

    summary = {
        "corpus": corpus,
        "on": key.column,
        "by": key.target,
        "matched": plan.matched,
        "unmatched": len(plan.unmatched),
        "documents": len(plan.offered),
        "documents_without_row": len(without_row),
        "changed": len(plan.changes),
        "replaced": len(plan.clashes),
        "fields": plan.fields,
    }
    return Result(
        summary,
        ("line", DOCUMENT, "value", "cause"),
        Rows.each(len(plan.unmatched) + len(without_row), row),
        headline=f"{quantity(plan.matched, 'row')} matched by {key.target}, "
        f"{len(plan.unmatched):,} unmatched; {quantity(len(plan.changes), 'document')} changed",
        actions=[
            Action(Key.FIELDS, "fields", call_named("fields", corpus=corpus)),
            Action(Key.DOCUMENTS, "documents", call_named("documents", corpus=corpus)),
        ],
        notices=[*notices, *join_notices(plan, sheet, len(without_row))],
        empty="Every row matched, and every document has a row.",
        formats={"line": UNGROUPED, "value": UNGROUPED},
    )
