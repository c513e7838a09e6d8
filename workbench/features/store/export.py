"""`export`: a corpus's documents with their fields."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.commands.about import described
from workbench.commands.effects import Writes, effects
from workbench.commands.options import CorpusName, Overwrite, Where
from workbench.corpus.field_reading import fields_in_use
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.texts import texts_of
from workbench.features.store.forms import EXPORT_FORM
from workbench.results import exports
from workbench.results.columns import UNGROUPED
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_storage.documents import StoredDocument, read_documents


@effects(Writes("path"))
@described(EXPORT_FORM)
def export(
    study: Study,
    corpus: CorpusName,
    path: Path | None = None,
    *,
    where: Where = None,
    raw: bool = False,
    overwrite: Overwrite = False,
) -> Result:
    """Give out a corpus's documents, or some of them, with all their fields.

    `add` reads the file back unchanged, in any format but Markdown.

    Args:
        path: A .csv, .tsv, .xlsx, .parquet, .jsonl, .json or .md file to write. Without it, the
            documents are the rows.
        raw: In CSV and TSV, put no ' before a text that a spreadsheet would run as a formula.

    Example:
        workbench export tweets --where label=neg --format jsonl --limit 3
    """
    selection = study.select(corpus, where)
    ids = selection.document_ids
    own, fields = _columns(selection)
    columns = ["document", *own, *fields]

    def row(document: StoredDocument) -> Row:
        values = {"document": document.id} | {name: getattr(document, name) for name in own}
        return Row(values | {column: document.fields.get(name) for column, name in fields.items()})

    def fetch(indices: Sequence[int]) -> list[Row]:
        wanted = ids[list(indices)].tolist()
        found = read_documents(study.store, wanted)
        if selection.cuts_documents:
            rows = np.unique(indices)
            kept = zip(ids[rows].tolist(), texts_of(selection, rows), strict=True)
            found = {id_: replace(found[id_], text=text) for id_, text in kept}
        return [row(found[id_]) if id_ in found else Row({"document": id_}) for id_ in wanted]

    result = Result(
        {"corpus": corpus, "documents": len(ids)},
        columns,
        Rows(len(ids), fetch),
        formats=dict.fromkeys(columns, UNGROUPED),
    )
    if path is None:
        return result
    exports.save(result, path, raw=raw, overwrite=overwrite, progress=study.progress)
    summary = result.summary | {"path": str(path)}
    return Result(summary, (), Rows.of(()), headline=f"Wrote {len(ids):,} documents to {path}")


def _columns(selection: Selection) -> tuple[list[str], dict[str, str]]:
    """The documents' own columns, and the field that each further column holds."""
    from workbench_storage.formats.columns.choosing import named_for
    from workbench_storage.formats.exported import NUMBER, ROLE_COLUMNS

    names = selection.corpus.fields
    # Row numbers under the name `id` are not taken for ids.
    has_row_numbers = "id" in names and not any(
        isinstance(v, str) for v in selection.field("id").values
    )
    suggestive = [name for name in names if not (name == "id" and has_row_numbers)]
    in_use = fields_in_use(selection, [c for r, c in ROLE_COLUMNS.items() if r != "text"])
    own = [
        column
        for role, column in ROLE_COLUMNS.items()
        # An empty column keeps a field with a name like its own from being taken for it.
        if role == "text" or column in names or named_for(role, suggestive) or column in in_use
    ]
    taken = {NUMBER, *own, *names}
    fields = {}
    for name in names:
        column = name
        if name in (NUMBER, *own):
            while column in taken:
                column = f"column_{column}"
        fields[column] = name
    return own, fields
