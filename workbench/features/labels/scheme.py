"""The classes with which a field is labelled, in the order of their keys."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from workbench.corpus.field_values import examples_of, field_counts, value_counts
from workbench.corpus.fields import identity, label_text
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.run import stored_document
from workbench_data.labels import labels_in
from workbench_data.origins import CONFIDENCE_SUFFIX, checked_field, is_origin_field
from workbench_storage.field_settings import read_settings, write_settings
from workbench_storage.notes import read_note
from workbench_storage.store import Store

_OPENING_CHARACTERS = 300


@dataclass(frozen=True)
class Scheme:
    field: str
    classes: tuple[str, ...] = ()
    several: bool = False
    """Whether a document may have more than one of them."""
    declared: tuple[str, ...] = ()
    """The classes that stay while no document has them. Any other may have been a slip."""
    seed: int | None = None
    """That by which documents are drawn for testing, once `label` has been run."""

    def with_classes(self, names: Iterable[str]) -> Self:
        """New ones go last, so that no class's key changes."""
        return replace(self, classes=tuple(dict.fromkeys([*self.classes, *names])))


def last_field(study: Study, corpus: str) -> str:
    """The field of a corpus that was labelled last."""
    return next(reversed(read_settings(study.store, study.corpus(corpus).id)), "label")


def scheme_of(selection: Selection, field: str) -> Scheme:
    """The classes that were remembered, and then any others that the corpus's documents have."""
    stored = _stored(selection.store, selection.corpus.id, field)
    is_set = field in selection.field_names
    in_use = value_counts(selection.whole, field) if is_set else Counter[str]()
    has_sets = is_set and any(map(labels_in, selection.whole.field(field).values))
    kept = tuple(name for name in stored.classes if name in in_use or name in stored.declared)
    scheme = replace(stored, classes=kept, several=stored.several or has_sets)
    return scheme.with_classes(sorted(in_use, key=identity))


def _stored(store: Store, corpus_id: int, field: str) -> Scheme:
    own = read_settings(store, corpus_id).get(field, {})
    classes, declared = tuple(own.get("classes", ())), tuple(own.get("declared", ()))
    return Scheme(field, classes, own.get("several", False), declared, own.get("seed"))


def remember(selection: Selection, scheme: Scheme) -> None:
    """Keep it, as the corpus's last, if the store takes changes."""
    store, corpus_id, settings = selection.store, selection.corpus.id, asdict(scheme)
    field = settings.pop("field")
    is_last = [*read_settings(store, corpus_id)][-1:] == [field]
    if store.takes_changes and not (is_last and scheme == _stored(store, corpus_id, field)):
        write_settings(store, corpus_id, field, settings)


def remember_classes(study: Study, corpus: str, field: str, classes: Iterable[str]) -> None:
    selection = study.select(corpus)
    remember(selection, _stored(study.store, selection.corpus.id, field).with_classes(classes))


def label_fields(selection: Selection) -> list[tuple[str, str]]:
    """The fields that might hold labels, each with some of its values."""
    counts = field_counts(selection)
    names = [
        "label",
        *read_settings(selection.store, selection.corpus.id),
        *selection.corpus.fields,
    ]
    return [
        (name, examples_of(counts.get(name) or Counter()))
        for name in dict.fromkeys(names)
        if not is_origin_field(name) and not name.endswith((CONFIDENCE_SUFFIX, checked_field("")))
    ]


def standing_of(study: Study, document: int, field: str) -> dict[str, Any]:
    """What has been said of a document so far, and how it begins."""
    stored, note = stored_document(study, document), read_note(study.store, document, field)
    return {
        "label": label_text(stored.label if field == "label" else stored.fields.get(field)),
        "original": note.original_label,
        "corrected": note.corrected_label,
        "mark": note.mark,
        "note": note.note,
        "text": " ".join(stored.text[:_OPENING_CHARACTERS].split()),
    }
