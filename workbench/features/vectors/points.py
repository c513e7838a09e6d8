"""Words and documents behind one interface, as the points that are clustered and mapped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from workbench.commands.call import Call
from workbench.corpus import encodings
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.reading import read
from workbench.features.vectors.documents import (
    caption,
    documents_at,
    like_this,
    opening,
)
from workbench.features.vectors.similarity import similar
from workbench.models.document_space import DocumentSpace
from workbench.models.stored_model import GONE
from workbench.models.subjects import Stretches, Subjects, check_room_to_place, definition
from workbench.models.word_space import WordSpace
from workbench.pretrained.identity import Pretrained
from workbench.results.columns import DOCUMENT
from workbench.results.result import Action
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.arrays import Ints
from workbench_analysis.matrices.sparse import Cells, Matrix, Sparse, unit_rows
from workbench_analysis.matrices.tfidf import TfIdf, fit_idf
from workbench_analysis.stream import TokenStream
from workbench_analysis.topics.projection import dimensions_for
from workbench_storage.documents import StoredDocument

_WORDS_IN_A_CELL = 10
_WORDS_IN_A_PANE = 80
_DOCUMENTS_SHOWN = 5


@dataclass(frozen=True)
class WordPoints:
    words: WordSpace

    unit = "word"
    member_columns = ("word",)

    @property
    def vectors(self) -> Matrix:
        return self.words.space.vectors

    def evidence(self) -> tuple[Cells, Sequence[str]] | None:
        """The weights from which a cluster's telling terms are picked, and their names."""
        if self.words.is_imported:
            return None
        typical, names = self.words.typical, self.words.contexts
        return Cells(typical.weights, typical.contexts, typical.bounds), names

    def labels(self) -> None:
        return None

    def names(self, indices: Ints) -> list[str]:
        return [self.words.space.words[index] for index in indices.tolist()]

    def nearest(self, members: Ints) -> list[str]:
        return self.names(members[:_WORDS_IN_A_CELL])

    def pane(self, members: Ints) -> Block:
        return f"members: {', '.join(self.names(members[:_WORDS_IN_A_PANE]))}"

    def rows(self, indices: Ints) -> list[Row]:
        return [
            Row({"word": word}, opens=Call(similar, space=self.words.name, word=word), word=word)
            for word in self.names(indices)
        ]

    def actions(self) -> list[Action]:
        return []


@dataclass(frozen=True)
class DocumentPoints:
    space: DocumentSpace
    selection: Selection
    name: str | None

    unit = "document"
    member_columns = (DOCUMENT, "label", "text")

    @property
    def vectors(self) -> Matrix:
        return self.space.matrix.vectors

    def vectors_of(self, study: Study, selection: Selection) -> Matrix:
        """Any documents among these points."""
        return self.space.vectors_of(selection, study.progress)

    def evidence(self) -> tuple[Sparse, Sequence[str]]:
        return self.space.matrix.weights, self.space.matrix.terms

    def labels(self) -> list[str | None] | None:
        """Each document's label, if any has one."""
        whole = self.selection.whole
        by_id = dict(zip(whole.document_ids.tolist(), whole.field("label"), strict=True))
        labels = list(map(by_id.get, self.space.ids.tolist()))
        return labels if any(labels) else None

    def names(self, indices: Ints) -> list[str]:
        return [str(d.fields.get("title") or d.id) for d in self._documents(indices)]

    def nearest(self, members: Ints) -> list[str]:
        return self.names(members[:_DOCUMENTS_SHOWN])

    def pane(self, members: Ints) -> Block:
        return self.rows(members[:_DOCUMENTS_SHOWN])

    def rows(self, indices: Ints) -> list[Row]:
        def row(document: StoredDocument) -> Row:
            reading = Call(read, corpus=self.selection.corpus.name, document=document.id)
            return Row(
                {"document": document.id, "label": document.label, "text": caption(document)},
                opens=None if document.text is GONE else reading,
                detail=lambda: [opening(document)],
            )

        return list(map(row, self._documents(indices)))

    def actions(self) -> list[Action]:
        return [like_this(self.selection.corpus.name, self.name)]

    def _documents(self, indices: Ints) -> list[StoredDocument]:
        return documents_at(self.selection, self.space, indices)


@dataclass(frozen=True)
class SubjectPoints(DocumentPoints):
    """A corpus's documents by what they are about, as `topics` places passages."""

    subjects: Subjects
    encoder: Pretrained | None

    @classmethod
    def of(
        cls,
        study: Study,
        selection: Selection,
        *,
        k: int,
        seed: int,
        stop_list: str | None,
        encoder: Pretrained | None,
    ) -> Self:
        from workbench_analysis.vectors.documents import DocumentVectors

        def place() -> tuple[Subjects, DocumentVectors]:
            check_room_to_place(selection, "Placing documents")
            texts = _whole_documents(study, selection, selection.stream(), encoder)
            made = Subjects.of(
                selection, texts, k=k, seed=seed, stop_list=stop_list, progress=study.progress
            )
            tfidf = TfIdf(fit_idf(made.counts).astype(np.float32), sublinear=True)
            return made, DocumentVectors(made.space.terms, made.counts, tfidf)

        key = "subjects", dimensions_for(k), seed, stop_list, encoder
        subjects, terms = selection.cached(key, place)
        said = definition(encoder=encoder)
        space = DocumentSpace(selection.document_ids, terms, subjects.space.tokenisation, said)
        return cls(space, selection, None, subjects, encoder)

    @property
    def vectors(self) -> Matrix:
        return self.subjects.points

    def vectors_of(self, study: Study, selection: Selection) -> Matrix:
        check_room_to_place(selection, "Placing documents")
        space = self.subjects.space
        stream = space.tokenisation.corpus(selection, study.progress)
        texts = _whole_documents(study, selection, stream, self.encoder)
        return space.points(texts, study.progress)

    def actions(self) -> list[Action]:
        encoder = self.encoder.name if self.encoder else None
        return [like_this(self.selection.corpus.name, None, encoder)]


def _whole_documents(
    study: Study, selection: Selection, stream: TokenStream, encoder: Pretrained | None
) -> Stretches:
    vectors = unit_rows(encodings.vectors_of(study, selection, encoder)) if encoder else None
    return Stretches(stream, stream.document_bounds, vectors)


Points = WordPoints | DocumentPoints


def point_rows(points: Points, indices: Ints, **columns: Any) -> Rows:
    """A row for each of these points, after its value in each of some columns."""

    def fetch(places: Sequence[int]) -> list[Row]:
        return [
            Row(
                {name: values[place].item() for name, values in columns.items()} | row,
                opens=row.opens,
                word=row.word,
                detail=row.detail,
            )
            for place, row in zip(places, points.rows(indices[list(places)]), strict=True)
        ]

    return Rows(len(indices), fetch, {name: values.copy for name, values in columns.items()})
