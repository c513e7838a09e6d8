"""The classes with which a field is labelled, in the order of their keys."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from dataclasses import field as defaulted
from typing import Self

from workbench.corpus.field_values import value_counts
from workbench.corpus.fields import identity
from workbench.corpus.selection import Selection
from workbench_data.labels import each_label, labels_in
from workbench_storage.field_settings import read_settings, write_settings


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
    encoder: str | None = None
    revision: str = ""
    """Of the pretrained model by whose vectors `label` learns, if not by words alone."""
    name_vectors: Mapping[str, Sequence[float]] = defaulted(default_factory=dict)
    """What that made of the classes' names."""

    def with_classes(self, names: Iterable[str]) -> Self:
        """New ones go last, so that no class's key changes."""
        return replace(self, classes=tuple(dict.fromkeys([*self.classes, *names])))

    def with_label(self, label: str) -> Self:
        """A field has sets of labels from its first one on."""
        names = each_label(label)
        return replace(self, several=self.several or len(names) > 1).with_classes(names)


def labelled_fields(selection: Selection) -> list[str]:
    """Those that have a scheme, the one labelled last at the end."""
    return list(read_settings(selection.store, selection.corpus.id))


def stored_scheme(selection: Selection, field: str) -> Scheme:
    own = read_settings(selection.store, selection.corpus.id).get(field, {})
    classes, declared = tuple(own.get("classes", ())), tuple(own.get("declared", ()))
    encoding = own.get("encoder"), own.get("revision", ""), own.get("name_vectors", {})
    return Scheme(field, classes, own.get("several", False), declared, own.get("seed"), *encoding)


def scheme_of(selection: Selection, field: str, declared: tuple[str, ...] = ()) -> Scheme:
    """The classes that are `declared` now or were remembered, and then any others in use."""
    stored, is_set = stored_scheme(selection, field), field in selection.field_names
    in_use = value_counts(selection.whole, field) if is_set else Counter[str]()
    has_sets = is_set and any(map(labels_in, selection.whole.field(field).values))
    several = stored.several or has_sets
    scheme = replace(
        stored, classes=declared, several=several, declared=declared or stored.declared
    )
    kept = (name for name in stored.classes if name in in_use or name in scheme.declared)
    return scheme.with_classes([*kept, *sorted(in_use, key=identity)])


def remember(selection: Selection, scheme: Scheme) -> None:
    """Keep it, as the corpus's last, if the store takes changes."""
    settings = asdict(scheme)
    field = settings.pop("field")
    is_kept = labelled_fields(selection)[-1:] == [field] and scheme == stored_scheme(
        selection, field
    )
    if selection.store.takes_changes and not is_kept:
        write_settings(selection.store, selection.corpus.id, field, settings)
