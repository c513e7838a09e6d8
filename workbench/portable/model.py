"""All that a classifier needs to label text, and nothing of the documents that it learnt from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from workbench.pretrained.folders import revision_of
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.text.clitics import cutter_for
from workbench_analysis.text.language import Language
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path


@dataclass(frozen=True)
class Cutting:
    """How text is cut into tokens."""

    tokenizer: str
    version: int
    language: str
    keeps_clitics: bool

    @property
    def cutter(self) -> Tokenizer:
        rules = Language(self.language, self.version)
        return cutter_for(self.tokenizer, rules, keeps_clitics=self.keeps_clitics)


@dataclass(frozen=True)
class Sizes:
    """Of its training."""

    trained: int
    """Documents; 0 for a pretrained classifier, of which that is not known."""
    nonzero: int
    """Cells of their matrix."""
    calibrated_on: int


@dataclass(frozen=True)
class PortableModel:
    classifier: Classifier
    cutting: Cutting
    sizes: Sizes
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """By class, those that a user chose."""

    def with_folder(self, given: str) -> Self:
        """For a classifier whose network came from a folder, which lies elsewhere here."""
        classifier, folder = self.classifier, expanded_path(given).resolve()
        if revision_of(folder) != classifier.recipe.revision:
            raise WorkbenchError(
                f"{str(folder)!r} is no copy of a folder that this classifier was made with.",
                "Give the same files, or leave out --encoder.",
            )
        encoder = replace(
            classifier.encoder, recipe=replace(classifier.recipe, encoder=str(folder))
        )
        return replace(self, classifier=replace(classifier, encoder=encoder))

    def stripped(self) -> Self:
        """Without the n-grams and words that only other folds, or held-out documents, had."""
        classifier = self.classifier
        if not classifier.vocabularies:
            return self
        pairs = zip(classifier.vocabularies, classifier.encoder.chosen, strict=True)
        blocks, kept = zip(*(block.keep(chosen) for block, chosen in pairs), strict=True)
        bare = [replace(block, index=block.index.without_unused_symbols()) for block in blocks]
        return replace(self, classifier=classifier.narrowed(bare, kept))
