"""Ranking documents by the cosine of their weighted terms."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.vectors.documents import Weighting, documents_at
from workbench.features.vectors.ranking import Match, Ranking, place_of
from workbench.models.document_space import DocumentSpace, StoredDocumentSpace, open_space
from workbench_analysis.matrices.sparse import Sparse, dense
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument


@dataclass(frozen=True)
class ByWords:
    selection: Selection
    space: DocumentSpace
    name: str | None
    notices: Sequence[str] = ()

    @classmethod
    def open(cls, study: Study, selection: Selection, name: str | None) -> Self:
        if name is None:
            whole, default = selection.whole, Weighting(punctuation=False).recipe()
            space = whole.cached(default, lambda: default.build(whole, study.progress))
            return cls(selection, space, None)
        opened, corpus = open_space(study, name), selection.corpus.name
        if not isinstance(opened, StoredDocumentSpace) or opened.model.record.corpus != corpus:
            raise WorkbenchError(
                f"The space {name!r} does not hold the documents of {corpus}.",
                f"Leave out --space, or make one with `embed-documents {shlex.quote(corpus)}`.",
            )
        return cls(selection, opened.space, name, opened.model.notices)

    def like_document(self, document: int) -> Ranking:
        row = place_of(document, self.space.ids, self.selection.corpus.name, self.name)
        if self.space.gone(np.array([row]))[0]:
            raise WorkbenchError(
                f"Document {document} has been removed or edited since {self.name!r} was made.",
                "`refresh` remakes the space.",
            )
        empty = "No other document shares a weighted term with it."
        return self._ranking(self.space.matrix.weights[[row]], empty, row)

    def like_text(self, text: str) -> Ranking:
        tokens = self._tokens(text)
        empty = "No document has any of these words." if tokens else "Give some words to look for."
        return self._ranking(self.space.matrix.weigh(tokens), empty)

    def ignored(self, text: str) -> list[str]:
        words = (token for token in dict.fromkeys(self._tokens(text)) if token[0].isalnum())
        return [word for word in words if word not in self.space.matrix.columns]

    def _tokens(self, text: str) -> list[str]:
        return self.space.tokenisation.typed(text).document(0)

    def _ranking(self, weights: Sparse, empty: str, without: int = -1) -> Ranking:
        matrix, ids = self.space.matrix, self.space.ids
        cosines, asked = matrix.cosines(weights), dense(weights)[0]
        stop_words = self.space.tokenisation.rules.stop_words
        order = np.flatnonzero(cosines > 0)
        order = order[order != without]
        is_gone = self.space.gone(order)
        is_lost = len(order) > 0 and is_gone.all()
        order = order[~is_gone & np.isin(ids[order], self.selection.document_ids)]
        order = order[np.argsort(-cosines[order], kind="stable")]

        def match(row: int, document: StoredDocument) -> Match:
            shared = (matrix.terms[term] for term in matrix.shared_terms(row, asked).tolist())
            return Match(document, sorted(shared, key=stop_words.__contains__))

        def matches(ranks: Sequence[int]) -> list[Match]:
            rows = order[list(ranks)]
            return list(map(match, rows.tolist(), documents_at(self.selection, self.space, rows)))

        return Ranking(
            self.selection,
            self.space.tokenisation,
            cosines[order],
            matches,
            "Similarity is the cosine; those above 0 are listed. Shared terms run by their part "
            f"in it, with stop words last. {self.space.definition}",
            "Those that are like it have all been removed or edited." if is_lost else empty,
            self.notices,
        )
