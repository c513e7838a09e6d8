"""Labelled documents from the store, made ready for an experiment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from workbench.corpus.fields import Column, label_text
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.label_map import parse_map
from workbench.models.run_words import extras_of, taken, words_of
from workbench.models.trial import ExampleOptions
from workbench.results.tables import quantity
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify import splits
from workbench_analysis.classify.extras import LENGTH
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError, listed, unknown
from workbench_data.labels import each_label, labels_in
from workbench_data.numerals import as_number
from workbench_storage.notes import read_notes

if TYPE_CHECKING:
    from workbench_analysis.classify.experiment import Experiment

MOST_TOKENS_TO_SPELL = 2_000_000
"""Past this the general recipe leaves out character n-grams, which then add little but time."""


@dataclass(frozen=True)
class Examples:
    study: Study
    selection: Selection
    options: ExampleOptions
    recipe: Recipe
    rows: Ints
    """Their places in the selection."""
    classes: list[str]
    labels: Ints
    words: TokenStream
    notices: list[str]

    @classmethod
    def gather(
        cls,
        study: Study,
        corpus: str,
        options: ExampleOptions,
        recipe: Recipe,
        *,
        is_general: bool = False,
    ) -> Self:
        selection = study.select(corpus, options.where)
        names, notices = labels_of(selection, options)
        selection.check_room("Training", 35 * (recipe.words[1] if recipe.words else 2))
        rows: Ints = np.flatnonzero(
            np.array([name is not None for name in names.values])[names.codes]
        )
        words = words_of(selection, rows, recipe, study.progress)
        if recipe.drop_empty and len(empty := np.flatnonzero(np.diff(words.document_bounds) == 0)):
            notices.append(
                f"Left out, with no word after preprocessing: {quantity(len(empty), 'document')}."
            )
            kept = np.delete(np.arange(len(rows)), empty)
            rows, words = rows[kept], words.take_documents(kept)
        if is_general and recipe.words and recipe.characters and len(words) > MOST_TOKENS_TO_SPELL:
            recipe = replace(recipe, characters=None)
            notices.append(
                f"Past {MOST_TOKENS_TO_SPELL:,} words, character n-grams are used only if "
                "--char-ngrams asks for them."
            )
        present = names.take(rows).ordered(str)
        classes = present.values
        if len(classes) < 2:
            raise WorkbenchError(
                f"A classifier needs two classes, and these documents have {_listed(classes)}.",
                "Add documents of another class, or check --label, --map and --where.",
            )
        return cls(
            study,
            selection,
            options,
            recipe,
            rows,
            classes,
            present.codes,
            words,
            notices + _texts_among_extras(selection, rows, recipe),
        )

    @property
    def document_ids(self) -> Ints:
        return self.selection.document_ids[self.rows]

    @cached_property
    def copies(self) -> Ints:
        """Judged on stored tokens, so that every pipeline gets the same split."""
        return splits.first_copies(taken(self.selection.stream(), self.rows))

    @cached_property
    def first_labels(self) -> Ints:
        """The labels before any was corrected."""
        labels, ids = self.labels.copy(), self.document_ids
        merged = parse_map(self.options.map)
        for document, note in read_notes(self.study.store, self.selection.corpus.id).items():
            name = merged.get(note.original_label or "") if merged else note.original_label
            if note.corrected_field == self.options.label and name in self.classes:
                labels[ids == document] = self.classes.index(name)
        return labels

    @cached_property
    def strata(self) -> Ints:
        """What a first split keeps in proportion: first labels, and classes that came later."""
        return np.where(np.isin(self.labels, self.first_labels), self.first_labels, self.labels)

    def experiment(self) -> "Experiment":
        from workbench_analysis.classify.experiment import Experiment

        return Experiment.over(
            self.recipe, self.words, self._extras(), self.labels, self.classes, self.study.progress
        )

    def _extras(self) -> Floats:
        values = extras_of(self.selection, self.rows, self.recipe, self.words)
        for name, column in zip(self.recipe.extra, values.T, strict=True):
            if np.isnan(column).all():
                raise WorkbenchError(f"The field {name!r} holds no numbers.", "Leave out --extra.")
            if name != LENGTH and self._is_the_label(self.selection.field(name)):
                raise WorkbenchError(
                    f"The field {name!r} holds the label itself.", "Leave it out of --extra."
                )
        return values

    def _is_the_label(self, column: Column) -> bool:
        labels = self.selection.field(self.options.label)
        return list(column.map(label_text)) == list(labels.map(label_text))


def labels_of(selection: Selection, options: ExampleOptions) -> tuple[Column, list[str]]:
    """Each document's class, or None, and what to tell the user of those that have none."""
    names = selection.field(options.label).map(label_text)
    if not options.first_label:
        _refuse_several(names)
    names = names.map(lambda value: next(iter(each_label(value)), None))
    if not names.present:
        fields = [name for name in selection.corpus.fields if name != options.label]
        raise WorkbenchError(
            f"No document of {selection.corpus.name!r} has a {options.label}.",
            f"Choose a field with --label: {listed(fields[:12])}."
            if fields
            else "Add the documents with --label COLUMN.",
        )
    notices = []
    if missing := names.counts().get(None, 0):
        notices.append(f"Left out, with no {options.label}: {quantity(missing, 'document')}.")
    if merged := parse_map(options.map):
        if absent := merged.keys() - names.present:
            raise unknown(options.label, min(absent), sorted(names.present))
        names = names.map(merged.get)
        if dropped := names.counts().get(None, 0) - missing:
            notices.append(f"Left out by --map: {quantity(dropped, 'document')}.")
    sizes = names.counts()
    if small := {name for name, size in sizes.items() if name and size < options.min_class_size}:
        names = names.map(lambda name: None if name in small else name)
        dropped = sum(sizes[name] for name in small)
        notices.append(f"Left out by --min-class-size: {quantity(dropped, 'document')}.")
    return names, notices


def _refuse_several(names: Column) -> None:
    if several := sum(count for value, count in names.counts().items() if labels_in(value)):
        raise WorkbenchError(
            f"Several labels stand on {quantity(several, 'document')}, and a classifier "
            "predicts one.",
            "Add --first-label to learn only the first of each, or choose a field with --label.",
        )


def _texts_among_extras(selection: Selection, rows: Ints, recipe: Recipe) -> list[str]:
    notices = []
    for name in recipe.extra:
        if name != LENGTH and name in selection.corpus.fields:
            column = selection.field(name).take(rows)
            if texts := [value for value in column.present if as_number(value) is None]:
                count = sum(map(column.counts().__getitem__, texts))
                notices.append(
                    f"Taken as missing, with a {name} such as {texts[0][:40]!r} that is no "
                    f"number: {quantity(count, 'document')}."
                )
    return notices


def _listed(classes: Sequence[str]) -> str:
    return f"only {classes[0]!r}" if classes else "none"
