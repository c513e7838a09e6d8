"""Document vectors: how they are built, and how a space of them is stored."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import unless_a_file
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.kinds import DOCUMENT_SPACE
from workbench.models.opened import OpenedModel
from workbench.models.saving import Claim
from workbench.models.stored_model import Model, find_model
from workbench.models.word_space import WordChoice, WordSpace
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.matrices.svd import Svd, fit_svd, svd_bytes
from workbench_analysis.matrices.tfidf import IdfFormula, TfIdf, describe_tfidf, fit_idf
from workbench_analysis.threads import attended
from workbench_data.progress import Progress

if TYPE_CHECKING:
    from workbench_analysis.matrices.sparse import Matrix
    from workbench_analysis.vectors.documents import DocumentVectors

_BUILDING = "Building document vectors"
_BYTES_FOR_A_TOKEN, _BYTES_FOR_A_TOKEN_REDUCED = 20, 30
_BYTES_FOR_A_CELL = 30


@dataclass(frozen=True)
class DocumentSpace:
    ids: Ints
    matrix: "DocumentVectors"
    tokenisation: Tokenisation
    definition: str
    model: Model | None = None
    """None for a space that is made afresh whenever its corpus changes."""

    def gone(self, rows: Ints) -> Bools:
        return np.zeros(len(rows), bool) if self.model is None else self.model.gone(self.ids[rows])

    def vectors_of(self, selection: Selection, progress: Progress) -> "Matrix":
        """Any documents in this space. Words that it lacks count for nothing."""
        from workbench_analysis.vectors.documents import count_terms
        from workbench_analysis.vectors.vocabulary import TermIndex

        selection.check_room("Placing documents", 35)
        matrix, stream = self.matrix, self.tokenisation.corpus(selection, progress)
        rows = np.array([matrix.columns.get(word, -1) for word in stream.words], np.int32)
        terms = TermIndex(list(matrix.terms), np.zeros(len(matrix.terms), np.int64), rows)
        return matrix.reduced(matrix.tfidf.apply(count_terms(stream, terms, progress)))

    @property
    def dims(self) -> int:
        return len(self.matrix.svd.singular_values if self.matrix.svd else self.matrix.terms)


@dataclass(frozen=True)
class DocumentRecipe:
    """How documents become vectors, with nothing left to a preset."""

    min_count: int = 1
    dims: int | None = None
    idf: IdfFormula = "smooth"
    tf: Literal["raw", "sublinear"] = "sublinear"
    length: Literal["unit", "raw"] = "unit"
    where: str | None = None
    case: bool = False
    punctuation: bool = True
    stop_words: bool = True
    stop_list: str | None = None
    seed: int = 0

    def weighting(self, idf: Floats) -> TfIdf:
        return TfIdf(idf, self.tf == "sublinear", self.length == "unit")

    def definition(self) -> str:
        is_unit = self.length == "unit"
        parts = [f"A term's weight is {describe_tfidf(self.idf, self.tf == 'sublinear', is_unit)}."]
        if self.min_count > 1:
            parts.append(f"Terms occur {self.min_count:,} times or more.")
        if self.dims:
            parts.append(f"SVD reduces them to U·S{', scaled again' if is_unit else ''}.")
        return " ".join(parts)

    def build(self, selection: Selection, progress: Progress) -> DocumentSpace:
        from workbench_analysis.vectors.documents import DocumentVectors, count_terms

        # The first check needs no pass over the text, so what is far too large is refused at once.
        selection.check_room(_BUILDING, _BYTES_FOR_A_TOKEN)
        choice = WordChoice(self.case, self.punctuation, self.stop_words, self.stop_list)
        vocabulary = choice.vocabulary(selection, self.min_count)
        if self.dims:
            reducing = svd_bytes((len(selection), len(vocabulary.words)), self.dims)
            selection.check_room(_BUILDING, _BYTES_FOR_A_TOKEN_REDUCED, reducing)
        text = selection.chunks(case=self.case)

        def weigh(progress: Progress) -> DocumentVectors:
            counts = count_terms(text, vocabulary, progress)
            idf = fit_idf(counts, self.idf).astype(np.float32)
            matrix = DocumentVectors(vocabulary.words, counts, self.weighting(idf))
            if not self.dims:
                return matrix.prepared(progress)
            svd = fit_svd(matrix.weights, self.dims, self.seed, progress)
            return replace(matrix, svd=svd)

        matrix = attended(weigh, progress)
        tokenisation = Tokenisation.of_corpus(selection, case=self.case)
        return DocumentSpace(selection.document_ids, matrix, tokenisation, self.definition())


@dataclass(frozen=True)
class DocumentSpaceDetails:
    settings: DocumentRecipe
    tokenisation: Tokenisation
    definition: str


class StoredDocumentSpace(OpenedModel[DocumentSpaceDetails]):
    kind = DOCUMENT_SPACE
    details_type = DocumentSpaceDetails

    @classmethod
    def save(
        cls, claim: Claim, source: Selection, recipe: DocumentRecipe, space: DocumentSpace
    ) -> Self:
        matrix = space.matrix
        counts, svd = matrix.counts, matrix.svd
        arrays = {
            "documents": space.ids,
            "terms": list(matrix.terms),
            "idf": matrix.tfidf.idf,
            "counts": counts.data.astype(np.min_scalar_type(int(counts.data.max()))),
            "count terms": counts.indices,
            "count bounds": counts.indptr,
            **({"singular values": svd.singular_values, "axes": svd.components} if svd else {}),
        }
        summary = {"documents": len(space.ids), "terms": len(matrix.terms), "dims": space.dims}
        details = DocumentSpaceDetails(recipe, space.tokenisation, space.definition)
        return cls(claim.study, claim.save(source, summary, details, arrays))

    @property
    def space(self) -> DocumentSpace:
        return replace(self.model.cached("space", self._opened), model=self.model)

    def _opened(self) -> DocumentSpace:
        if (selection := self.model.selection) is not None:
            cells = int(self.model.arrays["count bounds"][-1])
            reduced = self.summary["documents"] * (self.details.settings.dims or 0)
            selection.check_room(
                f"Opening {self.name!r}", 0, _BYTES_FOR_A_CELL * cells + 12 * reduced
            )
        return attended(self._unpack, self.study.progress)

    def _unpack(self, progress: Progress) -> DocumentSpace:
        from scipy import sparse

        from workbench_analysis.vectors.documents import DocumentVectors

        progress(f"Opening {self.name}", 0, None)
        arrays, recipe = self.model.arrays, self.details.settings
        ids, terms = arrays["documents"], arrays["terms"]
        cells = arrays["counts"].astype(np.float32), arrays["count terms"], arrays["count bounds"]
        matrix = DocumentVectors(
            terms,
            sparse.csr_array(cells, (len(ids), len(terms))),
            recipe.weighting(arrays["idf"]),
            Svd(arrays["singular values"], arrays["axes"]) if "axes" in arrays else None,
        ).prepared(progress)
        return DocumentSpace(ids, matrix, self.details.tokenisation, self.details.definition)

    @property
    def settled_options(self) -> Mapping[str, Any]:
        recipe = self.details.settings
        return asdict(recipe) | {"stop_list": unless_a_file(recipe.stop_list)}


AnySpace = WordSpace | StoredDocumentSpace


def open_space(study: Study, name: str) -> AnySpace:
    """A space of words or of documents, whichever has the name."""
    model = find_model(study, DOCUMENT_SPACE.family, name)
    return (StoredDocumentSpace if model.kind is DOCUMENT_SPACE else WordSpace)(study, model)
