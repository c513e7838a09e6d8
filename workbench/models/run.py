"""A stored run: how it is written, and what can be read back from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench.commands.parser import call_named
from workbench.corpus.cache import Cache
from workbench.corpus.selection import Selection
from workbench.corpus.stored_model import Model
from workbench.corpus.study import Study
from workbench.features.classify.examples import codes
from workbench.features.classify.options import ExampleOptions
from workbench.models.run_words import preprocessed
from workbench.results.result import Action
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.metrics import Confusion
from workbench_analysis.classify.preprocessing import tokenizer_named
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.splits import TRAIN
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.settings import restored
from workbench_storage.documents import StoredDocument, read_documents
from workbench_storage.models import all_models
from workbench_storage.notes import Note, read_notes
from workbench_storage.predictions import Prediction, read_predictions

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution, Attributor
    from workbench_analysis.classify.classifier import Classifier
    from workbench_analysis.classify.vocabulary import FeatureBlock

KIND = "run"
FINAL = "final"
"""The classifier that labels new text. After cross-validation it is trained on everything."""


@dataclass(frozen=True)
class Outcomes:
    """What was predicted for the documents of one part, in order of document."""

    classes: Sequence[str]
    documents: Ints
    labels: Ints
    predicted: Ints
    confidence: Floats
    """NaN where an outside model gave none."""

    @property
    def wrong(self) -> Bools:
        return np.asarray(self.labels != self.predicted)

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.labels, self.predicted, len(self.classes))

    def names(self, codes: Ints) -> list[str]:
        return [self.classes[code] for code in codes.tolist()]


@dataclass(frozen=True)
class Trial:
    """A run that has been trained and tested, but not stored."""

    details: dict[str, Any]
    arrays: dict[str, Any]
    outcomes: Outcomes
    predictions: Sequence[Prediction]


class _Unstored(Model):
    """A trial that can be read like a stored model, under the name of the run that it examines."""

    def __init__(self, study: Study, of: Model, trial: Trial) -> None:
        assert of.selection is not None, "a trial is made from a corpus"
        record = replace(of.record, revision=of.selection.corpus.revision, stale=False)
        super().__init__(study.store, Cache(), record)
        self.selection = of.selection
        self.details, self._arrays = trial.details, trial.arrays
        self.cached("outcomes test", lambda: trial.outcomes)

    def __getitem__(self, name: str) -> Any:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


@dataclass(frozen=True)
class Training:
    """The training documents that have not gone, as the run's steps leave them."""

    documents: Ints
    labels: Ints
    tokens: TokenStream
    words: TokenStream
    token_of: Ints
    cut_by: Tokenizer | None
    """What made the tokens, if they are not the stored ones."""


@dataclass(frozen=True)
class Run:
    study: Study
    model: Model

    @classmethod
    def open(cls, study: Study, name: str) -> Self:
        return cls(study, study.model(KIND, name))

    def with_trial(self, trial: Trial) -> Self:
        return type(self)(self.study, _Unstored(self.study, self.model, trial))

    @property
    def name(self) -> str:
        return self.model.record.name

    @property
    def classes(self) -> list[str]:
        return list(self.model.details["classes"])

    @property
    def is_imported(self) -> bool:
        return self.model.details["recipe"] is None

    @property
    def has_weights(self) -> bool:
        return not self.is_imported and self.recipe.model != "knn"

    @property
    def folds(self) -> int:
        """0 without cross-validation."""
        return int(self.model.details["folds"])

    @cached_property
    def recipe(self) -> Recipe:
        """For an imported run, plain words: they serve for filters, slices and neighbours."""
        return Recipe() if self.is_imported else Recipe.from_json(self.model.details["recipe"])

    @property
    def example_options(self) -> ExampleOptions:
        return restored(ExampleOptions, self.model.details["examples"])

    @property
    def tokenizer(self) -> Tokenizer:
        return tokenizer_named(self.model.details["tokenizer"])

    @property
    def selection(self) -> Selection:
        """Its whole corpus, as it is today."""
        if self.model.selection is None:
            documents = quantity(len(self.model["documents"]), "document")
            raise WorkbenchError(
                f"The corpus of the run {self.name!r} has been removed, with its {documents}.",
                "It can still `predict`, and show its `scores` and `weights`.",
            )
        return self.model.selection

    @property
    def remade_from(self) -> int | None:
        """The id of the run that `retrain` or `refresh` started from."""
        return self.model.details.get("remade_from")

    def comparing(self) -> list[Action]:
        """The key that compares it with the run that it was remade from, while that is stored."""
        records = all_models(self.study.store, KIND) if self.remade_from else []
        return [
            Action("C", "compare", call_named("compare", first=record.name, second=self.name))
            for record in records
            if record.id == self.remade_from
        ]

    def class_code(self, name: str) -> int:
        if name not in self.classes:
            raise unknown("class", name, self.classes)
        return self.classes.index(name)

    def outcomes(self, part: str = "test") -> Outcomes:
        def read() -> Outcomes:
            stored = read_predictions(self.study.store, self.model.record.id, part)
            if not stored["document_id"]:
                raise WorkbenchError(f"The run {self.name!r} has no {part} part.", "Omit --part.")
            return Outcomes(
                self.classes,
                np.array(stored["document_id"]),
                codes(stored["label"], self.classes),
                codes(stored["predicted"], self.classes),
                np.array(stored["confidence"], float),
            )

        return self.model.cached(f"outcomes {part}", read)

    def notes(self) -> dict[int, Note]:
        selection = self.model.selection
        return {} if selection is None else read_notes(self.study.store, selection.corpus.id)

    def document(self, document_id: int) -> StoredDocument:
        if self.has_lost(document_id) and not read_documents(self.study.store, [document_id]):
            raise WorkbenchError(
                f"Document {document_id} has been removed.", " ".join(self.model.notices)
            )
        return stored_document(self.study, document_id)

    def has_lost(self, document_id: int | None) -> bool:
        """Whether this is one of its documents that have gone."""
        is_own = self.role_of(document_id) is not None
        return is_own and bool(self.model.gone(np.array([document_id]))[0])

    def all_gone(self, count: int, use: str) -> WorkbenchError:
        return WorkbenchError(
            f"All {count:,} documents that {self.name!r} {use} have been removed or edited.",
            "`refresh` makes the run again from its corpus as it is now.",
        )

    def rows_of(self, documents: Ints) -> tuple[Bools, Ints]:
        """Which of these documents have not gone, and the places of those in the corpus."""
        ids = self.selection.document_ids
        present = ~self.model.gone(documents)
        return present, np.searchsorted(ids, documents[present])

    def role_of(self, document_id: int | None) -> int | None:
        """None for a text that the run never saw."""
        ids = self.model["documents"]
        place = min(int(np.searchsorted(ids, document_id or 0)), len(ids) - 1)
        return int(self.model["roles"][place]) if ids[place] == document_id else None

    def cautions(self, document_id: int | None) -> list[str]:
        if self.role_of(document_id) == TRAIN and not self.has_lost(document_id):
            return ["The run learnt from this document, so it is no test of the model."]
        return self.edit_notices(document_id)

    def edit_notices(self, document_id: int | None) -> list[str]:
        if self.has_lost(document_id):
            return [f"Document {document_id} has been edited since, so the run read another text."]
        return []

    def fit_for(self, document_id: int | None) -> str:
        """The name of the classifier that made this document's prediction."""
        role = self.role_of(document_id) if self.folds else None
        return FINAL if role is None else f"fold{role}"

    def trained_on(self, fit: str) -> Bools:
        """Which of the run's documents a classifier learnt from."""
        roles: Ints = self.model["roles"]
        if not self.folds:
            return np.asarray(roles == TRAIN)
        return np.ones(len(roles), bool) if fit == FINAL else roles != int(fit.removeprefix("fold"))

    def training(self, fit: str = FINAL) -> Training:
        def read() -> Training:
            trained = self.trained_on(fit)
            documents, labels = self.model["documents"][trained], self.model["labels"][trained]
            present, rows = self.rows_of(documents)
            if not len(rows):
                raise self.all_gone(len(documents), "learnt from")
            tokens, words, lengths = preprocessed(
                self.selection, rows, self.recipe, self.study.progress
            )
            token_of = np.repeat(np.arange(len(tokens), dtype=np.int32), lengths)
            is_stored = self.recipe.tokenizer in (None, self.selection.corpus.tokenizer)
            cut_by = None if is_stored else self.tokenizer
            return Training(documents[present], labels[present], tokens, words, token_of, cut_by)

        return self.selection.cached(("training", self.model.record.id, fit), read)

    def require_classifier(self) -> None:
        if self.is_imported:
            raise WorkbenchError(
                f"The run {self.name!r} holds only an outside model's predictions.",
                "Use a run that `train` made.",
            )

    def classifier(self, fit: str = FINAL) -> "Classifier":
        return self.reader(fit).classifier

    def reader(self, fit: str = FINAL) -> "Attributor":
        from workbench_analysis.classify.attribution import Attributor
        from workbench_analysis.classify.classifier import Classifier

        self.require_classifier()

        def read() -> Attributor:
            vocabularies = self.model.cached("vocabularies", lambda: list(self._vocabularies()))
            arrays = _within(self.model, f"{fit}.")
            recipe = self.recipe.with_parameter(self.model.details["parameters"][fit])
            classifier = Classifier.from_arrays(recipe, self.classes, vocabularies, arrays)
            return Attributor(classifier, self.tokenizer)

        return self.model.cached(f"reader {fit}", read)

    def read(self, text: str, document: StoredDocument | None = None) -> "Attribution":
        """A text through the classifier that tested `document`, and against its label if wrong."""
        if document is None:
            return self.reader().read(text)
        place = np.searchsorted(self.model["documents"], document.id)
        is_new = self.role_of(document.id) is None or self.has_lost(document.id)
        label = None if is_new else int(self.model["labels"][place])
        return self.reader(self.fit_for(document.id)).read(text, document.fields, label)

    def _vocabularies(self) -> Iterator["FeatureBlock"]:
        from workbench_analysis.classify.ngram_index import NgramIndex
        from workbench_analysis.classify.vocabulary import FeatureBlock

        for block, (unit, shortest, longest) in enumerate(self.model.details["vocabularies"]):
            levels = [self.model[f"ngrams{block}.{depth}"] for depth in range(longest)]
            yield FeatureBlock(unit, NgramIndex(self.model[f"symbols{block}"], levels, shortest))


def packed(classifiers: Mapping[str, "Classifier"]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The details and arrays from which `Run.reader` rebuilds these classifiers."""
    from workbench_analysis.classify.experiment import without_unused

    narrow = dict(zip(classifiers, without_unused(list(classifiers.values())), strict=True))
    arrays: dict[str, Any] = {}
    shapes = []
    for block, vocabulary in enumerate(narrow[FINAL].vocabularies):
        index = vocabulary.index
        shapes.append((vocabulary.unit, index.shortest, len(index.levels)))
        arrays[f"symbols{block}"] = list(index.symbols)
        arrays |= {f"ngrams{block}.{depth}": keys for depth, keys in enumerate(index.levels)}
    for fit, classifier in narrow.items():
        arrays |= {f"{fit}.{name}": array for name, array in classifier.to_arrays().items()}
    parameters = {fit: classifier.recipe.value for fit, classifier in narrow.items()}
    return {"vocabularies": shapes, "parameters": parameters}, arrays


def left_out(gone: int, noun: str) -> list[str]:
    """The notice for a list that lacks some rows because their documents have gone."""
    return [f"Left out, as removed or edited since: {quantity(gone, noun)}."] if gone else []


def all_left_out(gone: int, noun: str) -> str:
    """What to say of an empty list if it lacks such rows."""
    return "".join(f"Nothing is left to show. {notice}" for notice in left_out(gone, noun))


def stored_document(study: Study, document_id: int) -> StoredDocument:
    if document := read_documents(study.store, [document_id]).get(document_id):
        return document
    raise WorkbenchError(f"There is no document {document_id}.", "`errors RUN` lists numbers.")


def _within(model: Model, prefix: str) -> dict[str, Any]:
    return {name.removeprefix(prefix): model[name] for name in model if name.startswith(prefix)}
