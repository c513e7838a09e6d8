"""Labelled documents from the store, made ready for an experiment, and their splits."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench.commands import shell_words
from workbench.conditions import equals
from workbench.features.classify.options import ExampleOptions, RecipeOptions, SplitOptions
from workbench.features.classify.words import taken, words_of
from workbench.selection import Selection
from workbench.study import Study
from workbench.tables import quantity
from workbench_analysis.arrays import Bools, Floats, Ints, places_of
from workbench_analysis.classify import splits
from workbench_analysis.classify.extras import LENGTH, extra_values
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.splits import Split
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.notes import read_notes

if TYPE_CHECKING:
    from workbench_analysis.classify.experiment import Experiment

MOST_TOKENS_TO_SPELL = 2_000_000
"""Past this the general recipe leaves out character n-grams, which then add little but time."""
_PARTS = {"train", "dev", "test"}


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
        cls, study: Study, corpus: str, options: ExampleOptions, recipe: Recipe | RecipeOptions
    ) -> Self:
        is_general = isinstance(recipe, RecipeOptions) and not (recipe.preset or recipe.char_ngrams)
        recipe = recipe.recipe() if isinstance(recipe, RecipeOptions) else recipe
        selection = study.select(corpus, options.where)
        names, notices = labels_of(selection, options)
        selection.check_room("Training", 35 * (recipe.words[1] if recipe.words else 2))
        rows: Ints = np.flatnonzero([name is not None for name in names])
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
        present = [str(names[row]) for row in rows.tolist()]
        classes = sorted(set(present))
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
            codes(present, classes),
            words,
            notices,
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
        """The labels before any was corrected. Splits go by these, so a correction moves none."""
        labels, ids = self.labels.copy(), self.document_ids
        merged = parse_map(self.options.map)
        for document, note in read_notes(self.study.store, self.selection.corpus.id).items():
            name = merged.get(note.original_label or "") if merged else note.original_label
            if note.corrected_field == self.options.label and name in self.classes:
                labels[ids == document] = self.classes.index(name)
        return labels

    def experiment(self) -> "Experiment":
        from workbench_analysis.classify.experiment import Experiment

        return Experiment.over(
            self.recipe, self.words, self._extras(), self.labels, self.classes, self.study.progress
        )

    def split(self, options: SplitOptions) -> tuple[list[Split], str]:
        """One split or one for each fold, and how it was made."""
        ways = [n for n in ("test_last", "test_where", "folds", "split") if getattr(options, n)]
        if len(ways) > 1:
            flags = " and ".join(f"--{way.replace('_', '-')}" for way in ways)
            raise WorkbenchError(f"{flags} each choose the split.", "Give only one of them.")
        made, how = self._split(options)
        for split in made:
            splits.check_trainable(split, self.labels, self.classes)
        return made, how

    def with_dev(self, split: Split, share: float) -> Split:
        split = splits.with_dev(split, self.first_labels, self.copies, share, self.recipe.seed)
        if not len(split.dev):
            raise WorkbenchError("Tuning needs dev documents, and has none.", "Raise --dev.")
        splits.check_trainable(split, self.labels, self.classes)
        return split

    def _split(self, options: SplitOptions) -> tuple[list[Split], str]:
        labels, seed = self.first_labels, self.recipe.seed
        if options.folds:
            splits.check_splittable(labels, self.copies, self.classes, 2)
            folds = splits.k_folds(labels, self.copies, options.folds, seed)
            return folds, f"{options.folds} stratified folds, seed {seed}"
        if options.test_last:
            split = splits.last_of_each_class(labels, options.test_last)
            return [split], f"the last {options.test_last:,} of each class"
        if options.test_where:
            is_test = self.selection.matching(options.test_where)[self.rows]
            return [Split.given(is_test)], f"tested where {options.test_where}"
        if options.split != "random":
            self._check_given_parts()
            is_test, is_dev = self._given("test"), self._given("dev")
            if is_test.any() and not (is_test | is_dev).all():
                return [Split.given(is_test, is_dev)], "as the files gave it"
            if is_dev.any() and not (is_test | is_dev).all():
                return [Split.given(is_dev)], "as the files gave it, with dev as the test"
            if options.split == "given":
                raise WorkbenchError(
                    "The files gave no split into training and test documents.",
                    "Add them with --split COLUMN, or leave out --split here.",
                )
        if options.dev + options.test >= 1:
            raise WorkbenchError("--dev and --test leave nothing to train on.", "Lower them.")
        splits.check_splittable(labels, self.copies, self.classes, 3 if options.dev else 2)
        split = splits.stratified(labels, self.copies, options.dev, options.test, seed)
        shares = (1 - options.dev - options.test, options.dev, options.test)
        return [split], f"stratified {'/'.join(f'{100 * s:.3g}' for s in shares)}, seed {seed}"

    def _check_given_parts(self) -> None:
        """A part of another name may be meant for testing, so it is never trained on unasked."""
        given = self.selection.field("split")
        names = {given[row] for row in self.rows.tolist()} - {None}
        if names & _PARTS and (others := sorted(names - _PARTS)):
            condition = shlex.quote(equals("split", others[0]))
            raise WorkbenchError(
                f"Besides train, dev or test, the files give the split {others[0]!r}.",
                f"Test on it with --test-where {condition}, leave it out with --where, "
                "or ignore the files' split with --split random.",
            )

    def _given(self, part: str) -> Bools:
        return np.array([given == part for given in self.selection.field("split")])[self.rows]

    def _extras(self) -> Floats:
        names = [name for name in self.recipe.extra if name != LENGTH]
        for name in names:
            if name not in self.selection.corpus.fields:
                raise unknown("numeric field", name, [LENGTH, *self.selection.corpus.fields])
        columns = {name: self.selection.field(name) for name in names}
        fields = [{name: columns[name][row] for name in names} for row in self.rows.tolist()]
        values = extra_values(self.recipe.extra, self.words, fields)
        for name, column in zip(self.recipe.extra, values.T, strict=True):
            if np.isnan(column).all():
                raise WorkbenchError(f"The field {name!r} holds no numbers.", "Leave out --extra.")
            if name in names and self._is_the_label(columns[name]):
                raise WorkbenchError(
                    f"The field {name!r} holds the label itself.", "Leave it out of --extra."
                )
        return values

    def _is_the_label(self, values: list[Any]) -> bool:
        labels = self.selection.field(self.options.label)
        return list(map(label_text, values)) == list(map(label_text, labels))


def labels_of(selection: Selection, options: ExampleOptions) -> tuple[list[str | None], list[str]]:
    """Each document's class, or None, and what to tell the user of those that have none."""
    names = list(map(label_text, selection.field(options.label)))
    if options.label == "label" and "labels" in selection.corpus.fields and not options.first_label:
        _refuse_several(selection)
    if not any(names):
        fields = [name for name in selection.corpus.fields if name != options.label]
        raise WorkbenchError(
            f"No document of {selection.corpus.name!r} has a {options.label}.",
            f"Choose a field with --label: {', '.join(fields[:12])}."
            if fields
            else "Add the documents with --label COLUMN.",
        )
    notices = []
    if missing := names.count(None):
        notices.append(f"Left out, with no {options.label}: {quantity(missing, 'document')}.")
    if merged := parse_map(options.map):
        present = set(filter(None, names))
        if absent := merged.keys() - present:
            raise unknown(options.label, min(absent), sorted(present))
        names = [merged.get(name or "") for name in names]
        if dropped := names.count(None) - missing:
            notices.append(f"Left out by --map: {quantity(dropped, 'document')}.")
    sizes = Counter(filter(None, names))
    if small := {name for name, size in sizes.items() if size < options.min_class_size}:
        names = [None if name in small else name for name in names]
        dropped = sum(sizes[name] for name in small)
        notices.append(f"Left out by --min-class-size: {quantity(dropped, 'document')}.")
    return names, notices


def label_text(value: object) -> str | None:
    """5, 5.0 and "5" are one label."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None or value == "" else str(value)


def parse_map(text: str | None) -> dict[str, str]:
    """'1,2=neg 5=pos other' merges 1 and 2, renames 5, and keeps `other` as it is."""
    hint = "Write it like: --map '1,2=neg 5=pos', with double quotes around a label with spaces."
    merged: dict[str, str] = {}
    for group in shell_words(text or "", hint):
        sources, equals, target = group.partition("=")
        for source in sources.split(","):
            if not source or (equals and not target) or source in merged:
                raise WorkbenchError(f"{group!r} does not give each label one class.", hint)
            merged[source] = target or source
    return merged


def codes(names: Sequence[str], classes: Sequence[str]) -> Ints:
    numbering = places_of(classes)
    return np.fromiter(map(numbering.__getitem__, names), np.int32, len(names))


def _refuse_several(selection: Selection) -> None:
    if several := sum(" " in str(labels) for labels in selection.field("labels") if labels):
        raise WorkbenchError(
            f"Several labels stand on {quantity(several, 'document')}, and a classifier "
            "predicts one.",
            "Add --first-label to learn only the first of each, or choose a field with --label.",
        )


def _listed(classes: Sequence[str]) -> str:
    return f"only {classes[0]!r}" if classes else "none"
