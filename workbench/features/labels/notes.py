"""Marks, notes and corrected labels. They belong to documents, so they outlive any run."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated

from workbench.commands.about import About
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
from workbench.commands.python_forms import NAMES
from workbench.corpus.fields import label_text
from workbench.corpus.selection import Selection
from workbench.corpus.settable import as_value, check_settable
from workbench.corpus.study import Study
from workbench.features.classify.options import DocumentId
from workbench.features.explore.reading import facts_of, read
from workbench.features.labels.coded_lines import codes
from workbench.results.columns import DOCUMENT, UNGROUPED
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_data.errors import WorkbenchError, listed, unknown
from workbench_data.labels import each_label
from workbench_data.origins import checked_field
from workbench_storage.assigning import correct_label
from workbench_storage.codes import count_codes
from workbench_storage.corpora import all_corpora
from workbench_storage.documents import read_texts
from workbench_storage.label_counts import label_counts
from workbench_storage.notes import Note, annotate, notes_on, read_all_notes, read_note
from workbench_storage.overlays import as_cell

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
    study.document(document)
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
    study.document(document)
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
    label: Annotated[str | None, About(python=NAMES)] = None,
    *,
    field: str = "label",
    restore: bool = False,
    new: bool = False,
    checked: bool = False,
) -> Result:
    """Label a document, or correct its label. The original is kept; `retrain` learns the new one.

    Args:
        label: The right label, or several as in '["food", "service"]'.
        field: The field that holds the label.
        restore: Put the original back.
        new: Allow a label, or a field, that no document has yet.
        checked: Record, in FIELD_checked, that this label or the present one has been checked.

    Example:
        workbench add tweets
        workbench relabel 12 pos
        workbench relabel 12 --restore
    """
    label = (label or "").strip() or None
    if restore == (label is not None or checked):
        raise WorkbenchError("relabel needs a LABEL or --restore.", "Give one of the two.")
    stored = study.document(document)
    [corpus] = [corpus for corpus in all_corpora(study.store) if corpus.id == stored.corpus_id]
    if restore:
        field = _field_to_restore(study, document, field)
    check_settable(corpus, field, is_new=new or restore)
    if label is not None:
        label = as_value(field, label)
        if not new:
            earlier = read_note(study.store, document, field)
            _check_known(study.select(corpus.name), field, label, earlier)
    also = {}
    if checked:
        if not (vouched := label or label_text(facts_of(stored).get(field))):
            raise WorkbenchError(f"Document {document} has no {field}.", "Give it a LABEL.")
        also[checked_field(field)] = as_cell(field, vouched)
        label = vouched
    change = correct_label(study.store, document, field, label, study.command, also)
    return _state(study, document, field, change=change.id if change else None)


def _field_to_restore(study: Study, document: int, field: str) -> str:
    """A document's only correction needs no naming."""
    if read_note(study.store, document, field).corrected_field:
        return field
    others = [name for each in notes_on(study.store, document) if (name := each.corrected_field)]
    if field == "label" and len(others) == 1:
        return others[0]
    raise WorkbenchError(
        f"The {field} of document {document} has not been corrected.",
        f"Name one that has with --field: {listed(others)}." if others else "",
    )


def _check_known(selection: Selection, field: str, label: str, earlier: Note) -> None:
    if field == "label":  # Its counts are kept, so no document is read.
        values: Iterable[str] = label_counts(selection.store, selection.corpus.id)
    else:
        values = selection.field(field).map(label_text).present
    known = {each for value in (*values, earlier.original_label) for each in each_label(value)}
    if others := set(each_label(label)) - known:
        fault = unknown(field, min(others), sorted(known))
        raise WorkbenchError(fault.message, f"{fault.hint} To begin a class, add --new.")


@effects(ReadsAll([NOTES]))
def notes(study: Study, corpus: CorpusName, *, mark: str | None = None) -> Result:
    """Every mark, note and corrected label of a corpus, ready to export.

    Args:
        mark: Only documents with this mark.

    Example:
        workbench notes tweets --format csv
    """
    corpus_id = study.corpus(corpus).id
    found, coded = read_all_notes(study.store, corpus_id), count_codes(study.store, corpus_id)
    kept = {document: its for document, its in found.items() if mark in (None, its[0].mark)}
    rows = [
        Row(
            {"document": document, **asdict(each), "text": text},
            opens=Call(read, corpus=corpus, document=document),
        )
        for (document, its), text in zip(
            kept.items(), read_texts(study.store, [*kept]), strict=True
        )
        for each in its
    ]
    return Result(
        {
            "marks": sum(bool(its[0].mark) for its in kept.values()),
            "notes": sum(bool(its[0].note) for its in kept.values()),
            "corrections": sum(bool(row["corrected_field"]) for row in rows),
            **({"codes": coded} if coded else {}),
        },
        [DOCUMENT, *asdict(Note()), "text"],
        Rows.of(rows),
        empty="Nothing yet. Use `mark`, `note` and `relabel`, or *, N and l in the error browser.",
        actions=[Action(None, "the coded lines", Call(codes, corpus=corpus))] if coded else [],
    )


def _state(study: Study, document: int, field: str | None = None, **more: int | None) -> Result:
    found = read_note(study.store, document, field) if field else notes_on(study.store, document)[0]
    return Result(
        {"document": document, **asdict(found), **more},
        formats={"document": UNGROUPED, "change": UNGROUPED},
    )
