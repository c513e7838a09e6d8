"""One label of a run that gives several, against the rest: an ordinary run of two classes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn, Self

import numpy as np

from workbench.corpus.selection import Selection
from workbench.models.outcomes import Outcomes
from workbench.models.run import Run
from workbench.models.run_names import name_for_label
from workbench.models.run_training import Training
from workbench.models.trial import FINAL, RunDetails, Trial
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.label_sets import without
from workbench_analysis.classify.splits import DEV
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution
    from workbench_analysis.classify.classifier import Classifier


@dataclass(frozen=True)
class LabelRun(Run):
    """What it says is what the whole run says, which may be a label below its threshold."""

    source: Run = field(kw_only=True)
    code: int = field(kw_only=True)

    @classmethod
    def of(cls, whole: Run, label: str) -> Self:
        code = whole.class_code(label)
        return cls(whole.study, replace(whole.model, aspect=label), source=whole, code=code)

    def with_trial(self, trial: Trial) -> Self:
        return self.of(self.source.with_trial(trial), self.label)

    @property
    def whole(self) -> Run:
        return self.source

    @property
    def label(self) -> str:
        return self.source.details.classes[self.code]

    @property
    def name(self) -> str:
        return name_for_label(self.source.name, self.label)

    @cached_property
    def details(self) -> RunDetails:
        whole, label = self.source.details, self.label
        thresholds = {name: at for name, at in self.source.thresholds.items() if name == label}
        return replace(
            whole,
            classes=[without(label), label],
            several=False,
            thresholds=thresholds,
            facts={**whole.facts, **self._own_facts()},
        )

    def _own_facts(self) -> dict[str, float]:
        """In place of those that are about whole sets."""
        labels, roles, facts = self.labels, self.roles, {}
        if (tested := roles >= 0).any():
            trained = labels[self.source.trained_on(FINAL)]
            is_usual = 2 * trained.sum() > len(trained)
            facts["baseline"] = float(np.mean(labels[tested] == is_usual))
        if (roles == DEV).any():
            dev = self.source.outcomes("dev")
            facts["dev_accuracy"] = float(np.mean((dev.labels == dev.predicted)[:, self.code]))
        return facts

    @property
    def is_trained_here(self) -> bool:
        """It can be trained or tuned only together with the other labels."""
        return False

    def require_training(self) -> None:
        self._refuse("trained")

    @property
    def trainer(self) -> Run:
        return self.source.trainer.for_label(self.label)

    @property
    def consulted(self) -> Run:
        return self.source.consulted.for_label(self.label)

    @property
    def selection(self) -> Selection:
        return self.source.selection

    @property
    def labels(self) -> Ints:
        return self._codes(self.source.labels)

    def probabilities(self, part: str = "test") -> Floats:
        return self._both(self.source.probabilities(part))

    @cached_property
    def reserve(self) -> tuple[Ints, Floats]:
        rows, probabilities = self.source.reserve
        return rows, self._both(probabilities)

    def outcomes(self, part: str = "test") -> Outcomes:
        def make() -> Outcomes:
            sets = self.source.outcomes(part)
            labels, said = self._codes(sets.labels), self._codes(sets.predicted)
            confidence = np.full(len(said), np.nan)
            if self.has_probabilities:
                confidence = self.probabilities(part)[np.arange(len(said)), said].astype(float)
            return Outcomes(self.classes, sets.documents, labels, said, confidence)

        return self.model.cached(f"outcomes {part}", make)

    def training(self, fit: str = FINAL) -> Training:
        training = self.source.training(fit)
        return replace(training, labels=self._codes(training.labels))

    def training_blocks(self, fit: str = FINAL) -> Iterator[Training]:
        blocks = self.source.training_blocks(fit)
        return (replace(each, labels=self._codes(each.labels)) for each in blocks)

    def classifier(self, fit: str = FINAL) -> "Classifier":
        """For its weights and probabilities. What is said of a text depends on the other labels."""
        if not self.is_linear and not self.is_imported:
            self._refuse("used")
        return self.source.classifier(fit).for_label(self.code)

    def reader(self, fit: str = FINAL) -> NoReturn:
        self._refuse("used")

    def read(
        self, text: str, document: StoredDocument | None = None, label: str | None = None
    ) -> "Attribution":
        is_own = label is None or label in self.classes
        return self.source.read(text, document, self.label if is_own else label)

    def _refuse(self, verb: str) -> NoReturn:
        raise WorkbenchError(
            f"The label {self.label!r} is {verb} only together with the run's other labels.",
            f"Give the whole run, {self.source.name!r}.",
        )

    def _codes(self, sets: Bools) -> Ints:
        return sets[:, self.code].astype(np.int32)

    def _both(self, probabilities: Floats) -> Floats:
        own = probabilities[:, self.code]
        return np.column_stack([1 - own, own])
