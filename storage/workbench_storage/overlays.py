"""What a user has put over the cells of a document's source. It outlasts changes to the files.

A document shows its source's cells, then what a join, a rule or a model has assigned, and over
both a person's corrections. Whatever lies beneath is kept, so each can be taken off again.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, update

from workbench_data.labels import labels_in
from workbench_data.origins import Giver, Origin, confidence_field, origin_field, origin_in
from workbench_storage.bulk import among
from workbench_storage.formats.values import as_field, as_label, plain_label
from workbench_storage.holdings import Cells
from workbench_storage.schema import assignments
from workbench_storage.store import to_json

Values = Mapping[str, Any]
"""By field, with `label`, `date` and `split` among them. None takes a value away."""

_BY_A_PERSON = Origin(Giver.PERSON)

# Written out, since building them would take longer than all else that a key press does.
_READ = """SELECT id, source_id, key, label, date, split, fields, originals, assigned, corrected
    FROM documents LEFT JOIN assignments ON document_id = id
    WHERE id IN (SELECT value FROM json_each(?))"""
_LABEL_FIELDS = """SELECT id, json_extract(state, '$.label_fields') FROM sources
    WHERE id IN (SELECT value FROM json_each(?))"""
_SHOW = "UPDATE documents SET label = ?, date = ?, split = ?, fields = ? WHERE id = ?"
# Naming the label would rewrite its index, even where it stays the same.
_SHOW_FIELDS = "UPDATE documents SET fields = ? WHERE id = ?"
_KEEP = """INSERT INTO assignments VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    originals = excluded.originals, assigned = excluded.assigned, corrected = excluded.corrected"""
_DROP = "DELETE FROM assignments WHERE document_id = ?"


class Overlay(NamedTuple):
    stored: Cells
    """What the document showed when it was read."""
    originals: Values
    """What its source gave, where that was something else."""
    assigned: Values
    corrected: Mapping[str, str]
    """A person's label for each field."""
    label_fields: Sequence[str]
    """The fields in which its source repeats the label, as `stars` does."""

    @property
    def uncorrected(self) -> Values:
        _, label, date, split, fields = self.stored
        own = {"label": label, "date": date, "split": split}
        return {**fields, **own, **self.originals, **self.assigned}

    @property
    def covering(self) -> Values:
        """All that it shows in place of its source's cells."""
        if not self.corrected:
            return self.assigned
        covering, beneath = dict(self.assigned), self.uncorrected
        for field, label in sorted(self.corrected.items()):
            for name in self.corrected_with(field):
                covering |= replacing(beneath, name, as_cell(name, label), _BY_A_PERSON)
        return covering

    def corrected_with(self, field: str) -> list[str]:
        """The fields that a correction sets. The label and its column change together."""
        if field != "label" and field not in self.label_fields:
            return [field]
        values = self.uncorrected
        label = values.get("label")
        # A column spells a set in a way of its own.
        columns = (
            name
            for name in self.label_fields
            if plain_label(as_label(values.get(name))) == plain_label(label) or labels_in(label)
        )
        return list(dict.fromkeys(["label", field, *columns]))

    def correction_of(self, field: str) -> str | None:
        """The field whose correction sets this one, which is mostly itself."""
        return next((name for name in self.corrected if field in self.corrected_with(name)), None)

    def without_correction(self, field: str) -> "Overlay":
        """With any correction taken off that sets this field, or one that changes with it."""
        together = set(self.corrected_with(field))
        kept = {
            n: v for n, v in self.corrected.items() if together.isdisjoint(self.corrected_with(n))
        }
        return self._replace(corrected=kept)

    def with_assigned(self, values: Values) -> "Overlay":
        stored, originals, assigned, corrected, label_fields = self
        return Overlay(stored, originals, {**assigned, **values}, corrected, label_fields)


def as_cell(field: str, label: str) -> Any:
    """A label as a field holds it: 5 is a number, and N/A is still a label."""
    cell = None if field in Cells._fields else as_field(label)
    return label if cell is None else cell


def giver_of(values: Values, field: str) -> Giver | None:
    """None if the field has no value."""
    return None if values.get(field) is None else origin_in(values.get(origin_field(field))).giver


def replacing(values: Values, field: str, value: Any, origin: Origin | None) -> dict[str, Any]:
    """What to set so that a field has a new value, and nothing still speaks of its old one."""
    changes = {field: value}
    if giver_of(values, field) is Giver.MODEL:
        changes[confidence_field(field)] = None
    if origin and value is not None:
        changes[origin_field(field)] = str(origin)
    elif values.get(origin_field(field)) is not None:
        changes[origin_field(field)] = None
    return changes


def each_overlay(connection: Connection, ids: Sequence[int]) -> Iterator[tuple[int, Overlay]]:
    """One for each of the documents that is still there, even if nothing has been put on it.

    They are made one at a time: thousands at once keep the garbage collector busy.
    """
    rows, load = connection.exec_driver_sql(_READ, (to_json(ids),)).all(), orjson.loads
    found = connection.exec_driver_sql(_LABEL_FIELDS, (to_json(list({row[1] for row in rows})),))
    label_fields = {source_id: load(names or "[]") for source_id, names in found}
    for id_, source_id, key, label, date, split, fields, originals, assigned, corrected in rows:
        overlay = Overlay(
            Cells(key, label, date, split, load(fields)),
            load(originals) if originals else {},
            load(assigned) if assigned else {},
            load(corrected) if corrected else {},
            label_fields[source_id],
        )
        yield id_, overlay


def write_overlays(connection: Connection, overlays: Iterable[tuple[int, Overlay]]) -> None:
    """Store them, and make their documents show them."""
    shown, only_fields, rows, bare = [], [], [], []
    for id_, overlay in overlays:
        covering, stored, had = overlay.covering, overlay.stored, overlay.originals
        _, label, date, split, fields = stored.with_values({**had, **covering})
        if (label, date, split) == stored[1:4]:
            only_fields.append((to_json(fields), id_))
        else:
            shown.append((label, date, split, to_json(fields), id_))
        if covering:
            originals = {name: had[name] if name in had else stored.get(name) for name in covering}
            corrected = to_json(overlay.corrected) if overlay.corrected else None
            rows.append((id_, to_json(originals), to_json(overlay.assigned), corrected))
        else:
            bare.append((id_,))
    writes = (_SHOW, shown), (_SHOW_FIELDS, only_fields), (_KEEP, rows), (_DROP, bare)
    for statement, values in writes:
        if values:
            connection.exec_driver_sql(statement, values)


def overlay_again(connection: Connection, ids: Sequence[int]) -> None:
    """Put their overlays back on documents that have just been given a source's bare cells."""
    bared = update(assignments).where(among(assignments.c.document_id, ids)).values(originals={})
    overlaid = connection.scalars(bared.returning(assignments.c.document_id)).all()
    write_overlays(connection, each_overlay(connection, overlaid))
