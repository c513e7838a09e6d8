"""A run before it is stored: its details, its arrays and what it predicted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench.commands.about import FRONT, About, Choice, described, folded
from workbench.commands.call import Call
from workbench.commands.options import Positive
from workbench.corpus.conditions import parse_condition
from workbench.corpus.field_values import examples_of, field_counts
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.class_order import ClassOrder
from workbench.models.label_map import LabelMap
from workbench.models.outcomes import CONFIDENCE, PREDICTED, Outcomes
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Targets
from workbench_data.origins import CONFIDENCE_SUFFIX
from workbench_storage.revisions import Reads

if TYPE_CHECKING:
    from workbench_analysis.classify.classifier import Classifier
    from workbench_analysis.classify.vocabulary import BlockShape, FeatureBlock

FINAL = "final"
"""The classifier that labels new text. After cross-validation it is trained on everything."""


def _fields_to_learn(study: Study, call: Call) -> Iterator[Choice]:
    for name, counts in field_counts(study.select(call.value("corpus"))).items():
        if name.endswith(CONFIDENCE_SUFFIX):
            continue
        if counts is None:
            yield Choice(name)
        elif len(counts) > 1 and (name == "label" or len(counts) <= counts.total() / 2):
            yield Choice(name, meaning=f"{len(counts):,} classes: {examples_of(counts)}")


@described(
    {"label": About(label="Learn", fold=FRONT, rank=-2, offers=_fields_to_learn)}
    | folded(
        "Documents",
        where=About(label="Only where", takes="condition", unset="all documents"),
        map=About(label="Merge labels", unset="none"),
        min_class_size=About(label="Smallest class"),
        first_label=About(label="Use the first label"),
        order=About(),
    )
)
@dataclass(frozen=True)
class ExampleOptions:
    """Which documents are examples, and of what.

    Attributes:
        where: Use only the documents that meet this condition.
        label: The field that holds the labels.
        map: Merge labels and drop the rest, such as '1,2=neg 5=pos'.
        min_class_size: Leave out classes with fewer documents than this.
        first_label: Where a document has several labels, learn only the first.
        order: The classes from the lowest up, such as low,medium,high; or numbers, or none.
    """

    where: str | None = None
    label: str = "label"
    map: LabelMap = None
    min_class_size: Positive = 1
    first_label: bool = False
    order: ClassOrder = None


@dataclass(frozen=True)
class RunDetails:
    classes: Sequence[str]
    recipe: Recipe | None
    """None if the predictions were imported."""
    tokenisation: Tokenisation
    examples: ExampleOptions
    facts: Mapping[str, Any]
    """Figures and descriptions to show beside its scores."""
    notices: Sequence[str] = ()
    folds: int = 0
    """0 without cross-validation."""
    vocabularies: Sequence["BlockShape"] = ()
    """The unit of each block of n-grams, and their least and greatest length."""
    parameters: Mapping[str, float] = field(default_factory=dict)
    """Each classifier's alpha, C or k, which tuning may have chosen."""
    remade_from: int | None = None
    """The id of the run that `retrain` or `refresh` started from."""
    several: bool = False
    """Whether a document has a set of labels, and not one class."""
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """By class, those that the user chose."""
    calibrated_on: int = 0
    """How many held-out documents its confidence was fitted to; 0 if it is the model's own."""
    is_drawn: bool = False
    """Whether only its test documents were chosen at random, and the others by `label`."""

    def reads(self, call: Call | None) -> Reads:
        """Its labels, its further features, and whatever dealt its documents into parts."""
        extra = self.recipe.extra if self.recipe else ()
        test_where = call and call.value("test_where")
        dealing = parse_condition(test_where).fields if test_where else ("split",)
        return Reads(fields=(*extra, *dealing), labels=(self.examples.label,))


@dataclass(frozen=True)
class Trial:
    """A run that has been trained and tested, but not stored."""

    details: RunDetails
    arrays: Mapping[str, Any]
    scores: Floats | None = None
    """After cross-validation, each document's before calibration. They are not stored."""

    @classmethod
    def of(
        cls,
        details: RunDetails,
        predicted: Targets,
        confidence: Floats,
        *,
        documents: Ints,
        labels: Targets,
        roles: Ints,
    ) -> Self:
        """What was `predicted`, and the `confidence`, are of all but the training documents."""
        examples = {"documents": documents, "labels": labels, "roles": roles}
        return cls(details, {**examples, PREDICTED: predicted, CONFIDENCE: confidence})

    def with_classifiers(
        self, fits: Mapping[str, "Classifier"], probabilities: Floats, reserve: Ints
    ) -> Self:
        """With the classifiers behind it, and the probabilities of its test and reserve rows."""
        from workbench_analysis.classify.experiment import without_unused
        from workbench_analysis.classify.vocabulary import pack_vocabularies

        narrow = dict(zip(fits, without_unused(list(fits.values())), strict=True))
        arrays = {
            **self.arrays,
            "probabilities": probabilities[self.arrays["roles"] >= 0].astype(np.float32),
            "reserve": reserve,
            "reserve_probabilities": probabilities[reserve].astype(np.float32),
        }
        shapes, packed = pack_vocabularies(narrow[FINAL].vocabularies)
        arrays |= packed
        for fit, classifier in narrow.items():
            arrays |= {f"{fit}.{name}": array for name, array in classifier.to_arrays().items()}
        parameters = {fit: classifier.recipe.value for fit, classifier in narrow.items()}
        details = replace(self.details, vocabularies=shapes, parameters=parameters)
        return replace(self, details=details, arrays=arrays)

    @cached_property
    def outcomes(self) -> Outcomes:
        return Outcomes.of(self.details.classes, self.arrays, "test")


def unpack_classifier(
    fit: str, details: RunDetails, arrays: Mapping[str, Any], vocabularies: Sequence["FeatureBlock"]
) -> "Classifier":
    from workbench_analysis.classify.classifier import Classifier

    assert details.recipe is not None, "an imported run has no classifier"
    prefix, recipe = f"{fit}.", details.recipe.with_parameter(details.parameters[fit])
    own = {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
    classifier = Classifier.from_arrays(recipe, list(details.classes), vocabularies, own)
    return classifier.with_thresholds(details.thresholds)
