"""Stored spaces: what they hold, and finding a word in one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

import numpy as np

from workbench.commands.signature import About
from workbench.corpus.search import counted_words, word_counts
from workbench.corpus.selection import Selection
from workbench.corpus.stored_model import Model
from workbench.corpus.study import Study
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.matrices.svd import Svd
from workbench_analysis.matrices.tfidf import TfIdf
from workbench_analysis.text.forms import counted_form, fold, spelling
from workbench_analysis.vectors.space import Space, TypicalContexts
from workbench_analysis.vectors.vocabulary import TermIndex, choose_vocabulary
from workbench_data.errors import WorkbenchError
from workbench_data.settings import restored
from workbench_storage.models import Arrays

if TYPE_CHECKING:
    from workbench_analysis.vectors.documents import DocumentVectors

KIND = "space"
_USUAL_WEIGHTING = {"tf": "sublinear", "length": "unit", "case": False}

SpaceName = Annotated[str, About("The name of a space.", names=KIND)]
TypedWord = Annotated[str, About("A word.", live=True)]
Dims = Annotated[int, About(least=1, most=1000)]


@dataclass(frozen=True)
class WordChoice:
    """Which of a corpus's words may get a vector or a column."""

    case: bool = False
    punctuation: bool = True
    stop_words: bool = True

    def counts(self, selection: Selection) -> Ints:
        """How often each word occurs; 0 for one that is left out."""
        counts = word_counts(selection, self.case)
        counted = counted_words(selection, punctuation=self.punctuation, stop_words=self.stop_words)
        return counts if counted is None else counts * counted

    def vocabulary(self, selection: Selection, min_count: int) -> TermIndex:
        return choose_vocabulary(selection.vocabulary.words, self.counts(selection), min_count)


@dataclass(frozen=True)
class WordSpace:
    """Word vectors that were built here or imported."""

    model: Model

    @property
    def name(self) -> str:
        return self.model.record.name

    @cached_property
    def space(self) -> Space:
        return self.model.cached("space", lambda: Space(self.model["words"], self.model["vectors"]))

    @property
    def is_imported(self) -> bool:
        return "settings" not in self.model.details

    @cached_property
    def _choice(self) -> WordChoice:
        return restored(WordChoice, self.model.details.get("settings", {}))

    @cached_property
    def typical(self) -> TypicalContexts:
        if self.is_imported:
            raise WorkbenchError(
                f"The space {self.name!r} was imported, so its contexts are not known.",
                "Use a space that `embed` made.",
            )
        return TypicalContexts(
            *(self.model[f"typical {part}"] for part in ("bounds", "ids", "ppmi"))
        )

    @cached_property
    def contexts(self) -> Sequence[str]:
        return [*self.space.words, *self.model.details["boundary_contexts"]]

    def lookup(self, word: str) -> int | None:
        """The row of the word as typed, or else of its folded form."""
        rows = self.space.rows
        forms = [word, spelling(word)]
        if not self._choice.case:
            forms.append(fold(word))
        return next((rows[form] for form in forms if form in rows), None)

    def find(self, word: str) -> int:
        """The row of a word that has a direction, or an error that says why there is none."""
        row = self.lookup(word)
        if row is None:
            row = self.lookup(word := word.strip())
        if row is None:
            raise self._unknown(word)
        if not self.space.vectors[row].any():
            raise WorkbenchError(
                f"The vector of {word!r} in {self.name!r} is all zeros, so nothing is like it.",
                "More text, more --dims or a wider --window may give it one.",
            )
        return row

    def _unknown(self, word: str) -> WorkbenchError:
        near = self.space.near_spellings(fold(word))
        hint = f"Near spellings: {', '.join(near)}." if near else ""
        if self.is_imported:
            return WorkbenchError(f"The space {self.name!r} has no vector for {word!r}.", hint)
        least, others = self.model.record.summary["min_count"], self.model["other words"]
        form = counted_form(self._choice.case)(word)
        if form not in others:
            return WorkbenchError(f"{word!r} does not occur in the text of {self.name!r}.", hint)
        count = int(self.model["other counts"][others.index(form)])
        if count >= least:
            message = f"{word!r} was left out of {self.name!r} as punctuation or a stop word."
            return WorkbenchError(message, hint)
        return WorkbenchError(
            f"{word!r} occurs {'once' if count == 1 else f'{count:,} times'}, under the "
            f"threshold of {least:,} that {self.name!r} was made with.",
            f"Embed with --min-count {count} to keep it. {hint}".strip(),
        )


def holds_documents(model: Model) -> bool:
    return bool(model.record.summary.get("documents"))


def open_words(study: Study, name: str) -> WordSpace:
    model = study.model(KIND, name)
    if holds_documents(model):
        raise WorkbenchError(
            f"The space {name!r} holds documents, not words.",
            f"Use `similar-documents` or `search` with --space {name}, or make one with `embed`.",
        )
    return WordSpace(model)


@dataclass(frozen=True)
class DocumentSpace:
    ids: Ints
    matrix: "DocumentVectors"
    case: bool
    definition: str
    model: Model | None = None
    """None for a space that is made afresh whenever its corpus changes."""

    def gone(self, rows: Ints) -> Bools:
        return np.zeros(len(rows), bool) if self.model is None else self.model.gone(self.ids[rows])

    def arrays(self) -> Arrays:
        counts, svd = self.matrix.counts, self.matrix.svd
        return {
            "documents": self.ids,
            "terms": list(self.matrix.terms),
            "idf": self.matrix.tfidf.idf,
            "counts": counts.data.astype(np.min_scalar_type(int(counts.data.max()))),
            "count terms": counts.indices,
            "count bounds": counts.indptr,
            **({"singular values": svd.singular_values, "axes": svd.components} if svd else {}),
        }


def open_documents(model: Model) -> DocumentSpace:
    from scipy import sparse

    from workbench_analysis.vectors.documents import DocumentVectors

    def read() -> DocumentSpace:
        ids, terms = model["documents"], model["terms"]
        settings = _USUAL_WEIGHTING | model.details["settings"]
        cells = model["counts"].astype(np.float32), model["count terms"], model["count bounds"]
        matrix = DocumentVectors(
            terms,
            sparse.csr_array(cells, (len(ids), len(terms))),
            TfIdf(model["idf"], settings["tf"] == "sublinear", settings["length"] == "unit"),
            Svd(model["singular values"], model["axes"]) if "axes" in set(model) else None,
        )
        return DocumentSpace(ids, matrix, settings["case"], model.details["definition"])

    return replace(model.cached("space", read), model=model)


def fewer_dimensions(asked: int, kept: int) -> list[str]:
    if kept == asked:
        return []
    return [f"The matrix has rank {kept}, so it has {kept} of the {asked} dimensions asked for."]
