"""Runs whose classifier was trained elsewhere: by another run, or before it came in a file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.kinds import EVALUATION, PORTABLE, PRETRAINED, RUN
from workbench.models.run import Run
from workbench.models.run_training import Training
from workbench.models.saving import Claim
from workbench.models.trial import FINAL, ExampleOptions, RunDetails, Trial
from workbench_analysis.arrays import Bools
from workbench_data.errors import WorkbenchError
from workbench_storage.models import all_models

if TYPE_CHECKING:
    from workbench.portable.model import PortableModel


@dataclass(frozen=True)
class EvaluationDetails(RunDetails):
    trainer_id: int | None = None
    """Of the run that trained its classifier; None if that came in a file."""
    trainer_corpus_id: int | None = None
    """Of the corpus whose words its vocabulary holds."""


@dataclass(frozen=True)
class _Borrowing(Run):
    @property
    def is_trained_here(self) -> bool:
        return False

    def training(self, fit: str = FINAL) -> Training:
        return super().training(fit) if self.consulted is self else self.trainer.training()

    def training_blocks(self, fit: str = FINAL) -> Iterator[Training]:
        is_own = self.consulted is self
        return super().training_blocks(fit) if is_own else self.trainer.training_blocks()

    def _from_a_file(self) -> WorkbenchError:
        if self.recipe.model == "pretrained":
            return WorkbenchError(
                f"The classifier of {self.name!r} is pretrained, and came without its documents.",
                "It can `predict`, `explain` and `apply`, and `evaluate` tests it on a corpus.",
            )
        return WorkbenchError(
            f"The classifier of {self.name!r} came from a model file, which holds no documents.",
            "It can `predict`, `explain`, `apply` and show its `weights`, and `evaluate` tests it "
            "on a corpus.",
        )


@dataclass(frozen=True)
class Evaluation(_Borrowing):
    """A copy of another run's classifier, tested on documents of which it learnt from none."""

    kind = EVALUATION
    details_type = EvaluationDetails

    @property
    def source(self) -> EvaluationDetails:
        assert isinstance(self.details, EvaluationDetails)
        return self.details

    @property
    def trainer(self) -> Run:
        if self.source.trainer_id is None:
            raise self._from_a_file()
        for record in all_models(self.study.store, RUN.family):
            if record.id == self.source.trainer_id:
                return Run.open(self.study, record.name)
        raise WorkbenchError(
            f"The run that trained the classifier of {self.name!r} has been removed or replaced.",
            "`evaluate` a run that is stored, or `refresh` this one.",
        )

    @property
    def consulted(self) -> Run:
        """Where the training documents never were in this store, those that tested it serve."""
        return self if self.source.trainer_id is None else self.trainer

    def _consultable(self, fit: str) -> Bools:
        return np.ones(len(self.documents), bool)

    def require_training(self) -> NoReturn:
        raise WorkbenchError(
            f"The run {self.name!r} is a test of another run's classifier, and trained none.",
            "Give the run that `train` made.",
        )


@dataclass(frozen=True)
class PortableRun(_Borrowing):
    """A classifier from a model file. It has no corpus, and has been tested on nothing here."""

    kind = PORTABLE

    @classmethod
    def store(cls, claim: Claim, model: "PortableModel") -> Self:
        classifier, cutting, sizes = model.classifier, model.cutting, model.sizes
        recipe, columns = classifier.recipe, classifier.columns
        facts: dict[str, Any] = {"model": recipe.describe_model(), "pipeline": recipe.describe()}
        if sizes.trained:
            facts |= {
                "trained": sizes.trained,
                "features": columns + recipe.class_frequencies,
                "nonzero": sizes.nonzero,
                "sparsity": 1 - sizes.nonzero / (sizes.trained * columns),
            }
        details = RunDetails(
            classes=classifier.classes,
            recipe=recipe,
            tokenisation=Tokenisation(**vars(cutting)),
            examples=ExampleOptions(),
            facts=facts,
            several=classifier.decision.several,
            thresholds=model.thresholds,
            calibrated_on=sizes.calibrated_on,
        )
        none = np.zeros(0, np.int64)
        labels = np.zeros((0, len(classifier.classes)), bool) if details.several else none
        trial = Trial.of(
            details, labels, np.zeros(0), documents=none, labels=labels, roles=none
        ).with_classifiers({FINAL: classifier}, np.zeros((0, len(classifier.classes))), none)
        summary = {"model": recipe.model, "classes": len(classifier.classes)}
        summary |= {name: facts[name] for name in ("features", "trained") if name in facts}
        return cls(
            claim.study,
            replace(claim, kind=cls.kind).save(None, summary, trial.details, trial.arrays),
        )

    @property
    def trainer(self) -> NoReturn:
        raise self._from_a_file()

    @property
    def selection(self) -> Selection:
        raise self._from_a_file()

    def outcomes(self, part: str = "test") -> NoReturn:
        raise self._from_a_file()

    def probabilities(self, part: str = "test") -> NoReturn:
        raise self._from_a_file()

    def require_training(self) -> NoReturn:
        raise self._from_a_file()


@dataclass(frozen=True)
class PretrainedRun(PortableRun):
    """One that has a network alone, and so no features to show."""

    kind = PRETRAINED
