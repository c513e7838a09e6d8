"""A trained part-of-speech tagger of either kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from workbench_analysis.arrays import Ints, batches
from workbench_analysis.sequence.feature_tagger import FeatureScorer
from workbench_analysis.sequence.hmm_tagger import HmmScorer
from workbench_analysis.sequence.lexicon import Lexicon
from workbench_analysis.sequence.tag_states import TagStates
from workbench_analysis.sequence.viterbi import Lattice, Transitions, viterbi
from workbench_analysis.stream import TAG, TokenStream
from workbench_analysis.threads import in_threads
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

Kind = Literal["hmm", "features"]
_SCORERS: dict[Kind, type[HmmScorer | FeatureScorer]] = {
    "hmm": HmmScorer,
    "features": FeatureScorer,
}
MOST_TAGS = 1000
LONGEST_SENTENCE = 500
"""A longer one is tagged in pieces, since Viterbi takes one step for each of its tokens."""
_BEAM = 8.0
_BATCH = 1 << 17


@dataclass(frozen=True)
class Tagger:
    kind: Kind
    tag_names: list[str]
    scorer: HmmScorer | FeatureScorer

    @classmethod
    def learn(cls, stream: TokenStream, kind: Kind, progress: Progress = silent) -> Self:
        if TAG not in stream.layers or not len(stream):
            raise WorkbenchError("There is no tagged text to learn from.", "Try the corpus brown.")
        given = stream.layers[TAG]
        seen = np.bincount(given.ids) > 0
        names = [given.names[tag] for tag in np.flatnonzero(seen).tolist()]
        if len(names) > MOST_TAGS:
            raise WorkbenchError(
                f"The text has {len(names):,} different tags; a tagger takes {MOST_TAGS:,}.",
                "Check that words and tags are not the wrong way round.",
            )
        tags = (np.cumsum(seen, dtype=np.int32) - 1)[given.ids]
        scorer = _SCORERS[kind].learn(
            stream.words, stream.ids, tags, stream.sentence_bounds, len(names), progress
        )
        return cls(kind, names, scorer)

    def tag(
        self, stream: TokenStream, progress: Progress = silent, margin: float | None = None
    ) -> Ints:
        """Each token's tag, as a place in `tag_names`.

        With a `margin`, no tag is weighed that lies that far behind on the token's own features.
        """
        if not len(stream):
            return np.zeros(0, np.int16)
        progress("Tagging", 0, len(stream))
        stream = stream.map_words(str)  # Drops the types that do not occur.
        read, transitions = self.scorer.reader(stream.words), self.scorer.transitions
        pieces = cut_long(stream.sentence_bounds)

        def decode(batch: slice) -> Ints:
            start, stop = pieces[batch.start], pieces[batch.stop]
            bounds = pieces[batch.start : batch.stop + 1] - start
            lattice = read(stream.ids[start:stop], bounds)
            if margin is None:
                return viterbi(transitions, lattice, bounds, _BEAM).labels
            return _best_where_unsure(transitions, lattice.within(margin), bounds)

        tags = in_threads(decode, batches(pieces, _BATCH), "Tagging", progress)
        return np.concatenate(tags, dtype=np.int16)

    def pack(self) -> dict[str, Any]:
        """All but its kind and tag names, as plain arrays."""
        arrays = self.scorer.lexicon.pack()
        return arrays | self.scorer.arrays() | {"states": self.scorer.states.table}

    @classmethod
    def unpack(cls, kind: Kind, tag_names: Sequence[str], arrays: Mapping[str, Any]) -> Self:
        lexicon, states = Lexicon.unpack(arrays), TagStates(arrays["states"])
        scorer = _SCORERS[kind].unpack(lexicon, states, arrays)
        return cls(kind, list(tag_names), scorer)


def _best_where_unsure(transitions: Transitions, lattice: Lattice, bounds: Ints) -> Ints:
    """Two sure tags in a row settle the state, so Viterbi needs only those near a doubt."""
    tags = lattice.labels[lattice.bounds[:-1]]
    is_unsure = np.diff(lattice.bounds) > 1
    near = np.flatnonzero(np.convolve(is_unsure, np.ones(5, bool))[2:-2])
    if len(near):
        gaps = np.flatnonzero(np.diff(near) > 1) + 1
        cuts = np.union1d(gaps, np.searchsorted(near, bounds))
        tags[near] = viterbi(transitions, lattice.take(near), cuts, _BEAM).labels
    return tags


def commonest_tags(training: TokenStream, stream: TokenStream) -> Ints:
    """The baseline: each word's commonest tag in training, or else the commonest of all."""
    tags = training.layers[TAG]
    size = len(tags.names)
    pairs, counts = np.unique(training.ids.astype(np.int64) * size + tags.ids, return_counts=True)
    rising = pairs[np.argsort(counts, kind="stable")].tolist()
    commonest = {training.words[pair // size]: pair % size for pair in rising}
    otherwise = np.bincount(tags.ids).argmax()
    return np.array([commonest.get(word, otherwise) for word in stream.words])[stream.ids]


def cut_long(bounds: Ints) -> Ints:
    """The bounds of sentences, with further ones inside any that is too long."""
    long = np.flatnonzero(np.diff(bounds) > LONGEST_SENTENCE).tolist()
    cuts = [np.arange(bounds[at], bounds[at + 1], LONGEST_SENTENCE)[1:] for at in long]
    return np.sort(np.concatenate([bounds, *cuts]))
