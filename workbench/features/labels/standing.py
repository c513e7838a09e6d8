"""What the keys that label a document need to know of it and of its corpus."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from workbench.corpus.field_values import examples_of, field_counts
from workbench.corpus.fields import label_text
from workbench.corpus.schemes import labelled_fields, remember, stored_scheme
from workbench.corpus.study import Study
from workbench_data.origins import CONFIDENCE_SUFFIX, checked_field, is_origin_field
from workbench_storage.corpora import all_corpora
from workbench_storage.notes import read_note

_OPENING_CHARACTERS, _MOST_CLASSES = 300, 1_000


def corpus_of(study: Study, document: int) -> str:
    corpus_id = study.document(document).corpus_id
    return next(corpus.name for corpus in all_corpora(study.store) if corpus.id == corpus_id)


def last_field(study: Study, corpus: str) -> str:
    """The field of a corpus that was labelled last."""
    return ["label", *labelled_fields(study.select(corpus))][-1]


def remember_classes(study: Study, corpus: str, field: str, classes: Iterable[str]) -> None:
    selection = study.select(corpus)
    remember(selection, stored_scheme(selection, field).with_classes(classes))


def label_fields(study: Study, corpus: str) -> list[tuple[str, str]]:
    """The fields that might hold labels, each with some of its values."""
    selection = study.select(corpus)
    counts = field_counts(selection)
    return [
        (name, examples_of(counts.get(name) or Counter()))
        for name in dict.fromkeys(["label", *labelled_fields(selection), *selection.corpus.fields])
        if not is_origin_field(name)
        and not name.endswith((CONFIDENCE_SUFFIX, checked_field("")))
        and len(counts.get(name) or ()) <= _MOST_CLASSES
    ]


def standing_of(study: Study, document: int, field: str) -> dict[str, Any]:
    """What has been said of a document so far, and how it begins."""
    stored, note = study.document(document), read_note(study.store, document, field)
    return {
        "label": label_text(stored.label if field == "label" else stored.fields.get(field)),
        "original": note.original_label,
        "corrected": note.corrected_label,
        "mark": note.mark,
        "note": note.note,
        "text": " ".join(stored.text[:_OPENING_CHARACTERS].split()),
    }
