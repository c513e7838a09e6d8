"""Which documents can test a classifier: those with a class that it knows, that it never saw."""

import json
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from workbench.corpus.document_blocks import blocks_among, fingerprints_in
from workbench.corpus.fields import Column
from workbench.corpus.pieces import PIECE_OF
from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation, are_cut_alike
from workbench.features.classify.examples import labels_of
from workbench.models.label_map import parse_map
from workbench.models.run import Run
from workbench.models.trial import FINAL, ExampleOptions
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Ints, is_among
from workbench_analysis.classify.copies import fingerprints
from workbench_analysis.classify.splits import DEV
from workbench_analysis.text.language import VERSION
from workbench_data.errors import WorkbenchError, listed
from workbench_data.labels import POLARITIES, each_label, joined_labels, labels_in
from workbench_data.progress import Progress

_LABELS_NAMED = 8


def classes_in(
    selection: Selection, run: Run, options: ExampleOptions
) -> tuple[Column, ExampleOptions, list[str]]:
    """Each document's class as the run spells it, or None; options that give those; and notices."""
    names, notices = labels_of(selection, options)
    found = sorted(set(chain.from_iterable(map(each_label, names.present))))
    meanings = _meanings(found, run, {} if options.map else parse_map(run.example_options.map))
    if not meanings:
        raise WorkbenchError(
            f"The run {run.name!r} knows {_named(run.classes)}, and these documents have "
            f"{_named(found)}.",
            f"Say which is which, as in --map {_example(found[0], run)}, or give another --label.",
        )
    classes = names.map(
        lambda value: joined_labels(sorted(filter(None, map(meanings.get, each_label(value)))))
    )
    if not run.details.several and any(map(labels_in, classes.values)):
        raise WorkbenchError(
            f"Some documents have several labels, and the run {run.name!r} gives only one.",
            "Add --first-label to test against the first of each.",
        )
    if respelt := [f"{label!r} as {name!r}" for label, name in meanings.items() if label != name]:
        notices.append(f"Labels were read as the run's classes: {listed(respelt, _LABELS_NAMED)}.")
    if strange := [label for label in found if label not in meanings]:
        lost = classes.counts().get(None, 0) - names.counts().get(None, 0)
        notices.append(
            f"The run does not know {_named(strange)}, which it can never get right. Left out for "
            f"that: {quantity(lost, 'document')}. --map can give them one of its classes."
        )
    first = parse_map(options.map) or {label: label for label in found}
    whole = {label: meanings[name] for label, name in first.items() if name in meanings}
    is_plain = not (options.map or respelt or strange)
    merging = None if is_plain else json.dumps(whole, ensure_ascii=False)
    return classes, replace(options, map=merging), notices


def _meanings(labels: list[str], run: Run, merged: dict[str, str]) -> dict[str, str]:
    """The class of each label that has one: as the run merged its own, or by its spelling."""
    from workbench_storage.formats.values import as_label, plain_label

    exact = {name: name for name in run.classes}
    exact |= {label: name for label, name in merged.items() if name in exact}
    plain = {label: plain_label(as_label(label)) for label in (*exact, *labels)}
    plain = {label: POLARITIES.get(spelt or "", spelt) for label, spelt in plain.items()}
    spellings = Counter(spelling for spelling, _ in {(plain[k], v) for k, v in exact.items()})
    loose = {plain[label]: name for label, name in exact.items() if spellings[plain[label]] == 1}
    meant = ((label, exact.get(label) or loose.get(plain[label])) for label in labels)
    return {label: name for label, name in meant if name}


def seen_by(run: Run, selection: Selection, rows: Ints) -> tuple[Bools, Bools, list[str]]:
    """Which of some documents a run learnt from, which others are copies of those, and notices.

    Its dev documents count too, as its confidence and thresholds were fitted to them.
    """
    nothing = np.zeros(len(rows), bool)
    try:
        trainer = run.trainer
        source = trainer.selection
    except WorkbenchError as fault:
        doubt = (
            f"{fault.message} So it cannot be known whether it learnt from any of these, and none "
            "was left out. If it did, these scores are too high: choose newer ones with --where."
        )
        return nothing, nothing, [doubt]
    seen = trainer.documents[trainer.trained_on(FINAL) | (trainer.roles == DEV)]
    is_own = is_among(selection.document_ids[rows], seen)
    present, places = trainer.rows_of(seen)
    notices = []
    if gone := int(np.count_nonzero(~present)):
        notices.append(
            f"Of the documents that it learnt from, {gone:,} have been removed or edited since, so "
            "copies of those cannot be found."
        )
    learnt, prints = _fingerprints(source, places, selection, rows, run.study.progress)
    is_copy = is_among(prints, np.sort(learnt))
    return is_own, is_copy & ~is_own, notices


def of_works_seen(run: Run, selection: Selection, rows: Ints) -> int:
    """How many of some documents are of a work that a run learnt from, whole or in pieces."""
    try:
        trainer = run.trainer
        source = trainer.selection
    except WorkbenchError:
        return 0
    if PIECE_OF not in (*source.field_names, *selection.field_names):
        return 0
    _, places = trainer.rows_of(trainer.documents[trainer.trained_on(FINAL)])
    seen = set(_works(source, places))
    return sum(work in seen for work in _works(selection, rows))


def _works(selection: Selection, rows: Ints) -> list[object]:
    ids: list[object] = selection.document_ids[rows].tolist()
    if PIECE_OF not in selection.field_names:
        return ids
    return [
        work or own for work, own in zip(selection.field(PIECE_OF).take(rows), ids, strict=True)
    ]


def _fingerprints(
    first: Selection, some: Ints, second: Selection, others: Ints, progress: Progress
) -> list[Ints]:
    """Of the documents of two corpora, when both are cut alike."""
    sides = (first, some), (second, others)
    if are_cut_alike(first.corpus, second.corpus):
        return [fingerprints_in(selection, progress)[rows] for selection, rows in sides]
    cutting = Tokenisation("default", VERSION, first.language.code)

    def afresh(selection: Selection, rows: Ints) -> Iterator[Ints]:
        for block in blocks_among(selection, rows):
            tokens = cutting.cut_afresh(selection, rows[block], progress)
            yield fingerprints(tokens.map_words(cutting.form))

    return [np.concatenate(list(afresh(*side))) for side in sides]


def _named(labels: list[str]) -> str:
    return listed(labels, _LABELS_NAMED, quoted=True)


def _example(label: str, run: Run) -> str:
    pair = f"{label}={run.classes[0]}"
    return shlex.quote(f'"{pair}"' if " " in pair else pair)
