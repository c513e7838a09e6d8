"""The token stream: the form in which every analysis takes its text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, bounds_of, distinct, owners, ranges
from workbench_analysis.stretches import Stretches

TAG = "tag"
"""The layer of parts of speech as a file or a tagger gave them."""
POS = "pos"
"""The layer of parts of speech in the tags of Universal Dependencies."""
LEMMA, DEP, ENT = "lemma", "dep", "ent"
HEAD = "head"
"""The layer whose names are the signed distance to a token's head, or 0 for a root."""


def intern(words: Iterable[str]) -> tuple[Ints, list[str]]:
    """Number words in order of first appearance: their ids, and the word for each id."""
    numbering: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbering.__getitem__, words), np.int32), list(numbering)


def marked_sentences(ids: Ints, sentence_bounds: Ints, start: int, end: int) -> tuple[Ints, Ints]:
    """The sentences within these bounds, each between the ids `start` and `end`; their bounds."""
    bounds = sentence_bounds - sentence_bounds[0] + 2 * np.arange(len(sentence_bounds))
    marked = np.full(bounds[-1], -1, np.int32)
    marked[bounds[:-1]], marked[bounds[1:] - 1] = start, end
    marked[marked < 0] = ids[sentence_bounds[0] : sentence_bounds[-1]]
    return marked, bounds


@dataclass(frozen=True)
class Layer:
    """A value for each token, such as its tag. In a corpus value 0, named "", is none."""

    ids: Ints
    names: Sequence[str]

    def take(self, positions: Ints | Bools | slice) -> Self:
        return replace(self, ids=self.ids[positions])


@dataclass(frozen=True)
class TokenStream:
    """Tokens as integer ids, in reading order.

    Sentence i is ids[sentence_bounds[i]:sentence_bounds[i + 1]], and likewise for documents.
    No sentence is empty or crosses a document; a document may be empty. `words` may hold
    types that do not occur, so a vocabulary's size is the number of nonzero `counts()`.
    """

    ids: Ints
    words: Sequence[str]
    sentence_bounds: Ints
    document_bounds: Ints
    layers: Mapping[str, Layer] = field(default_factory=dict)

    @classmethod
    def from_documents(cls, documents: Iterable[Sequence[Sequence[str]]]) -> Self:
        """Build a stream from documents that are lists of sentences of tokens."""
        documents = list(documents)
        sentences = [sentence for document in documents for sentence in document if sentence]
        ids, words = intern(token for sentence in sentences for token in sentence)
        return cls(
            ids,
            words,
            bounds_of([len(sentence) for sentence in sentences]),
            bounds_of([sum(map(len, document)) for document in documents]),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Streams from one encoder or corpus, end to end."""
        layers = {
            name: Layer(np.concatenate([part.layers[name].ids for part in parts]), layer.names)
            for name, layer in parts[-1].layers.items()
        }
        return cls(
            np.concatenate([part.ids for part in parts]),
            parts[-1].words,
            bounds_of(np.concatenate([np.diff(part.sentence_bounds) for part in parts])),
            bounds_of(np.concatenate([np.diff(part.document_bounds) for part in parts])),
            layers,
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_bounds) - 1

    @property
    def document_count(self) -> int:
        return len(self.document_bounds) - 1

    def counts(self) -> Ints:
        """How often each word occurs."""
        counts = np.zeros(len(self.words), np.int64)
        # bincount widens its input to 64 bits, so a large stream goes through it in pieces.
        for piece in np.array_split(self.ids, len(self) // max(4 * len(counts), 1 << 16) + 1):
            counts += np.bincount(piece, minlength=len(counts))
        return counts

    def tokens(self, start: int, stop: int) -> list[str]:
        return [self.words[word] for word in self.ids[start:stop].tolist()]

    def sentence(self, index: int) -> list[str]:
        return self.tokens(self.sentence_bounds[index], self.sentence_bounds[index + 1])

    def document(self, index: int) -> list[str]:
        return self.tokens(self.document_bounds[index], self.document_bounds[index + 1])

    def document_of(self, positions: Ints) -> Ints:
        return owners(self.document_bounds, positions)

    def sentence_of(self, positions: Ints) -> Ints:
        return owners(self.sentence_bounds, positions)

    def with_layer(self, name: str, ids: Ints, names: Sequence[str]) -> Self:
        return replace(self, layers={**self.layers, name: Layer(ids, names)})

    def until(self, end: int) -> Self:
        """Only the tokens before a position. Every document stays."""
        if end >= len(self):
            return self
        sentences = self.sentence_bounds[: np.searchsorted(self.sentence_bounds, end)]
        return replace(
            self,
            ids=self.ids[:end],
            sentence_bounds=np.append(sentences, end),
            document_bounds=np.minimum(self.document_bounds, end),
            layers={name: layer.take(slice(end)) for name, layer in self.layers.items()},
        )

    def keep(self, wanted: Bools) -> Self:
        """Only the wanted tokens. Every document stays; sentences left empty go."""
        return self._at(np.flatnonzero(wanted), self.document_bounds)

    def keep_sentences(self, wanted: Bools) -> Self:
        return self.keep(np.repeat(wanted, np.diff(self.sentence_bounds)))

    def some_documents(self, some: slice) -> "TokenStream":
        """A run of them, without layers. Their tokens are not copied."""
        bounds = self.document_bounds[some.start : some.stop + 1]
        start, stop = bounds[0], bounds[-1]
        first, last = self.sentence_bounds.searchsorted([start, stop])
        sentences = self.sentence_bounds[first : last + 1]
        return TokenStream(self.ids[start:stop], self.words, sentences - start, bounds - start)

    def take_documents(self, indices: Ints) -> Self:
        """Only these documents, which must be in rising order."""
        starts, stops = self.document_bounds[indices], self.document_bounds[indices + 1]
        return self._at(ranges(starts, stops - starts), np.append(starts, len(self)))

    def take_stretches(self, stretches: Stretches) -> Self:
        """Each of their rows as a document. No sentence runs from one stretch into the next."""
        starts, ends, bounds = stretches.starts, stretches.ends, self.sentence_bounds
        edges = np.concatenate([[0], np.column_stack([starts, ends]).ravel(), [len(self)]])
        # A mask is a byte a token, and numpy copies its runs whole.
        is_kept = np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))
        firsts = bounds.searchsorted(starts)
        inside = bounds.searchsorted(ends) - firsts
        moved = bounds[ranges(firsts, inside)] + np.repeat(stretches.bounds[:-1] - starts, inside)
        return replace(
            self,
            ids=self.ids[is_kept],
            sentence_bounds=distinct(moved, stretches.bounds),
            document_bounds=stretches.bounds[stretches.row_bounds],
            layers={name: layer.take(is_kept) for name, layer in self.layers.items()},
        )

    def map_words(self, form: Callable[[str], str]) -> Self:
        """Replace each word by a form of it, such as its stem, computed once for each type."""
        used = np.flatnonzero(self.counts())
        form_ids, forms = intern(form(self.words[word]) for word in used.tolist())
        table = np.zeros(len(self.words), np.int32)
        table[used] = form_ids
        return replace(self, ids=table[self.ids], words=forms)

    def _at(self, positions: Ints, document_bounds: Ints) -> Self:
        sentence_bounds = np.searchsorted(positions, self.sentence_bounds)
        return replace(
            self,
            ids=self.ids[positions],
            sentence_bounds=sentence_bounds[np.diff(sentence_bounds, prepend=-1) > 0],
            document_bounds=np.searchsorted(positions, document_bounds),
            layers={name: layer.take(positions) for name, layer in self.layers.items()},
        )
