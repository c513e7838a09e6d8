"""`export`: a corpus's documents with their fields."""

from collections.abc import Sequence
from pathlib import Path

from workbench import exports
from workbench.features.options import CorpusName, Overwrite, Where
from workbench.results import Result, Row, Rows
from workbench.study import Study
from workbench_storage.documents import StoredDocument, read_documents

_OWN = ("label", "date", "split")


def export(
    study: Study,
    corpus: CorpusName,
    path: Path | None = None,
    *,
    where: Where = None,
    overwrite: Overwrite = False,
) -> Result:
    """Give out a corpus's documents, or some of them, with all their fields.

    Args:
        path: A .csv, .jsonl, .json or .md file to write. Without it, the documents are the rows.

    Example:
        workbench export tweets --where label=neg --format jsonl --limit 3
    """
    selection = study.select(corpus, where)
    ids = selection.document_ids
    own = [name for name in _OWN if any(value is not None for value in selection.field(name))]
    columns = list(dict.fromkeys(["document", *own, "text", *selection.corpus.fields]))

    def row(document: StoredDocument) -> Row:
        values = document.fields | {name: getattr(document, name) for name in (*own, "text")}
        values["document"] = document.id
        return Row((name, values.get(name)) for name in columns)

    def fetch(indices: Sequence[int]) -> list[Row]:
        wanted = ids[list(indices)].tolist()
        found = read_documents(study.store, wanted)
        return [row(found[id_]) if id_ in found else Row({"document": id_}) for id_ in wanted]

    result = Result({"corpus": corpus, "documents": len(ids)}, columns, Rows(len(ids), fetch))
    if path is None:
        return result
    exports.save(result, path, overwrite=overwrite, progress=study.progress)
    summary = result.summary | {"path": str(path)}
    return Result(summary, (), Rows.of(()), headline=f"Wrote {len(ids):,} documents to {path}")
