"""Word vectors: what they are made from, how a space of them is stored, and finding a word."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Annotated, Any, Literal, Self

import numpy as np

from workbench.commands.signature import About
from workbench.corpus.search import counted_words, word_counts
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import unless_a_file
from workbench.models.kinds import WORD_SPACE
from workbench.models.opened import OpenedModel
from workbench.models.saving import Claim
from workbench.models.stored_model import Model
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.matrices.svd import svd_bytes
from workbench_analysis.text.language import Language
from workbench_analysis.threads import attended
from workbench_analysis.vectors.space import Space, TypicalContexts
from workbench_analysis.vectors.vocabulary import TermIndex, choose_vocabulary
from workbench_analysis.vectors.word_sums import Term, read_sum
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.models import Arrays

SpaceName = Annotated[str, About("The name of a space.", label="Vectors", names=WORD_SPACE.family)]
TypedWord = Annotated[str, About("A word.", live=True)]
Dims = Annotated[int, About(least=1, most=1000, label="Dimensions")]

_SHARE_OF_PAIRS = 0.75
"""Of those that random order would give: a little more than real text has."""
_BYTES_FOR_A_PAIR = 36
_ONLY_CASE = Language("en", version=1)
"""For imported vectors, whose words others have cut and folded."""


@dataclass(frozen=True)
class WordChoice:
    """Which of a corpus's words may get a vector or a column."""

    case: bool = False
    punctuation: bool = True
    stop_words: bool = True
    stop_list: str | None = None

    def counts(self, selection: Selection) -> Ints:
        """How often each word occurs; 0 for one that is left out."""
        counts = word_counts(selection, self.case)
        counted = counted_words(
            selection,
            punctuation=self.punctuation,
            stop_words=self.stop_words,
            stop_list=self.stop_list,
        )
        return counts if counted is None else counts * counted

    def vocabulary(self, selection: Selection, min_count: int) -> TermIndex:
        return choose_vocabulary(selection.vocabulary.words, self.counts(selection), min_count)


@dataclass(frozen=True)
class EmbeddingRecipe:
    """How words become vectors, with nothing left to a preset."""

    window: int = 5
    min_count: int = 1
    dims: int = 100
    within: Literal["sentence", "document"] = "sentence"
    weighting: Literal["flat", "harmonic"] = "harmonic"
    smoothing: float = 0.75
    power: float = 0.5
    length: Literal["unit", "raw"] = "unit"
    boundaries: bool = False
    where: str | None = None
    case: bool = False
    punctuation: bool = True
    stop_words: bool = True
    stop_list: str | None = None
    seed: int = 0

    @property
    def choice(self) -> WordChoice:
        return WordChoice(self.case, self.punctuation, self.stop_words, self.stop_list)

    def count(self, selection: Selection, progress: Progress) -> tuple[TermIndex, Sparse]:
        from workbench_analysis.vectors.contexts import (
            MOST_PAIRS,
            Window,
            count_contexts,
            expected_pairs,
        )

        vocabulary = self.choice.vocabulary(selection, self.min_count)
        pairs = expected_pairs(vocabulary.counts, selection.tokens, self.window)
        size = len(vocabulary.words)
        needed = min(pairs * _SHARE_OF_PAIRS, MOST_PAIRS) * _BYTES_FOR_A_PAIR
        needed += svd_bytes((size, size), self.dims)
        selection.check_room("Building word vectors", 0, int(needed))
        window = Window(self.window, self.within, self.weighting, self.boundaries)
        text = selection.chunks(case=self.case)
        return vocabulary, attended(partial(count_contexts, text, vocabulary, window), progress)

    def counts_definition(self) -> str:
        return (
            f"Contexts are the words of count {self.min_count:,} or more"
            f"{', <s> and </s>' if self.boundaries else ''} within {self.window} tokens in the "
            f"{self.within}, each counting {'1' if self.weighting == 'flat' else '1/distance'}; "
            "other words keep their place."
        )

    def ppmi_definition(self) -> str:
        power = "" if self.smoothing == 1 else f"^{self.smoothing:g}"
        return (
            f"{self.counts_definition()} PPMI = max(0, log2(P(c|w) / P(c))), with "
            f"P(c) = #(c){power} / Σ #(c'){power}."
        )

    def definition(self) -> str:
        power = "" if self.power == 1 else f"^{self.power:g}"
        length = ", scaled to unit length" if self.length == "unit" else ""
        return f"{self.ppmi_definition()} Vectors are the rows of U·S{power} from its SVD{length}."


@dataclass(frozen=True)
class WordSpaceDetails:
    definition: str
    settings: EmbeddingRecipe | None = None
    """None if the vectors were imported."""
    boundary_contexts: Sequence[str] = ()
    columns: Sequence[str] | None = None
    """The names that an imported file gave its dimensions."""
    language: Language = _ONLY_CASE
    """What folded its words."""


class WordSpace(OpenedModel[WordSpaceDetails]):
    """Word vectors that were built here or imported."""

    kind = WORD_SPACE
    details_type = WordSpaceDetails

    @classmethod
    def save(
        cls,
        claim: Claim,
        source: Selection,
        recipe: EmbeddingRecipe,
        vocabulary: TermIndex,
        vectors: Floats,
        typical: TypicalContexts,
    ) -> Self:
        from workbench_analysis.vectors.contexts import BOUNDARY_CONTEXTS

        every_count = word_counts(source, recipe.case)
        others = np.flatnonzero((every_count > 0) & (vocabulary.rows < 0))
        arrays: Arrays = {
            "words": vocabulary.words,
            "counts": vocabulary.counts,
            "vectors": vectors.astype(np.float32),
            "typical bounds": typical.bounds,
            "typical ids": typical.contexts,
            "typical ppmi": typical.weights,
            "other words": list(map(source.vocabulary.words.__getitem__, others.tolist())),
            "other counts": every_count[others],
        }
        summary = _size(vectors) | {"window": recipe.window, "min_count": recipe.min_count}
        boundaries = BOUNDARY_CONTEXTS if recipe.boundaries else ()
        details = WordSpaceDetails(
            recipe.definition(), recipe, boundaries, language=source.language
        )
        return cls(claim.study, claim.save(source, summary, details, arrays))

    @classmethod
    def save_imported(
        cls, claim: Claim, words: list[str], vectors: Floats, details: WordSpaceDetails
    ) -> Self:
        arrays: Arrays = {"words": words, "vectors": vectors}
        return cls(claim.study, claim.save(None, _size(vectors), details, arrays))

    @classmethod
    def wrong_kind(cls, model: Model) -> WorkbenchError:
        name = model.record.name
        return WorkbenchError(
            f"The space {name!r} holds documents, not words.",
            f"Use `similar-documents` or `search` with --space {shlex.quote(name)}, "
            "or make one with `embed`.",
        )

    @cached_property
    def space(self) -> Space:
        arrays = self.model.arrays
        return self.model.cached("space", lambda: Space(arrays["words"], arrays["vectors"]))

    @property
    def is_imported(self) -> bool:
        return self.details.settings is None

    @property
    def recipe(self) -> EmbeddingRecipe:
        """For an imported space, the usual one: it says how a typed word is looked up."""
        return self.details.settings or EmbeddingRecipe()

    @property
    def counts(self) -> Ints:
        """How often each word occurred, unless the space was imported."""
        counts: Ints = self.model.arrays["counts"]
        return counts

    @cached_property
    def typical(self) -> TypicalContexts:
        if self.is_imported:
            raise WorkbenchError(
                f"The space {self.name!r} was imported, so its contexts are not known.",
                "Use a space that `embed` made.",
            )
        return TypicalContexts(
            *(self.model.arrays[f"typical {part}"] for part in ("bounds", "ids", "ppmi"))
        )

    @cached_property
    def contexts(self) -> Sequence[str]:
        return [*self.space.words, *self.details.boundary_contexts]

    @property
    def settled_options(self) -> Mapping[str, Any]:
        # A threshold that was not given follows the corpus's size, and should go on doing so.
        settled = {
            name: value for name, value in asdict(self.recipe).items() if name != "min_count"
        }
        return settled | {"stop_list": unless_a_file(self.recipe.stop_list)}

    def lookup(self, word: str) -> int | None:
        """The row of the word as typed, or else of its folded form."""
        rows, language = self.space.rows, self.details.language
        forms = [word, language.spelling(word)]
        if not self.recipe.case:
            forms.append(language.fold(word))
        return next((rows[form] for form in forms if form in rows), None)

    def sum_in(self, text: str) -> list[Term]:
        """Its terms, if the text is a sum such as king - man + woman."""
        return read_sum(text, lambda word: self.lookup(word) is not None)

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
        near = self.space.near_spellings(self.details.language.fold(word))
        hint = f"Near spellings: {', '.join(near)}." if near else ""
        parts = word.split("-")
        if len(parts) > 1 and None not in map(self.lookup, parts):
            hint = f"To subtract, put spaces around the minus. {hint}".strip()
        if self.is_imported:
            return WorkbenchError(f"The space {self.name!r} has no vector for {word!r}.", hint)
        least, others = self.recipe.min_count, self.model.arrays["other words"]
        form = self.details.language.form(self.recipe.case)(word)
        if form not in others:
            return WorkbenchError(f"{word!r} does not occur in the text of {self.name!r}.", hint)
        count = int(self.model.arrays["other counts"][others.index(form)])
        if count >= least:
            message = f"{word!r} was left out of {self.name!r} as punctuation or a stop word."
            return WorkbenchError(message, hint)
        return WorkbenchError(
            f"{word!r} occurs {'once' if count == 1 else f'{count:,} times'}, under the "
            f"threshold of {least:,} that {self.name!r} was made with.",
            f"Embed with --min-count {count} to keep it. {hint}".strip(),
        )


def _size(vectors: Floats) -> dict[str, int]:
    return {"words": vectors.shape[0], "dims": vectors.shape[1]}


def fewer_dimensions(asked: int, kept: int) -> list[str]:
    if kept == asked:
        return []
    return [f"The matrix has rank {kept}, so it has {kept} of the {asked} dimensions asked for."]
