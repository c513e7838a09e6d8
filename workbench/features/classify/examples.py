"""Labelled documents from the store, made ready for an experiment."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from workbench.corpus.chunking import scratch_folder
from workbench.corpus.document_blocks import fingerprints_in
from workbench.corpus.encodings import encoder_named, loader_of, vectors_of
from workbench.corpus.fields import Column, label_text
from workbench.corpus.origins import refuse_guessed_features, without_guesses
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.class_order import ordered_classes
from workbench.models.label_map import parse_map
from workbench.models.run_words import (
    extras_of,
    tokenisation_for,
    tokens_among,
    word_blocks,
    words_of,
)
from workbench.models.trial import ExampleOptions
from workbench.pretrained.identity import Pretrained
from workbench.results.tables import quantity
from workbench_analysis.arrays import Floats, Ints, codes
from workbench_analysis.classify.copies import first_copies
from workbench_analysis.classify.extras import LENGTH
from workbench_analysis.classify.label_sets import sets_named
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.redaction import redacted
from workbench_analysis.classify.targets import Targets, are_sets
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError, listed, unknown
from workbench_data.labels import each_label, joined_labels, labels_in
from workbench_data.numerals import as_number
from workbench_data.progress import Progress, Stage
from workbench_storage.documents import read_texts
from workbench_storage.notes import read_notes

if TYPE_CHECKING:
    from workbench_analysis.classify.experiment import Experiment, Trainer

MOST_TOKENS_AT_ONCE = 20_000_000
"""Past this, a recipe that can learn a block of documents at a time does so."""
MOST_TOKENS_TO_SPELL = 2_000_000
"""Past this the general recipe leaves out character n-grams, which then add little but time."""
_BYTES_FOR_A_VECTOR = 20_000
_BYTES_FOR_BLOCKS, _BYTES_FOR_A_DOCUMENT = 1_000_000_000, 350


@dataclass(frozen=True)
class Examples:
    study: Study
    selection: Selection
    options: ExampleOptions
    recipe: Recipe
    rows: Ints
    """Their places in the selection."""
    classes: list[str]
    targets: Targets
    notices: list[str]
    words: TokenStream | None
    """None if they are too many for one matrix, and are read a block at a time."""
    pretrained: Pretrained | None = None

    @classmethod
    def gather(
        cls,
        study: Study,
        corpus: str,
        options: ExampleOptions,
        recipe: Recipe,
        *,
        is_general: bool = False,
        only_fits: bool = False,
    ) -> Self:
        """`only_fits` says that its `trainer` is all that is wanted, and not its `experiment`."""
        selection = study.select_documents(corpus, options.where)
        names, notices = labels_of(selection, options)
        refuse_guessed_features(selection, recipe.extra)
        rows: Ints = np.flatnonzero(
            np.array([name is not None for name in names.values])[names.codes]
        )
        tokens = tokens_among(selection, rows)
        may_not_spell = is_general and bool(recipe.words and recipe.characters)
        unspelt = replace(recipe, characters=None) if may_not_spell else recipe
        in_blocks = only_fits and unspelt.learns_in_blocks and tokens > MOST_TOKENS_AT_ONCE
        _check_room(selection, unspelt, len(rows), tokens, in_blocks=in_blocks)
        words = None if in_blocks else words_of(selection, rows, recipe, study.progress)
        if recipe.drop_empty:
            lengths = _lengths(selection, rows, recipe, words, study.progress)
            if empty := len(rows) - len(kept := np.flatnonzero(lengths)):
                notices.append(
                    f"Left out, with no word after preprocessing: {quantity(empty, 'document')}."
                )
                rows, words = rows[kept], None if words is None else words.take_documents(kept)
        if may_not_spell and (words is None or len(words) > MOST_TOKENS_TO_SPELL):
            recipe = unspelt
            notices.append(
                f"Past {MOST_TOKENS_TO_SPELL:,} words, character n-grams are used only if "
                "--char-ngrams asks for them."
            )
        classes, targets = targets_of(names.take(rows), options.order)
        if len(classes) < 2:
            raise WorkbenchError(
                f"A classifier needs two classes, and these documents have {_listed(classes)}.",
                "Add documents of another class, or check --label, --map and --where.",
            )
        _check_class_weights(recipe, classes, targets)
        if recipe.learner.is_delta and are_sets(targets):
            raise WorkbenchError(
                "Delta gives a text to one author, and some of these have several.",
                "Leave those out with --where, or give --first-label.",
            )
        if (pretrained := Pretrained.of(recipe)) and not pretrained.revision:
            pretrained = encoder_named(study, selection, pretrained.name)
            recipe = replace(recipe, encoder=pretrained.name, revision=pretrained.revision)
        return cls(
            study,
            selection,
            options,
            recipe,
            rows,
            classes,
            targets,
            notices + _texts_among_extras(selection, rows, recipe),
            words,
            pretrained,
        )

    def with_usual_c(self) -> Self:
        recipe = self.recipe.for_sets_of_labels(len(self.rows))
        return replace(self, recipe=recipe) if are_sets(self.targets) else self

    @property
    def document_ids(self) -> Ints:
        return self.selection.document_ids[self.rows]

    @cached_property
    def labels(self) -> Ints:
        """Each one's class or, for dividing sets of labels evenly, the rarest of its set."""
        if not are_sets(self.targets):
            return self.targets
        rarest_first = np.argsort(self.targets.sum(axis=0), kind="stable")
        return np.asarray(rarest_first[self.targets[:, rarest_first].argmax(axis=1)])

    @cached_property
    def copies(self) -> Ints:
        """Judged on stored tokens, so that every pipeline gets the same split."""
        return first_copies(fingerprints_in(self.selection, self.study.progress)[self.rows])

    @cached_property
    def first_labels(self) -> Ints:
        """The labels before any was corrected."""
        self.study.progress("Splitting", 0, None)
        labels, ids = self.labels.copy(), self.document_ids
        merged = parse_map(self.options.map)
        notes = read_notes(self.study.store, self.selection.corpus.id, self.options.label)
        corrected = np.flatnonzero(np.isin(ids, list(notes)))
        for row, document in zip(corrected.tolist(), ids[corrected].tolist(), strict=True):
            note = notes[document]
            name = merged.get(note.original_label or "") if merged else note.original_label
            if note.corrected_field == self.options.label and name in self.classes:
                labels[row] = self.classes.index(name)
        return labels

    @cached_property
    def strata(self) -> Ints:
        """What a first split keeps in proportion: first labels, and classes that came later."""
        return np.where(np.isin(self.labels, self.first_labels), self.first_labels, self.labels)

    def blocks(self, rows: Ints, stage: Stage) -> Iterator[tuple[slice, TokenStream]]:
        """The words of some of them, each block after its place among those rows."""
        tokenisation = tokenisation_for(self.selection, self.recipe)
        return word_blocks(self.selection, self.rows[rows], self.recipe, tokenisation, stage)

    def all_words(self) -> Iterator[TokenStream]:
        if self.words is not None:
            yield self.words
            return
        stage = Stage(self.study.progress, "Reading")
        yield from (words for _, words in self.blocks(np.arange(len(self.rows)), stage))

    @cached_property
    def trainer(self) -> "Trainer":
        if self.words is not None:
            return self.experiment

        from workbench_analysis.classify.block_experiment import BlockExperiment

        return BlockExperiment(
            recipe=self.recipe,
            classes=self.classes,
            labels=self.targets,
            progress=self.study.progress,
            read=self.blocks,
            lengths=np.diff(self.selection.document_bounds)[self.rows],
            extras=self._extras(),
            folder=scratch_folder(self.study.store),
        )

    @cached_property
    def experiment(self) -> "Experiment":
        from workbench_analysis.classify.experiment import Experiment

        study, recipe, model, extras = self.study, self.recipe, self.pretrained, self._extras()
        words = self.words
        assert words is not None, "they were gathered for more than fitting"

        def beside(*outputs: Floats) -> Experiment:
            numbers = np.hstack([extras, *outputs])
            return Experiment.over(
                recipe, words, numbers, self.targets, self.classes, study.progress
            )

        if model is None:
            return beside()
        if recipe.shares_outputs:
            return beside(vectors_of(study, self.selection, model, self.rows))
        network, cutter = (
            loader_of(study).network(model),
            tokenisation_for(self.selection, recipe).cutter,
        )
        texts = redacted(read_texts(study.store, self.document_ids), recipe, cutter)
        if not recipe.learner.tunes_encoder:
            return beside(network.passages(texts, study.progress).by_document())

        from workbench_analysis.classify.fine_tuned import FineTuning

        return FineTuning(**vars(beside()), network=network, texts=texts)

    def _extras(self) -> Floats:
        own = self.selection, self.rows, self.recipe
        has_length = LENGTH in self.recipe.extra
        lengths = _lengths(*own, self.words, self.study.progress) if has_length else self.rows
        values = extras_of(*own, lengths)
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


def _check_room(
    selection: Selection, recipe: Recipe, documents: int, tokens: int, *, in_blocks: bool
) -> None:
    if in_blocks:
        selection.check_room("Training", 0, _BYTES_FOR_BLOCKS + _BYTES_FOR_A_DOCUMENT * documents)
        return
    needed = 35 * (recipe.words[1] if recipe.words else 2) * tokens
    try:
        vectors = _BYTES_FOR_A_VECTOR * len(selection) if recipe.encoder else 0
        selection.check_room("Training", 0, needed + vectors)
    except WorkbenchError as fault:
        if tokens <= MOST_TOKENS_AT_ONCE:
            raise
        raise WorkbenchError(
            fault.message,
            f"{fault.hint} The default model and Naive Bayes on words learn from any amount, "
            "if they are not tuned.",
        ) from None


def _lengths(
    selection: Selection, rows: Ints, recipe: Recipe, words: TokenStream | None, progress: Progress
) -> Ints:
    """How many words each document has after the steps."""
    if words is not None:
        return np.diff(words.document_bounds)
    stage, lengths = Stage(progress, "Preparing words"), np.zeros(len(rows), np.int64)
    tokenisation = tokenisation_for(selection, recipe)
    for block, own in word_blocks(selection, rows, recipe, tokenisation, stage):
        lengths[block] = np.diff(own.document_bounds)
    return lengths


def labels_of(selection: Selection, options: ExampleOptions) -> tuple[Column, list[str]]:
    """Each document's class, set of labels or None, and what to say of those that have none."""
    kept = 1 if options.first_label else None
    given, notices = without_guesses(selection, options.label)
    names = given.map(label_text)
    names = names.map(lambda value: joined_labels(sorted(each_label(value)[:kept])))
    if not names.present:
        fields = [name for name in selection.corpus.fields if name != options.label]
        raise WorkbenchError(
            f"No document of {selection.corpus.name!r} has a {options.label}.",
            f"Choose a field with --label: {listed(fields, 12)}."
            if fields
            else "Add the documents with --label COLUMN, or `label` some.",
        )
    if missing := selection.field(options.label).map(label_text).counts().get(None, 0):
        notices.append(f"Left out, with no {options.label}: {quantity(missing, 'document')}.")
    if merged := parse_map(options.map):
        if absent := merged.keys() - _sizes(names):
            raise unknown(options.label, min(absent), sorted(_sizes(names)))
        names = _renamed(names, merged, "--map", notices)
    large = {name: name for name, size in _sizes(names).items() if size >= options.min_class_size}
    return _renamed(names, large, "--min-class-size", notices), notices


def targets_of(names: Column, order: str | None) -> tuple[list[str], Targets]:
    """The classes in order, and the class of each document or, if any has several, its set."""
    classes = ordered_classes(_sizes(names), order)
    coded = sets_named if any(map(labels_in, names.values)) else codes
    return classes, coded(names.values, classes)[names.codes]


def _sizes(names: Column) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for value, count in names.counts().items():
        sizes.update(dict.fromkeys(each_label(value), count))
    return sizes


def _renamed(names: Column, new: Mapping[str, str], flag: str, notices: list[str]) -> Column:
    """Labels that get no new name are dropped."""
    renamed = names.map(
        lambda value: joined_labels(sorted(filter(None, map(new.get, each_label(value)))))
    )
    if dropped := renamed.counts().get(None, 0) - names.counts().get(None, 0):
        notices.append(f"Left out by {flag}: {quantity(dropped, 'document')}.")
    return renamed


def _check_class_weights(recipe: Recipe, classes: Sequence[str], targets: Targets) -> None:
    if absent := recipe.class_weights.keys() - classes:
        raise unknown("class", min(absent), classes)
    if recipe.class_weights and are_sets(targets):
        raise WorkbenchError(
            "These documents have several labels, each of which is decided by its own threshold.",
            "Leave out --class-weights, and move a label's threshold with `threshold`.",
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
