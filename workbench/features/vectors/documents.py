"""Document vectors: storing them, and showing the documents behind them."""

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
    Where,
)
from workbench.commands.parser import call_named
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import written_out
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.features.vectors.embedding import MinCount, by_preset, spectrum
from workbench.models.document_space import (
    DocumentRecipe,
    DocumentSpace,
    StoredDocumentSpace,
)
from workbench.models.kinds import DOCUMENT_SPACE
from workbench.models.saving import claim_name
from workbench.models.stored_model import GONE
from workbench.models.word_space import Dims, fewer_dimensions
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import Ints
from workbench_analysis.matrices.tfidf import IdfFormula
from workbench_analysis.query.parser import exact_query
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
            Action(Key.WORD, "find documents", call_named("search", corpus=corpus, space=name)),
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


def like_this(corpus: str, space: str | None, encoder: str | None = None) -> Action:
    alike = call_named("similar-documents", corpus=corpus, space=space, encoder=encoder)
    return Action(
        Key.SIMILAR, "similar documents", lambda row: alike.changed(document=row["document"])
    )


def documents_at(selection: Selection, space: DocumentSpace, rows: Ints) -> list[StoredDocument]:
    """The documents of some rows of a space; one that has gone says so."""
    return documents_numbered(selection, space.ids[rows], space.ids[rows[~space.gone(rows)]])


def documents_numbered(
    selection: Selection, ids: Ints, unchanged: Ints | None = None
) -> list[StoredDocument]:
    """One that has been removed, or is not among the `unchanged`, says that it has gone."""
    found = read_documents(selection.store, ids if unchanged is None else unchanged)
    gone = StoredDocument(0, selection.corpus.id, GONE, None, None, None, None, {})
    return [found.get(i) or replace(gone, id=i) for i in ids.tolist()]


def opening(document: StoredDocument, start: int = 0, end: int | None = None) -> str:
    """Of the document, or of a passage in it."""
    text = document.text[start : end or start + _CHARACTERS_IN_A_PANE].strip()
    return f"… {text}" if start else text


def caption(document: StoredDocument, start: int = 0) -> str:
    """One line that tells a document from others: any title, and its words from `start` on."""
    title = f"{document.title}: " if document.fields.get("title") else ""
    return (title + " ".join(opening(document, start).split()))[:_CHARACTERS_IN_A_CELL]
