"""Ranking documents by the vectors that a pretrained encoder made of their passages."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.corpus.encodings import encoder_named, loader_of, passages_of, vectors_of
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.vectors.documents import documents_numbered
from workbench.features.vectors.ranking import Match, Ranking, place_of
from workbench.pretrained.identity import Pretrained
from workbench_analysis.arrays import Ints
from workbench_analysis.text.segmenting import is_spaceless
from workbench_analysis.vectors.passage_index import (
    Cosines,
    PassageIndex,
    above_the_usual,
    highest_first,
)
from workbench_storage.documents import StoredDocument

_WORD = re.compile(r"\w+")
_DEFINITION = """\
Documents run by their cosine c with it, in the vectors of {model}. {length} Similarity is \
(c − m) / (1 − m), where m is the mean cosine, so 0 is a usual document and 1 the same text. \
Shared terms play no part, and leave out stop words."""


@dataclass(frozen=True)
class ByMeaning:
    study: Study
    selection: Selection
    model: Pretrained

    @classmethod
    def open(cls, study: Study, selection: Selection, encoder: str) -> Self:
        return cls(study, selection, encoder_named(study, selection, encoder))

    def like_document(self, document: int) -> Ranking:
        """It needs no model if the vectors are stored."""
        whole = self.selection.whole
        row = place_of(document, whole.document_ids, whole.corpus.name)
        [vector] = vectors_of(self.study, whole, self.model, np.array([row]))
        return self._ranking(
            self._index.by_whole_document(vector),
            np.flatnonzero(self.selection.document_ids != document),
            self.study.document(document).text,
            "A long one has the mean of its passages, and the nearest of those is shown.",
            "There is no other document here.",
        )

    def like_text(self, text: str) -> Ranking:
        """Even a blank text has the model loaded and the corpus encoded, ready for typing."""
        network = loader_of(self.study).network(self.model)
        return self._ranking(
            self._index.by_best_passage(network.output(text.strip(), self.study.progress)),
            np.arange(len(self.selection) if text.strip() else 0),
            text,
            "A long one counts by its nearest passage, which is shown.",
            "Say what to look for, in any words.",
        )

    def ignored(self, text: str) -> list[str]:
        return []

    @property
    def _index(self) -> PassageIndex:
        def make() -> PassageIndex:
            passages = passages_of(self.study, self.selection, self.model)
            self.selection.check_room("Searching by meaning", 0, 2 * passages.vectors.nbytes)
            return PassageIndex(passages)

        return self.selection.cached(("passage index", self.model), make)

    def _ranking(self, cosines: Cosines, rows: Ints, text: str, length: str, empty: str) -> Ranking:
        selection, index = self.selection, self._index
        tokenisation = Tokenisation.of_corpus(selection)
        similarities = above_the_usual(cosines.of_documents[rows])
        order = highest_first(similarities)
        rows, ids = rows[order], selection.document_ids
        shared = _shared_with(text, tokenisation)

        def match(row: int, document: StoredDocument) -> Match:
            start, end = index.best_passage(row, cosines)
            return Match(document, shared(document.text[start:end]), (start, end))

        def matches(ranks: Sequence[int]) -> list[Match]:
            picked = rows[list(ranks)]
            return list(map(match, picked.tolist(), documents_numbered(selection, ids[picked])))

        definition = _DEFINITION.format(model=self.model, length=length)
        return Ranking(selection, tokenisation, similarities[order], matches, definition, empty)


def _shared_with(text: str, tokenisation: Tokenisation) -> Callable[[str], list[str]]:
    """The way to the words of a text that a passage has: the most repeated, then the longer.

    Tokenising a page of passages would take longer than all the rest of a search.
    """
    tokens = {token for token in tokenisation.typed(text).words if token[:1].isalnum()}
    tokens -= tokenisation.rules.stop_words
    plain = {token for token in tokens if _WORD.fullmatch(token) and not is_spaceless(token)}
    others = tokens - plain

    def shared(passage: str) -> list[str]:
        folded = tokenisation.form(passage)
        counts = Counter(filter(plain.__contains__, _WORD.findall(folded)))
        counts.update({token: folded.count(token) for token in others if token in folded})
        return sorted(counts, key=lambda word: (-counts[word], -len(word), word))

    return shared
