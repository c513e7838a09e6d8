"""A stored run: how it is written, and what can be read back from it."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Self

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.classifying import probabilities_of
from workbench.models.kinds import RUN
from workbench.models.opened import OpenedModel, opened_as_its_kind
from workbench.models.outcomes import PREDICTED, Outcomes, is_in, prediction_pages
from workbench.models.run_names import run_and_label
from workbench.models.run_network import stored_outputs
from workbench.models.run_training import Training
from workbench.models.run_words import preprocessed, tokens_of
from workbench.models.saving import Claim
from workbench.models.stored_model import find_model
from workbench.models.trial import (
    FINAL,
    ExampleOptions,
    RunDetails,
    Trial,
    unpack_classifier,
)
from workbench.pretrained.loading import network_of
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.preprocessing import base_form
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.splits import DEV, TRAIN
from workbench_analysis.classify.targets import Targets, names_of
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.documents import StoredDocument, read_documents
from workbench_storage.notes import Note, read_notes
from workbench_storage.predictions import read_predictions, write_predictions

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution, Attributor
    from workbench_analysis.classify.classifier import Classifier


@dataclass(frozen=True)
class Run(OpenedModel[RunDetails]):
    kind = RUN
    details_type = RunDetails

    trial: Trial | None = None
    """Set if it is not stored, but examines the stored run of its name."""

    @classmethod
    def open(cls, study: Study, name: str) -> "Run":
        """Each kind of the family has its subclass, and so has RUN:LABEL."""
        name, label = run_and_label(name, study.names(RUN.family))
        run = opened_as_its_kind(study, find_model(study, RUN.family, name))
        assert isinstance(run, Run)
        return run if label is None else run.for_label(label)

    @classmethod
    def save(
        cls,
        claim: Claim,
        source: Selection,
        trial: Trial,
        *,
        after: "Run | None" = None,
        keep_as: str | None = None,
    ) -> Self:
        """`after` is the run that it remakes. A run that it replaces is renamed to `keep_as`."""
        details = replace(trial.details, remade_from=after.model.record.id if after else None)
        summary = {
            "model": details.recipe.model if details.recipe else "imported",
            "accuracy": trial.outcomes.accuracy,
        }
        progress, has_folds = claim.study.progress, bool(details.folds)
        pages = prediction_pages(details.classes, trial.arrays, progress, has_folds=has_folds)
        also = partial(write_predictions, pages)
        reads = details.reads(claim.study.call)
        model = claim.save(
            source, summary, details, trial.arrays, also=also, keep_as=keep_as, reads=reads
        )
        return cls(claim.study, model)

    def with_trial(self, trial: Trial) -> Self:
        model = self.model.standing_for(asdict(trial.details), trial.arrays)
        return replace(self, model=model, trial=trial)

    def for_label(self, label: str) -> "Run":
        """One of its several labels against the rest, as a run of two classes."""
        if not self.details.several:
            raise WorkbenchError(
                f"The run {self.name!r} gives a document one class, so it has no part {label!r}.",
                "Give the run's name alone. Some commands take a class as --label.",
            )
        run: Run = resolve_name("workbench.models.label_run:LabelRun").of(self, label)
        return run

    @property
    def whole(self) -> "Run":
        """The stored run of which this may be one label."""
        return self

    @property
    def label(self) -> str | None:
        """Which label of the whole run it is, if it is one."""
        return None

    @property
    def classes(self) -> list[str]:
        return list(self.details.classes)

    @property
    def documents(self) -> Ints:
        """The ids of all its examples, in order."""
        return np.asarray(self.model.arrays["documents"])

    @property
    def labels(self) -> Targets:
        return np.asarray(self.model.arrays["labels"])

    def names(self, targets: Targets) -> list[str]:
        return names_of(targets, self.details.classes)

    @property
    def thresholds(self) -> dict[str, float]:
        """By class, those in force: the user's, over any that were learnt for several labels."""
        arrays, name = self.model.arrays, f"{FINAL}.thresholds"
        learnt = arrays[name].tolist() if self.details.several and name in arrays else ()
        return {**dict(zip(self.classes, learnt, strict=False)), **self.details.thresholds}

    @property
    def roles(self) -> Ints:
        """Each example's part of the split, or the fold that tested it."""
        return np.asarray(self.model.arrays["roles"])

    @property
    def has_probabilities(self) -> bool:
        """An outside model need not have given them."""
        return "probabilities" in self.model.arrays

    def probabilities(self, part: str = "test") -> Floats:
        """A row for each document of a part, in order."""
        if part == "test":
            return np.asarray(self.model.arrays["probabilities"])
        rows, probabilities = self.reserve
        return np.asarray(probabilities[self.roles[rows] == DEV])

    @cached_property
    def reserve(self) -> tuple[Ints, Floats]:
        """The places of the examples that were held out and not tested, and their probabilities.

        They are the dev documents, and any training ones that were scored out of fold to calibrate.
        """
        arrays = self.model.arrays
        if "reserve" in arrays:
            return arrays["reserve"], arrays["reserve_probabilities"]
        rows = np.flatnonzero(self.roles == DEV)
        present, places = self.rows_of(self.documents[rows])
        probabilities = np.full((len(rows), len(self.classes)), np.nan)
        probabilities[present] = probabilities_of(self, self.selection, places)
        return rows, probabilities

    @property
    def is_imported(self) -> bool:
        return self.details.recipe is None

    @property
    def is_trained_here(self) -> bool:
        """Whether `train` made it, so that it can be tuned or trained again."""
        return not self.is_imported

    def require_training(self) -> None:
        """Refuse what would train it again, unless `train` made it."""
        self.require_classifier()

    @property
    def trainer(self) -> "Run":
        """The run that has the documents from which its classifier learnt."""
        return self

    @property
    def consulted(self) -> "Run":
        """The run whose `training` shows where a word stands, and which texts are like another."""
        return self.trainer

    @property
    def is_uncalibrated(self) -> bool:
        return not self.is_imported and not self.details.calibrated_on

    @property
    def is_linear(self) -> bool:
        """Whether its score is a sum, which can be shared out among a text's words."""
        return not self.is_imported and not self.recipe.learner.votes

    @property
    def is_delta(self) -> bool:
        return self.recipe.learner.is_delta

    @property
    def has_weights(self) -> bool:
        """Of n-grams, which a network alone has not."""
        return self.is_linear and bool(self.details.vocabularies)

    @property
    def folds(self) -> int:
        """0 without cross-validation."""
        return self.details.folds

    @cached_property
    def recipe(self) -> Recipe:
        """For an imported run, plain words: they serve for filters, slices and neighbours."""
        return self.details.recipe or Recipe()

    @property
    def example_options(self) -> ExampleOptions:
        return self.details.examples

    @property
    def word_form(self) -> Callable[[str], str] | None:
        return base_form(self.recipe, self.tokenisation.rules)

    @property
    def tokenisation(self) -> Tokenisation:
        return self.details.tokenisation

    @property
    def selection(self) -> Selection:
        """Its whole corpus, as it is today."""
        if self.model.selection is None:
            documents = quantity(len(self.documents), "document")
            raise WorkbenchError(
                f"The corpus of the run {self.name!r} has been removed, with its {documents}.",
                "It can still `predict`, and show its `scores` and `weights`.",
            )
        return self.model.selection

    def require_documents(self) -> None:
        if not len(self.documents):
            raise WorkbenchError(
                f"The run {self.name!r} came from a file, which holds no documents.",
                "`evaluate` tests it on a corpus.",
            )

    def class_code(self, name: str) -> int:
        if name not in self.classes:
            raise unknown("class", name, self.classes)
        return self.classes.index(name)

    def outcomes(self, part: str = "test") -> Outcomes:
        if self.trial:
            return self.trial.outcomes

        def read() -> Outcomes:
            details = self.details
            if not is_in(part, self.roles).any():
                raise WorkbenchError(f"The run {self.name!r} has no {part} part.", "Omit --part.")
            if PREDICTED in self.model.arrays:
                return Outcomes.of(details.classes, self.model.arrays, part)
            stored = read_predictions(self.study.store, self.model.record.id, part)
            return Outcomes.of_columns(details.classes, stored, several=details.several)

        return self.model.cached(f"outcomes {part}", read)

    def notes(self) -> dict[int, Note]:
        if (selection := self.model.selection) is None:
            return {}
        return read_notes(self.study.store, selection.corpus.id, self.example_options.label)

    def document(self, document_id: int) -> StoredDocument:
        if self.has_lost(document_id) and not read_documents(self.study.store, [document_id]):
            raise WorkbenchError(
                f"Document {document_id} has been removed.", " ".join(self.model.notices)
            )
        return self.study.document(document_id)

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
        ids = self.documents
        place = min(int(np.searchsorted(ids, document_id or 0)), len(ids) - 1)
        return int(self.roles[place]) if len(ids) and ids[place] == document_id else None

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
        return FINAL if role in (None, TRAIN) else f"fold{role}"

    def trained_on(self, fit: str) -> Bools:
        """Which of the run's documents a classifier learnt from."""
        roles = self.roles
        if not self.folds:
            return np.asarray(roles == TRAIN)
        return np.ones(len(roles), bool) if fit == FINAL else roles != int(fit.removeprefix("fold"))

    def _consultable(self, fit: str) -> Bools:
        return self.trained_on(fit)

    def training(self, fit: str = FINAL) -> Training:
        read = partial(Training.of, self, self._consultable(fit))
        return self.selection.cached(("training", self.model.record.id, fit), read)

    def training_blocks(self, fit: str = FINAL) -> Iterator[Training]:
        return Training.in_blocks(self, self._consultable(fit), partial(self.training, fit))

    def words(self, rows: Ints) -> TokenStream:
        """The documents at some places in its corpus, as its steps leave them."""
        progress = self.study.progress
        return preprocessed(self.selection, rows, self.recipe, self.tokenisation, progress)[1]

    def require_classifier(self) -> None:
        if self.is_imported:
            raise WorkbenchError(
                f"The run {self.name!r} holds only an outside model's predictions.",
                "Use a run that `train` made.",
            )

    def classifier(self, fit: str = FINAL) -> "Classifier":
        from workbench_analysis.classify.vocabulary import unpack_vocabularies

        self.require_classifier()

        def read() -> "Classifier":
            details, arrays = self.details, self.model.arrays
            unpack = partial(unpack_vocabularies, details.vocabularies, arrays)
            return unpack_classifier(
                fit, details, arrays, self.model.cached("vocabularies", unpack)
            )

        return self.model.cached(f"classifier {fit}", read)

    def reader(self, fit: str = FINAL) -> "Attributor":
        """With its network loaded, if it has one."""
        from workbench_analysis.classify.attribution import Attributor

        def read() -> Attributor:
            classifier = self.classifier(fit)
            network = network_of(classifier, self.study.progress)
            return Attributor(classifier, self.tokenisation.cutter, network)

        return self.model.cached(f"reader {fit}", read)

    def truth_of(self, document: StoredDocument | None) -> Targets | None:
        """The class or labels that it had for a document; None if it read no such text."""
        if document is None or self.role_of(document.id) is None or self.has_lost(document.id):
            return None
        return np.asarray(self.labels[np.searchsorted(self.documents, document.id)])

    def read(
        self, text: str, document: StoredDocument | None = None, label: str | None = None
    ) -> "Attribution":
        """A text through the classifier that tested `document`.

        `label` is the one of several to explain, or else the class to weigh the prediction against,
        which by default is the document's own.
        """
        code = None if label is None else self.class_code(label)
        if document is None:
            return self.reader().read(text, label=code, progress=self.study.progress)
        if code is None and not self.details.several:
            code = None if (truth := self.truth_of(document)) is None else int(truth)
        reader = self.reader(self.fit_for(document.id))
        own = tokens_of(self, text, document), stored_outputs(self, text, document)
        return reader.read(text, document.fields, code, *own, self.study.progress)
