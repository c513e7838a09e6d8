"""One text as a classifier reads it: each token's place, what became of it, and what it weighed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.explanation import Explainer, Explanation
from workbench_analysis.classify.extras import extra_values
from workbench_analysis.classify.steps import apply_steps, steps_of
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.offsets import token_offsets
from workbench_analysis.text.tokenizers import Tokenizer


class Evidence(NamedTuple):
    """A word with all that was traced onto it, or a feature of the model's own."""

    name: str
    kind: str
    contribution: float


@dataclass(frozen=True)
class Reading:
    classifier: Classifier
    text: str
    starts: Ints
    ends: Ints
    words: TokenStream
    token_of: Ints
    """The token that each word came from."""
    why: Explanation

    @cached_property
    def contributions(self) -> Floats:
        """Of each token."""
        return np.bincount(self.token_of, self.why.word_contributions, len(self.starts)) * 1.0

    @cached_property
    def dropped(self) -> Bools:
        return np.asarray(np.bincount(self.token_of, minlength=len(self.starts)) == 0)

    @cached_property
    def unknown(self) -> Bools:
        return np.bincount(self.token_of, ~self.why.known, len(self.starts)) > 0

    def by_word(self) -> list[Evidence]:
        """Each distinct word and each extra number, the weightiest first."""
        totals = np.bincount(self.words.ids, self.why.word_contributions, len(self.words.words))
        words = map(Evidence, self.words.words, ["words"] * len(totals), totals.tolist())
        is_extra = self.why.features >= self.classifier.encoder.feature_count
        return _weightiest_first([*words, *self._features(is_extra)])

    def by_feature(self) -> list[Evidence]:
        return _weightiest_first(self._features(np.ones(len(self.why.features), bool)))

    def tokens_of(self, evidence: Evidence) -> Ints:
        """The tokens that hold a word, a word n-gram or (within one word) a character n-gram."""
        words, parts = self.words.document(0), evidence.name.split(" ")
        if evidence.kind == "characters":
            return self.token_of[[i for i, w in enumerate(words) if evidence.name in f" {w} "]]
        starts = [i for i in range(len(words)) if words[i : i + len(parts)] == parts]
        return self.token_of[[start + step for start in starts for step in range(len(parts))]]

    def without(self, tokens: Ints) -> str:
        """The text with these tokens cut out."""
        pieces, position = [], 0
        for token in np.unique(tokens):
            start, end = self.starts[token], self.ends[token]
            pieces.append(self.text[position:start])
            stands_alone = self.text[end : end + 1] == " " and not self.text[:start][-1:].strip()
            position = end + stands_alone
        return "".join([*pieces, self.text[position:]])

    def _features(self, wanted: Bools) -> list[Evidence]:
        described = self.classifier.describe(self.why.features[wanted])
        contributions = self.why.contributions[wanted].tolist()
        return [Evidence(*name, c) for name, c in zip(described, contributions, strict=True)]


class Reader:
    """Reads one text after another with the same classifier."""

    def __init__(self, classifier: Classifier, tokenizer: Tokenizer) -> None:
        self.classifier = classifier
        self._tokenizer = tokenizer
        self._steps = steps_of(classifier.recipe)
        self._explainer = Explainer(classifier)

    def read(
        self, text: str, fields: Mapping[str, object] | None = None, between: Sequence[int] = ()
    ) -> Reading:
        tokens = self._tokenizer.encode([text])
        words, lengths = apply_steps(self._steps, tokens)
        extras = extra_values(self.classifier.recipe.extra, words, [fields or {}])
        starts, ends = token_offsets(text, tokens.document(0))
        token_of = np.repeat(np.arange(len(tokens)), lengths)
        why = self._explainer.explain(words, extras, between)
        return Reading(self.classifier, text, starts, ends, words, token_of, why)


def _weightiest_first(evidence: list[Evidence]) -> list[Evidence]:
    return sorted(evidence, key=lambda each: (-abs(each.contribution), each.name))
