"""Document vectors: storing them, finding similar documents, and searching by typed text."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.effects import Makes, effects
from workbench.commands.options import (
    DEFAULT_SEED,
    Case,
    CorpusName,
    Punctuation,
    Replace,
    Seed,
    StopList,
    StopWords,
    TypedText,
    Where,
)
from workbench.commands.parser import call_named
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import written_out
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.features.explore.documents import read
from workbench.features.vectors.embedding import MinCount, by_preset, spectrum
from workbench.models.document_space import (
    DocumentRecipe,
    DocumentSpace,
    StoredDocumentSpace,
    open_space,
)
from workbench.models.kinds import DOCUMENT_SPACE
from workbench.models.saving import claim_name
from workbench.models.stored_model import GONE
from workbench.models.word_space import Dims, fewer_dimensions
from workbench.results.columns import DOCUMENT, UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Block, Marked, Result, Row, Rows, Span
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints
from workbench_analysis.matrices.sparse import Sparse, dense
from workbench_analysis.matrices.tfidf import IdfFormula
from workbench_analysis.query.parser import exact_query
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument, read_documents

_PRESETS: dict[str, dict[str, Any]] = {
    "tuned": {"idf": "smooth", "tf": "sublinear", "length": "unit"},
    "textbook": {"idf": "log2", "tf": "raw", "length": "raw"},
    "scikit-learn": {"idf": "smooth", "tf": "raw", "length": "unit"},
}
_PRESET_CHOICES = (
    Choice("tuned", meaning="a repeated word counts less, and length not at all"),
    Choice("textbook", meaning="tf × log2(N / df), to check by hand"),
    Choice("scikit-learn", meaning="as TfidfVectorizer weighs"),
)
_CHARACTERS_IN_A_CELL = 200
_CHARACTERS_IN_A_PANE = 2_000
_TERMS_IN_A_CELL = 4
_TERMS_MARKED = 12

OptionalSpace = Annotated[
    str | None,
    About(
        "Use a space from `embed-documents`, not the default TF-IDF.",
        names=DOCUMENT_SPACE.family,
        label="Vectors",
        unset="TF-IDF of the corpus",
    ),
]


@dataclass(frozen=True)
class Weighting:
    """How documents become vectors.

    Attributes:
        min_count: Leave out terms that occur less often in all.
        dims: Reduce to this many dimensions by SVD. Default: one for each term.
        preset: What the next three default to. tuned: smooth, sublinear, unit. textbook: log2,
            raw, raw. scikit-learn: smooth, raw, unit.
        idf: log2(N/df), or scikit-learn's smooth ln((1+N)/(1+df)) + 1.
        tf: The count, or 1 + ln(count).
        length: Scale vectors to unit length, or leave them.
    """

    min_count: MinCount = 1
    dims: Dims | None = None
    preset: Annotated[
        Literal["tuned", "textbook", "scikit-learn"], About(offers=_PRESET_CHOICES)
    ] = "tuned"
    idf: Annotated[IdfFormula | None, by_preset(_PRESETS, "idf", "IDF")] = None
    tf: Annotated[
        Literal["raw", "sublinear"] | None, by_preset(_PRESETS, "tf", "Term frequency")
    ] = None
    length: Annotated[
        Literal["unit", "raw"] | None, by_preset(_PRESETS, "length", "Vector length")
    ] = None
    where: Where = None
    case: Case = False
    punctuation: Punctuation = True
    stop_words: StopWords = True
    stop_list: StopList = None
    seed: Seed = DEFAULT_SEED

    def recipe(self) -> DocumentRecipe:
        given = asdict(replace(self, stop_list=written_out(self.stop_list)))
        preset = _PRESETS[given.pop("preset")]
        return DocumentRecipe(**given | {name: v for name, v in preset.items() if not given[name]})


@effects(Makes("space"))
def embed_documents(
    study: Study, corpus: CorpusName, *, name: str, options: Weighting, replace: Replace = False
) -> Result:
    """Build a TF-IDF vector for each document, perhaps reduced by SVD.

    Args:
        name: What to call the space.

    Example:
        workbench embed-documents speeches --name addresses --dims 20 --replace
    """
    claim = claim_name(study, DOCUMENT_SPACE, name, replace=replace)
    selection = study.select(corpus, options.where)
    recipe = options.recipe()
    space = recipe.build(selection, study.progress)
    saved = StoredDocumentSpace.save(claim, selection, recipe, space)
    matrix, dims = space.matrix, space.dims

    notices = fewer_dimensions(options.dims or dims, dims)
    if blank := int(np.count_nonzero(matrix.weights.sum(axis=1) == 0)):
        notices.append(f"Documents with no weighted term have a vector of zeros: {blank:,}.")
    rest: dict[str, Any] = {
        "definition": space.definition,
        "notices": notices,
        "headline": f"{len(space.ids):,} documents in {dims:,} dimensions",
        "actions": [
            Action(Key.WORD, "find documents", Call(search, corpus=corpus, space=name)),
            Action(Key.BY, "group by k-means", call_named("cluster", source=name)),
            Action(Key.VECTORS, "vectors", call_named("vectors", space=name)),
        ],
    }
    summary_shown = {"space": name, **saved.summary}
    if matrix.svd:
        return spectrum(summary_shown, matrix.svd.singular_values, matrix.weights, **rest)
    held, idf = np.bincount(matrix.counts.indices), matrix.tfidf.idf

    def row(column: int) -> Row:
        term = matrix.terms[column]
        values = {"term": term, "documents": int(held[column]), "idf": float(idf[column])}
        query = exact_query([term], selection.language)
        lines = Call(kwic, corpus=corpus, query=query, where=options.where, case=options.case)
        return Row(values, opens=lines, word=term)

    rows = Rows.each(dims, row, term=matrix.terms, documents=held, idf=idf)
    return Result(
        summary_shown, ("term", "documents", ResultColumn("idf", caption="IDF")), rows, **rest
    )


def similar_documents(
    study: Study,
    corpus: CorpusName,
    document: int,
    *,
    space: OptionalSpace = None,
    where: Where = None,
) -> Result:
    """List the documents most like one document, with the terms that they share.

    Args:
        document: Its id, as lists of documents and concordances give it.

    Example:
        workbench similar-documents austen 1
    """
    ranking = _Ranking.open(study, corpus, space, where)
    ids = ranking.space.ids
    row = int(np.searchsorted(ids, np.clip(float(document), 0, ids[-1])))
    if ids[row] != document:
        raise WorkbenchError(
            f"{space or corpus} has no document {document}.",
            f"See `documents {shlex.quote(corpus)}`.",
        )
    if ranking.space.gone(np.array([row]))[0]:
        raise WorkbenchError(
            f"Document {document} has been removed or edited since {space!r} was made.",
            "`refresh` remakes the space.",
        )
    empty = "No other document shares a weighted term with it."
    return ranking.result({"document": document}, ranking.space.matrix.weights[[row]], empty, row)


def search(
    study: Study,
    corpus: CorpusName,
    text: TypedText = "",
    *,
    space: OptionalSpace = None,
    where: Where = None,
) -> Result:
    """Rank a corpus's documents by their likeness to some text.

    Args:
        text: Words, a sentence or a whole passage.

    Example:
        workbench search movie-sentences 'a slow and boring plot'
    """
    ranking = _Ranking.open(study, corpus, space, where)
    matrix = ranking.space.matrix
    tokens = ranking.space.tokenisation.typed(text).document(0)
    ignored = [t for t in dict.fromkeys(tokens) if t not in matrix.columns and t[0].isalnum()]
    empty = "No document has any of these words." if tokens else "Give some words to look for."
    return ranking.result({"ignored": ignored}, matrix.weigh(tokens), empty)


@dataclass(frozen=True)
class _Ranking:
    """Documents that can be put in order of their cosine with a row of weights."""

    selection: Selection
    space: DocumentSpace
    name: str | None
    notices: Sequence[str] = ()

    @classmethod
    def open(cls, study: Study, corpus: str, name: str | None, where: str | None) -> "_Ranking":
        selection = study.select(corpus, where)
        if name is None:
            whole, default = selection.whole, Weighting(punctuation=False).recipe()
            space = whole.cached(default, lambda: default.build(whole, study.progress))
            return cls(selection, space, None)
        opened = open_space(study, name)
        if not isinstance(opened, StoredDocumentSpace) or opened.model.record.corpus != corpus:
            raise WorkbenchError(
                f"The space {name!r} does not hold the documents of {corpus}.",
                f"Leave out --space, or make one with `embed-documents {shlex.quote(corpus)}`.",
            )
        return cls(selection, opened.space, name, opened.model.notices)

    def result(
        self, summary: dict[str, Any], weights: Sparse, empty: str, without: int = -1
    ) -> Result:
        matrix, ids, corpus = self.space.matrix, self.space.ids, self.selection.corpus.name
        cosines, asked = matrix.cosines(weights), dense(weights)[0]
        stop_words = self.space.tokenisation.rules.stop_words
        order = np.flatnonzero(cosines > 0)
        order = order[order != without]
        is_gone = self.space.gone(order)
        is_lost = len(order) > 0 and is_gone.all()
        order = order[~is_gone & np.isin(ids[order], self.selection.document_ids)]
        order = order[np.argsort(-cosines[order], kind="stable")]

        def row(index: int, document: StoredDocument) -> Row:
            shared = (matrix.terms[term] for term in matrix.shared_terms(index, asked).tolist())
            terms = sorted(shared, key=stop_words.__contains__)[:_TERMS_MARKED]
            values = {
                "document": document.id,
                "similarity": float(cosines[index]),
                "shared_terms": " ".join(terms[:_TERMS_IN_A_CELL]),
                "label": document.label,
                "text": caption(document),
            }
            query = "|".join(exact_query([term]) for term in terms if term[0].isalpha()) or None
            return Row(
                values,
                opens=Call(read, corpus=corpus, document=document.id, query=query),
                detail=lambda: self._marked(document, terms),
            )

        def fetch(places: Sequence[int]) -> list[Row]:
            indices = order[list(places)]
            found = documents_at(self.selection, self.space, indices)
            return list(map(row, indices.tolist(), found))

        ignored = ", ".join(summary.get("ignored", ()))
        return Result(
            summary,
            (DOCUMENT, "similarity", "shared_terms", "label", "text"),
            Rows(len(order), fetch, {"similarity": lambda: cosines[order]}),
            "Similarity is the cosine; those above 0 are listed. Shared terms run by their part "
            f"in it, with stop words last. {self.space.definition}",
            self.notices,
            headline=quantity(len(order), "document") + (ignored and f"; ignored: {ignored}"),
            empty="Those that are like it have all been removed or edited." if is_lost else empty,
            formats={"similarity": ".3f", "document": UNGROUPED},
            actions=[like_this(corpus, self.name)],
        )

    def _marked(self, document: StoredDocument, terms: Sequence[str]) -> Sequence[Block]:
        text, tokenisation = opening(document), self.space.tokenisation
        tokens = tokenisation.cutter.tokenize(text)
        spans = [Span(t.start, t.end, "hit") for t in tokens if tokenisation.form(t.text) in terms]
        return [Marked(text, spans)]


def like_this(corpus: str, space: str | None) -> Action:
    return Action(
        Key.SIMILAR,
        "similar documents",
        lambda row: Call(similar_documents, corpus=corpus, document=row["document"], space=space),
    )


def documents_at(selection: Selection, space: DocumentSpace, rows: Ints) -> list[StoredDocument]:
    """The documents of some rows of a space; one that has gone says so."""
    found = read_documents(selection.store, space.ids[rows[~space.gone(rows)]])
    gone = StoredDocument(0, selection.corpus.id, GONE, None, None, None, None, {})
    return [found.get(i) or replace(gone, id=i) for i in space.ids[rows].tolist()]


def opening(document: StoredDocument) -> str:
    return document.text[:_CHARACTERS_IN_A_PANE].strip()


def caption(document: StoredDocument) -> str:
    """One line that tells a document from others: any title, and its first words."""
    title = f"{document.title}: " if document.fields.get("title") else ""
    return (title + " ".join(opening(document).split()))[:_CHARACTERS_IN_A_CELL]
