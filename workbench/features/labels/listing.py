"""Documents as rows, with the fields that a result is about."""

from collections.abc import Sequence

from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.explore.documents import facts_of, read
from workbench.results.columns import DOCUMENT
from workbench.results.result import Row, Rows
from workbench.results.tables import shown
from workbench_storage.documents import StoredDocument, read_documents

_OPENING = 2_000


def listed_documents(
    study: Study, corpus: str, ids: Sequence[int], fields: Sequence[str]
) -> tuple[list[str], Rows]:
    """The columns and the rows, each of which opens its document."""
    columns = [DOCUMENT, *fields, "text"]

    def row(document: StoredDocument) -> Row:
        facts, opening = facts_of(document), document.text[:_OPENING].strip()
        return Row(
            {"document": document.id, **{name: facts.get(name) for name in fields}}
            | {"text": " ".join(opening.split())},
            opens=Call(read, corpus=corpus, document=document.id),
            detail=lambda: [shown(facts, "", {"": ".15g"}), opening],
        )

    def fetch(indices: Sequence[int]) -> list[Row]:
        wanted = [int(ids[index]) for index in indices]
        found, gone = read_documents(study.store, wanted), dict.fromkeys(columns)
        return [row(found[i]) if i in found else Row(gone | {"document": i}) for i in wanted]

    return columns, Rows(len(ids), fetch, {"document": lambda: ids})
