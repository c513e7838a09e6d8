"""Marks, notes and corrected labels. They belong to documents, so they outlive any run."""

from dataclasses import asdict

from workbench.commands.call import Call
from workbench.commands.effects import (
    CORPUS,
    NOTES,
    Annotates,
    Changes,
    Destroys,
    ReadsAll,
    effects,
)
from workbench.commands.options import CorpusName
from workbench.corpus.fields import label_text
from workbench.corpus.study import Study
from workbench.features.classify.options import DocumentId
from workbench.features.explore.documents import read
from workbench.models.run import stored_document
from workbench.results.columns import DOCUMENT, UNGROUPED
from workbench.results.result import Result, Row, Rows
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.labels import each_label
from workbench_storage.corpora import all_corpora
from workbench_storage.documents import read_texts
from workbench_storage.notes import Note, annotate, correct_label, read_notes

DEFAULT_MARK = "check"


@effects(
    ReadsAll([CORPUS, NOTES]),
    Destroys(NOTES, loss="changes a mark"),
    Annotates("mark", lambda call: None if call.value("clear") else call.value("name"), "mark"),
)
def mark(
    study: Study, document: DocumentId, name: str = DEFAULT_MARK, *, clear: bool = False
) -> Result:
    """Mark a document, to find it again with `errors --mark` or `notes`.

    Args:
        name: A word for the kind of case, such as sarcasm.
        clear: Take its mark off.

    Example:
        workbench add tweets
        workbench mark 12 sarcasm
    """
    stored_document(study, document)
    annotate(study.store, document, mark=None if clear else name.strip() or None)
    return _state(study, document)


@effects(
    ReadsAll([CORPUS, NOTES]),
    Destroys(NOTES, loss="changes a note"),
    Annotates("note", lambda call: call.value("text").strip(), "note"),
)
def note(study: Study, document: DocumentId, text: str) -> Result:
    """Write a note on a document, in place of any that it has.

    Args:
        text: The note; an empty one removes it.

    Example:
        workbench add tweets
        workbench note 12 "the praise is ironic"
    """
    stored_document(study, document)
    annotate(study.store, document, note=text.strip() or None)
    return _state(study, document)


@effects(
    ReadsAll([CORPUS, NOTES]),
    Destroys(CORPUS, loss="changes a label"),
    Changes(NOTES),
    Annotates("corrected", lambda call: call.value("label"), "corrected_label"),
)
def relabel(
    study: Study,
    document: DocumentId,
    label: str | None = None,
    *,
    field: str = "label",
    restore: bool = False,
    new: bool = False,
) -> Result:
    """Correct a document's label. The original is kept; `retrain` then learns from the new one.

    Args:
        label: The right label, or several as in '["food", "service"]'.
        field: The field that holds the label.
        restore: Put the original back.
        new: Allow a label that no document has yet.

    Example:
        workbench add tweets
        workbench relabel 12 pos
        workbench relabel 12 --restore
    """
    label = (label or "").strip() or None
    if restore == (label is not None):
        raise WorkbenchError("relabel needs a LABEL or --restore.", "Give one of the two.")
    corpus_id = stored_document(study, document).corpus_id
    [corpus] = [corpus for corpus in all_corpora(study.store) if corpus.id == corpus_id]
    earlier = read_notes(study.store, corpus_id).get(document, Note())
    if restore and not earlier.corrected_field:
        raise WorkbenchError(f"The label of document {document} has not been corrected.")
    if label is not None:
        if field != "label" and field not in corpus.fields:
            raise unknown("field", field, ["label", *corpus.fields])
        if earlier.corrected_field not in (None, field):
            raise WorkbenchError(
                f"Document {document} already has a correction to {earlier.corrected_field!r}.",
                "A document holds one; undo that with --restore.",
            )
        values = study.select(corpus.name).field(field).map(label_text).present
        known = {each for value in (*values, earlier.original_label) for each in each_label(value)}
        if not new and (others := set(each_label(label)) - known):
            fault = unknown(field, min(others), sorted(known))
            raise WorkbenchError(fault.message, f"{fault.hint} To begin a class, add --new.")
    correct_label(study.store, document, field, label)
    return _state(study, document)


@effects(ReadsAll([NOTES]))
def notes(study: Study, corpus: CorpusName, *, mark: str | None = None) -> Result:
    """Every mark, note and corrected label of a corpus, ready to export.

    Args:
        mark: Only documents with this mark.

    Example:
        workbench notes tweets --format csv
    """
    found = read_notes(study.store, study.corpus(corpus).id)
    kept = {document: each for document, each in found.items() if mark in (None, each.mark)}
    rows = [
        Row(
            {"document": document, **asdict(each), "text": text},
            opens=Call(read, corpus=corpus, document=document),
        )
        for (document, each), text in zip(
            kept.items(), read_texts(study.store, [*kept]), strict=True
        )
    ]
    return Result(
        {
            "marks": sum(bool(each.mark) for each in kept.values()),
            "notes": sum(bool(each.note) for each in kept.values()),
            "corrections": sum(bool(each.corrected_field) for each in kept.values()),
        },
        [DOCUMENT, *asdict(Note()), "text"],
        Rows.of(rows),
        empty="Nothing yet. Use `mark`, `note` and `relabel`, or m, t and r in the error browser.",
    )


def _state(study: Study, document: int) -> Result:
    found = read_notes(study.store, stored_document(study, document).corpus_id)
    return Result(
        {"document": document, **asdict(found.get(document, Note()))},
        formats={"document": UNGROUPED},
    )
