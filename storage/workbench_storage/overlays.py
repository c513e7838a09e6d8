"""What a user has put over the cells of a document's source. It outlasts changes to the files.

A document shows its source's cells, then what a join, a rule or a model has assigned, and over
both a person's corrections. Whatever lies beneath is kept, so each can be taken off again.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, Text, cast, delete, select, update

from workbench_data.labels import labels_in
from workbench_data.origins import Giver, Origin, confidence_field, origin_field, origin_in
from workbench_storage.bulk import among, insert_rows
from workbench_storage.formats.values import as_field, as_label, plain_label
from workbench_storage.holdings import Cells
from workbench_storage.schema import assignments, documents, sources
from workbench_storage.store import to_json

Values = Mapping[str, Any]
"""By field, with `label`, `date` and `split` among them. None takes a value away."""

_BY_A_PERSON = Origin(Giver.PERSON)
_SHOW = "UPDATE documents SET label = ?, date = ?, split = ?, fields = ? WHERE id = ?"


class Overlay(NamedTuple):
    given: Cells
    assigned: Values
    corrected: Mapping[str, str]
    """A person's label for each field, the newest last."""
    label_fields: Sequence[str]
    """The fields in which its source repeats the label, as `stars` does."""

    @property
    def uncorrected(self) -> Values:
        return {**self.given.values, **self.assigned}

    @property
    def covering(self) -> Values:
        """All that it shows in place of its source's cells."""
        if not self.corrected:
            return self.assigned
        covering, beneath = dict(self.assigned), self.uncorrected
        for field, label in self.corrected.items():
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

    def without_correction(self, field: str) -> "Overlay":
        """With whichever correction sets this field taken off."""
        kept = {n: v for n, v in self.corrected.items() if field not in self.corrected_with(n)}
        return self._replace(corrected=kept)

    def with_assigned(self, values: Values) -> "Overlay":
        return Overlay(self.given, {**self.assigned, **values}, self.corrected, self.label_fields)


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


def read_overlays(connection: Connection, ids: Sequence[int]) -> dict[int, Overlay]:
    """One for each of the documents that is still there, even if nothing has been put on it."""
    own, over = documents.c, assignments.c
    written = (cast(c, Text) for c in (own.fields, over.originals, over.assigned, over.corrected))
    query = select(own.id, own.source_id, own["key"], own.label, own.date, own.split, *written)
    rows = connection.execute(query.outerjoin(assignments).where(among(own.id, ids))).all()
    repeating = select(sources.c.id, sources.c.state["label_fields"])
    these = among(sources.c.id, list({row[1] for row in rows}))
    label_fields = dict(connection.execute(repeating.where(these)).all())
    found, load = {}, orjson.loads
    for id_, source_id, key, label, date, split, fields, originals, assigned, corrected in rows:
        cells = Cells(key, label, date, split, load(fields))
        found[id_] = Overlay(
            cells.with_values(load(originals)) if originals else cells,
            load(assigned) if assigned else {},
            load(corrected) if corrected else {},
            label_fields[source_id] or (),
        )
    return found


def write_overlays(connection: Connection, overlays: Mapping[int, Overlay]) -> None:
    """Store them, and make their documents show them."""
    if not overlays:
        return
    shown, rows = [], []
    for id_, overlay in overlays.items():
        covering, given = overlay.covering, overlay.given.values
        _, label, date, split, fields = overlay.given.with_values(covering)
        shown.append((label, date, split, to_json(fields), id_))
        if covering:
            originals = to_json({name: given.get(name) for name in covering})
            corrected = to_json(overlay.corrected) if overlay.corrected else None
            rows.append((id_, originals, to_json(overlay.assigned), corrected))
    connection.exec_driver_sql(_SHOW, shown)
    connection.execute(delete(assignments).where(among(assignments.c.document_id, list(overlays))))
    insert_rows(connection, assignments, rows)


def overlay_again(connection: Connection, ids: Sequence[int]) -> None:
    """Put their overlays back on documents that have just been given a source's bare cells."""
    bared = update(assignments).where(among(assignments.c.document_id, ids)).values(originals={})
    overlaid = connection.scalars(bared.returning(assignments.c.document_id)).all()
    write_overlays(connection, read_overlays(connection, overlaid))
