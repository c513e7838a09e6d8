"""The ways to put values on documents: from a sheet, by a rule or a model, and by a person."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from workbench_data.labels import each_label
from workbench_data.origins import Giver, Origin, confidence_field, is_origin_field
from workbench_data.progress import Progress, silent
from workbench_storage.changes import Change, Ids, make_change
from workbench_storage.formats.values import as_label
from workbench_storage.holdings import in_parts
from workbench_storage.overlays import Overlay, Values, as_cell, each_overlay, giver_of, replacing
from workbench_storage.schema import documents
from workbench_storage.store import Store


class Standing(NamedTuple):
    """What a document has, leaving aside any correction."""

    values: Values
    assigned: frozenset[str]
    """The fields whose values are not its source's."""
    corrected: Values
    """The values that it shows instead, where a person has given them."""


def read_standing(store: Store, ids: Sequence[int]) -> Iterator[tuple[int, Standing]]:
    for some in in_parts(ids):
        with store.reading() as connection:
            overlays = dict(each_overlay(connection, some))
        for id_, overlay in overlays.items():
            values = {n: value for n, value in overlay.uncorrected.items() if value is not None}
            corrected = {
                name: label
                for own, label in overlay.corrected.items()
                for name in overlay.corrected_with(own)
            }
            yield id_, Standing(values, frozenset(overlay.assigned), corrected)


def assign(store: Store, corpus_id: int, values: Mapping[int, Values], command: str) -> None:
    """Give documents a sheet's values. They are a file's, unless their origins are among them.

    A correction stays on top, except of a value that the sheet says is a person's too.
    """

    ids = list(values)

    def edit(place: int, overlay: Overlay) -> Overlay:
        document, beneath = ids[place], overlay.uncorrected
        changes: dict[str, Any] = {}
        for name, value in values[document].items():
            if not is_origin_field(name):
                changes |= replacing(beneath, name, value, None)
            if overlay.corrected and giver_of(values[document], name) is Giver.PERSON:
                overlay = overlay.without_correction(name)
        return overlay.with_assigned({**changes, **values[document]})

    make_change(store, corpus_id, ids, edit, command)


class Offers(NamedTuple):
    """A rule's or a model's values, as a column for each thing that is known of them."""

    documents: Ids
    labels: Sequence[str | None]
    """None takes a document's value away."""
    origins: Sequence[Origin]
    confidence: NDArray[np.floating[Any]] | None = None

    @property
    def givers(self) -> set[Giver]:
        return {origin.giver for origin, _ in groupby(self.origins)}


@dataclass
class Outcome:
    change: int | None = None
    changed: int = 0
    kept: Counter[Giver] = field(default_factory=Counter)
    """The documents that kept another value than the one offered, by who had given that."""
    replaced: Counter[Giver] = field(default_factory=Counter)
    """Those that lost one, or whose value has become a guess."""


def offer(
    store: Store,
    corpus_id: int,
    name: str,
    offers: Offers,
    command: str,
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Set a field where it is empty or its giver gives way, or with `replace` everywhere."""
    outcome = Outcome()
    cells = {label: as_cell(name, label) for label in set(offers.labels) if label}

    def edit(place: int, overlay: Overlay) -> Overlay:
        label, origin = offers.labels[place], offers.origins[place]
        # If a model replaced only the labels that it gets wrong, it would score 100% on the rest.
        takes_all = replace and origin.giver is Giver.MODEL
        cell, beneath = cells[label] if label else None, overlay.uncorrected
        shown = {**beneath, **overlay.covering} if overlay.corrected else beneath
        if (giver := giver_of(shown, name)) is None:
            if cell is None:
                return overlay
        elif not _is_same(shown[name], cell):
            if not (replace or giver.gives_way_to(origin.giver)):
                outcome.kept[giver] += 1
                return overlay
            if not _labels(shown[name]) < _labels(cell):
                outcome.replaced[giver] += 1
        elif giver is not Giver.MODEL:
            if not takes_all:
                return overlay  # Agreeing with a value does not make it one's own.
            outcome.replaced[giver] += 1
        if overlay.corrected:
            overlay = overlay.without_correction(name)
        changes = replacing(beneath, name, cell, origin)
        if offers.confidence is not None and cell is not None:
            changes[confidence_field(name)] = offers.confidence.item(place)
        if giver is Giver.MODEL and all(shown.get(n) == value for n, value in changes.items()):
            return overlay
        return overlay.with_assigned(changes)

    only_guesses = not replace and offers.givers == {Giver.MODEL}
    if change := make_change(
        store, corpus_id, offers.documents, edit, command, progress, only_guesses=only_guesses
    ):
        outcome.change, outcome.changed = change.id, change.documents
    return outcome


def _is_same(one: Any, other: Any) -> bool:
    return bool(one == other or _labels(one) == _labels(other))


def _labels(cell: Any) -> set[str]:
    return set(each_label(as_label(cell)))


def correct_label(
    store: Store,
    document_id: int,
    name: str,
    label: str | None,
    command: str,
    also: Values | None = None,
) -> Change | None:
    """Give a document a person's label in any field. None puts back what was there before.

    The label that its file gave it is no correction. A rule's or a model's becomes the person's.
    `also` has values to assign in the same change.
    """

    def edit(_: int, overlay: Overlay) -> Overlay:
        overlay = overlay.without_correction(name).with_assigned(also or {})
        beneath = overlay.uncorrected
        is_confirmed = giver_of(beneath, name) in (Giver.FILE, Giver.PERSON)
        if label is None or (is_confirmed and _is_same(label, beneath[name])):
            return overlay
        return overlay._replace(corrected={**overlay.corrected, name: label})

    with store.reading() as connection:
        owner = select(documents.c.corpus_id).where(documents.c.id == document_id)
        corpus_id = connection.execute(owner).scalar_one()
    return make_change(store, corpus_id, [document_id], edit, command)
