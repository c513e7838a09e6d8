"""One text as a classifier reads it: each token's place, what became of it, and what it weighed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, ranges
from workbench_analysis.classify.classifier import Classified, Classifier
from workbench_analysis.classify.encoding import Counts
from workbench_analysis.classify.explanation import Explainer, Explanation
from workbench_analysis.classify.extras import extra_values
from workbench_analysis.classify.knn import Voters
from workbench_analysis.classify.predictor import Fields, Predictor
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.classify.redaction import redacted
from workbench_analysis.matrices.neighbours import Neighbours
from workbench_analysis.query.phrases import find_characters, find_phrase
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.offsets import token_offsets
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.documents import storable
from workbench_data.progress import Progress, silent

if TYPE_CHECKING:
    from workbench_analysis.neural.network import Network


class Evidence(NamedTuple):
    """A word with all that was traced onto it, its value being its count, or one of the model's
    own features.
    """

    name: str
    kind: str
    value: float
    weight: float
    by_absence: float = 0.0
    """For Delta, the pull of a word that the text lacks."""

    @property
    def contribution(self) -> float:
        return self.value * self.weight + self.by_absence


@dataclass(frozen=True)
class Attribution:
    classifier: Classifier
    text: str
    starts: Ints
    ends: Ints
    words: TokenStream
    token_of: Ints
    """The token that each word came from."""
    why: Explanation
    estimates: Floats | None = None
    """If a network reads the text, about what each token adds to the score through that."""

    @cached_property
    def contributions(self) -> Floats:
        """Of each token."""
        exact = np.bincount(self.token_of, self.why.word_contributions, len(self.starts)) * 1.0
        return exact if self.estimates is None else exact + self.estimates

    @property
    def context(self) -> float:
        """The part of the network's contribution that is put down to no word."""
        return float(
            self.why.contributions[self._are_dimensions].sum() - self._word_estimates.sum()
        )

    @cached_property
    def _are_dimensions(self) -> Bools:
        named = self.classifier.encoder.feature_count + len(self.classifier.recipe.extra)
        return np.asarray(self.why.features >= named)

    @cached_property
    def _word_estimates(self) -> Floats:
        if self.estimates is None:
            return np.zeros(len(self.token_of))
        return self.estimates[self.token_of] / np.bincount(self.token_of)[self.token_of]

    @cached_property
    def dropped(self) -> Bools:
        return np.asarray(np.bincount(self.token_of, minlength=len(self.starts)) == 0)

    @cached_property
    def unknown(self) -> Bools:
        return np.bincount(self.token_of, ~self.why.known, len(self.starts)) > 0

    def by_word(self) -> list[Evidence]:
        """Each distinct word and each extra number, the weightiest first."""
        words = self._words("words", self.why.word_contributions + self._word_estimates)
        is_extra = self.why.features >= self.classifier.encoder.feature_count
        extras = self._features(is_extra & ~self._are_dimensions)
        return _weightiest_first([*words, *extras, *self._lacking()])

    def by_feature(self) -> list[Evidence]:
        """A network's outputs mean nothing alone, so the words' estimates stand for them."""
        words = [] if self.estimates is None else self._words("estimate", self._word_estimates)
        return _weightiest_first([*self._features(~self._are_dimensions), *words, *self._lacking()])

    def unknown_words(self) -> list[str]:
        return [self.words.words[word] for word in np.unique(self.words.ids[~self.why.known])]

    def projected(self) -> Floats:
        """The vector after the SVD, or the sums of class frequencies, and then the extras."""
        encoder, why = self.classifier.encoder, self.why
        assert encoder.projection is not None
        is_extra = why.features >= encoder.feature_count
        sums = why.values[~is_extra] @ encoder.projection[why.features[~is_extra]]
        return np.concatenate([sums, why.values[is_extra]])

    def tokens_of(self, evidence: Evidence) -> Ints:
        """The tokens that hold a word, a word n-gram or a character n-gram."""
        if evidence.kind == "characters":
            hits = find_characters(self.words, evidence.name)
        else:
            hits = find_phrase(self.words, evidence.name.split(" "))
        return self.token_of[ranges(hits.starts, hits.ends - hits.starts)]

    def without(self, tokens: Ints) -> str:
        """The text with these tokens cut out."""
        pieces, position = [], 0
        for token in np.unique(tokens):
            start, end = self.starts[token], self.ends[token]
            pieces.append(self.text[position:start])
            stands_alone = (
                self.text[end : end + 1] == " " and not self.text[start - 1 : start].strip()
            )
            position = end + stands_alone
        return "".join([*pieces, self.text[position:]])

    def _words(self, kind: str, shares: Floats) -> list[Evidence]:
        totals = np.bincount(self.words.ids, shares, len(self.words.words))
        counted = zip(self.words.words, self.words.counts().tolist(), totals.tolist(), strict=True)
        return [Evidence(word, kind, count, total / count) for word, count, total in counted]

    def _lacking(self) -> list[Evidence]:
        if (contest := self.why.contest) is None:
            return []
        features = np.flatnonzero(contest.counts == 0)
        each = zip(
            self.classifier.describe(features), contest.pulls[features].tolist(), strict=True
        )
        return [Evidence(name, kind, 0, 0, pull) for (name, kind), pull in each]

    def _features(self, wanted: Bools) -> list[Evidence]:
        described = self.classifier.describe(self.why.features[wanted])
        numbers = self.why.values[wanted].tolist(), self.why.weights[wanted].tolist()
        return [Evidence(*name, v, w) for name, v, w in zip(described, *numbers, strict=True)]


class Attributor:
    """Reads one text after another with the same classifier."""

    def __init__(
        self, classifier: Classifier, tokenizer: Tokenizer, network: "Network | None" = None
    ) -> None:
        self.classifier, self.network = classifier, network
        self._tokenizer = tokenizer
        self._steps = steps_of(classifier.recipe, tokenizer.language)
        self._explainer = Explainer(classifier)
        self.predictor = Predictor(classifier, tokenizer, network)

    def read(
        self,
        text: str,
        fields: Fields | None = None,
        label: int | None = None,
        tokens: TokenStream | None = None,
        outputs: Floats | None = None,
        progress: Progress = silent,
    ) -> Attribution:
        """`tokens` and the network's `outputs` are the text's own, where those are stored."""
        if tokens is None:
            text = storable(text)
            tokens = self._tokenizer.encode([text])
        words, lengths = apply_steps(self._steps, tokens)
        extras = extra_values(self.classifier.recipe.extra, words, [fields or {}])
        starts, ends = token_offsets(text, tokens.document(0))
        token_of = np.repeat(np.arange(len(tokens)), lengths)
        if self.network:
            outputs = self._output(text, progress) if outputs is None else outputs
            extras = np.hstack([extras, outputs])
        why = self._explainer.explain(words, extras, label)
        reading = Attribution(self.classifier, text, starts, ends, words, token_of, why)
        return self._with_estimates(reading, self.network, progress) if self.network else reading

    def _redacted(self, text: str) -> str:
        return redacted([text], self.classifier.recipe, self._tokenizer)[0]

    def _output(self, text: str, progress: Progress = silent) -> Floats:
        assert self.network is not None
        return self.network.output(self._redacted(text), progress)[None]

    def _with_estimates(
        self, reading: Attribution, network: "Network", progress: Progress
    ) -> Attribution:
        """Each of the network's pieces is put down to the token in which it ends."""
        encoder, why = self.classifier.encoder, reading.why
        # Without calibration, which differs from one text to the next, windows can be remembered.
        direction = self._explainer.weights(why)[-encoder.dimensions :]
        direction = direction / encoder.scales[-encoder.dimensions :]
        _, ends, shares = network.relevance(self._redacted(reading.text), direction, progress)
        tokens = np.searchsorted(reading.starts, ends) - 1
        inside = np.flatnonzero(tokens >= 0)
        inside = inside[ends[inside] <= reading.ends[tokens[inside]]]
        estimates = np.bincount(tokens[inside], shares[inside], len(reading.starts))
        return replace(reading, estimates=why.scale * estimates)

    def classify(
        self, texts: Sequence[str], fields: Sequence[Fields], progress: Progress = silent
    ) -> Classified:
        return self.predictor.classify(texts, fields, progress)

    def classify_tokens(self, text: str, tokens: TokenStream, fields: Fields) -> Classified:
        """The same for one text that has tokens of its own."""
        counts = self._count(tokens, [fields])
        if self.network:
            counts = counts.beside(self._output(text))
        return self.classifier.classify(counts)

    def voters(
        self, tokens: TokenStream, fields: Fields | None, k: int | None = None
    ) -> Neighbours:
        """The training rows nearest to a text, for kNN."""
        model = self.classifier.model
        assert isinstance(model, Voters)
        counts = self._count(tokens, [fields or {}])
        return replace(model, k=k or model.k).neighbours(self.classifier.encoder.encode(counts))

    def _count(self, tokens: TokenStream, fields: Sequence[Fields]) -> Counts:
        words = apply_steps(self._steps, tokens)[0]
        return self.classifier.count(
            words, extra_values(self.classifier.recipe.extra, words, fields)
        )


def _weightiest_first(evidence: list[Evidence]) -> list[Evidence]:
    return sorted(evidence, key=lambda each: (-abs(each.contribution), each.name))
