"""From texts to class probabilities, as quickly for one text as for many.

Real text repeats itself. So what each piece of text is cut into, what each token becomes, and which
n-grams each word holds are worked out once, and kept from one call to the next.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from workbench_analysis.arrays import Floats, batches, bounds_of
from workbench_analysis.classify.classifier import Classified, Classifier
from workbench_analysis.classify.encoding import Counts
from workbench_analysis.classify.extras import extra_values
from workbench_analysis.classify.preprocessing import WordMaker, steps_of
from workbench_analysis.classify.redaction import redacted
from workbench_analysis.classify.vocabulary import NgramCounter
from workbench_analysis.text.encoder import Encoder
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.documents import storable
from workbench_data.progress import Progress, silent, within

if TYPE_CHECKING:
    from workbench_analysis.neural.network import Network

Fields = Mapping[str, object]

_CHARACTERS_IN_A_BATCH = 250_000
_MOST_CHARACTERS_REMEMBERED = 2_000_000
"""Of distinct pieces of text. Past this it starts afresh, so that memory stays bounded."""
_WORDS_PREPARED = 50_000


class _Memory:
    """The stages from text to counts, each with what it has worked out so far."""

    def __init__(self, classifier: Classifier, tokenizer: Tokenizer) -> None:
        self._recipe, rules = classifier.recipe, tokenizer.rules
        if not self._recipe.words or self._recipe.words[1] == 1:
            # Only a phrase stops at the end of a sentence.
            rules = replace(rules, finds_sentences=False, guide=None)
        self._encoder = Encoder(rules, tokenizer.language)
        self._word_maker = WordMaker(steps_of(self._recipe, tokenizer.language))
        self._counters = list(map(NgramCounter, classifier.vocabularies))

    @property
    def is_full(self) -> bool:
        return self._encoder.characters_learnt > _MOST_CHARACTERS_REMEMBERED

    def count(self, texts: Sequence[str], fields: Sequence[Fields]) -> Counts:
        words = self._word_maker.words_of(self._encoder.encode(list(map(storable, texts))))
        names = self._recipe.extra
        extras = extra_values(names, words, fields) if names else np.empty((len(texts), 0))
        blocks, bounds = [counter.count(words) for counter in self._counters], words.document_bounds
        return Counts(blocks, extras, bounds[1:] - bounds[:-1])


class Predictor:
    """Threads may share one. What it has read before never changes an answer."""

    def __init__(
        self, classifier: Classifier, tokenizer: Tokenizer, network: "Network | None" = None
    ) -> None:
        """A classifier that has a `network` can only be prepared without it."""
        self.classifier, self._tokenizer, self._network = classifier, tokenizer, network
        self._memory: _Memory | None = None
        self._lock = Lock()

    def prepare(self) -> None:
        """Read the classifier's own words beforehand, so that the first texts are no slower."""
        known = (
            each.index.symbols for each in self.classifier.vocabularies if each.unit == "words"
        )
        words = sorted(next(known, ()), key=len)[:_WORDS_PREPARED]  # Short words are common.
        counts = self._count_words([" ".join(words)], [{}])
        if not self.classifier.encoder.dimensions:
            self.classifier.probabilities(counts)

    def probabilities(self, texts: Sequence[str], fields: Sequence[Fields]) -> Floats:
        """Texts by classes. Each text's fields give the numbers that the recipe adds, if any."""
        parts = list(map(self.classifier.probabilities, self._counts(texts, fields, silent)))
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def classify(
        self, texts: Sequence[str], fields: Sequence[Fields], progress: Progress = silent
    ) -> Classified:
        counted = self._counts(texts, fields, progress)
        chances, blind, scores, lengths = zip(*map(self.classifier.classify, counted), strict=True)
        return Classified(
            np.concatenate(chances), sum(blind), np.concatenate(scores), np.concatenate(lengths)
        )

    def outputs(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """Of its network."""
        assert self._network is not None
        read = redacted(texts, self.classifier.recipe, self._tokenizer)
        return self._network.passages(read, progress).by_document()

    def _counts(
        self, texts: Sequence[str], fields: Sequence[Fields], progress: Progress
    ) -> Iterator[Counts]:
        lengths = list(map(len, texts))
        is_small = sum(lengths) <= _CHARACTERS_IN_A_BATCH
        whole = [slice(0, len(texts))]
        for batch in whole if is_small else batches(bounds_of(lengths), _CHARACTERS_IN_A_BATCH):
            progress("Predicting", batch.start, len(texts))
            counts = self._count_words(texts[batch], fields[batch])
            if self._network:
                report = within(progress, "Predicting", batch.start, batch.stop, len(texts))
                counts = counts.beside(self.outputs(texts[batch], report))
            yield counts

    def _count_words(self, texts: Sequence[str], fields: Sequence[Fields]) -> Counts:
        with self._lock:
            # It is put back only if all goes well, so an interruption leaves none half written.
            memory = self._memory or _Memory(self.classifier, self._tokenizer)
            self._memory = None
            counts = memory.count(texts, fields)
            self._memory = None if memory.is_full else memory
        return counts
