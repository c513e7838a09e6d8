"""Documents or passages as points by what they are about: what `topics` and `cluster` share."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.corpus.search import word_counts
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import read_stop_list
from workbench.corpus.tokenisation import Tokenisation
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.counts.zipf import grammar_ranks
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import attended
from workbench_analysis.topics.how_many import suggested_k
from workbench_analysis.topics.light_words import light_words
from workbench_analysis.topics.names import name_damping
from workbench_analysis.topics.projection import Projection, fit_projection
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

_BYTES_FOR_A_TOKEN, _BYTES_FOR_A_POINT = 30, 800
_NEARLY_ALWAYS = 0.9
_WITH_CAPITAL_NOUNS = ("de", "lb")


@dataclass(frozen=True)
class Stretches:
    """A stream cut into the texts that become points."""

    stream: TokenStream
    bounds: Ints
    vectors: Floats | None = None
    """An encoder's, one for each."""

    @property
    def meanings(self) -> Floats | None:
        """An encoder has a vector even for an empty text, which means nothing."""
        if self.vectors is None:
            return None
        return np.asarray(self.vectors * (np.diff(self.bounds) > 0)[:, None], np.float32)


@dataclass(frozen=True)
class SubjectSpace:
    terms: list[str]
    projection: Projection
    tokenisation: Tokenisation

    def points(self, texts: Stretches, progress: Progress) -> Floats:
        """Of any texts that were cut by its tokenisation."""
        from workbench_analysis.topics.terms import count_known_terms

        def place(progress: Progress) -> Floats:
            counts = count_known_terms(texts.stream, texts.bounds, self.terms, progress)
            return self.projection.points(counts, texts.meanings)

        return attended(place, progress)


@dataclass(frozen=True)
class Subjects:
    """A space, with the texts that it was made from."""

    space: SubjectSpace
    counts: Sparse
    damping: Floats
    """For each term, a factor that keeps a long text's own names from weighing too much."""
    points: Floats
    k: int

    @classmethod
    def of(
        cls,
        selection: Selection,
        texts: Stretches,
        *,
        k: int | None,
        seed: int,
        stop_list: str | None,
        without: str = "",
        progress: Progress,
    ) -> "Subjects":
        from workbench_analysis.topics.terms import choose_terms

        content = _content(selection, stop_list, without)
        choose = partial(choose_terms, texts.stream, texts.bounds, content)
        terms, counts = attended(choose, progress)
        if not terms:
            raise WorkbenchError(
                f"These documents of {selection.corpus.name!r} have no words to group them by: "
                "only stop words, numbers and signs.",
                "Choose more text, or keep the stop words with --stop-list none.",
            )
        meanings = texts.meanings
        documents = texts.stream.document_of(texts.bounds[:-1])
        is_cut = len(documents) > len(selection)
        names = _names(selection) if is_cut else frozenset()
        tokenisation = Tokenisation.of_corpus(selection)

        def project(progress: Progress) -> "Subjects":
            progress("Weighting terms", 0, None)
            damping = name_damping(counts, documents, np.array([term in names for term in terms]))
            groups = k or suggested_k(counts, seed)
            projection = fit_projection(counts, damping, meanings, groups, seed, progress)
            space = SubjectSpace(terms, projection, tokenisation)
            return cls(space, counts, damping, projection.points(counts, meanings), groups)

        return attended(project, progress)


def check_room_to_place(selection: Selection, work: str) -> None:
    selection.check_room(work, _BYTES_FOR_A_TOKEN, _BYTES_FOR_A_POINT * len(selection))


def _content(selection: Selection, stop_list: str | None, without: str) -> Bools:
    from workbench_analysis.topics.terms import content_words

    language, words = selection.language, selection.vocabulary.words
    counts = word_counts(selection, False)
    if stop_list:
        stops = read_stop_list(stop_list, language)
    elif language.stop_words:
        stops = language.stop_words | set(map(language.fold, light_words(language.code)))
    else:
        commonest = np.argsort(-counts, kind="stable")
        commonest = commonest[~selection.vocabulary.punctuation[commonest]]
        grammar = commonest[: grammar_ranks(counts[commonest], selection.tokens)]
        stops = frozenset(words[word] for word in grammar.tolist())
    unwanted = map(language.fold, without.replace(",", " ").split())
    return content_words(words, counts, stops.union(unwanted))


def _names(selection: Selection) -> frozenset[str]:
    """The words that nearly always have a capital, as they are counted."""
    if selection.language.code in _WITH_CAPITAL_NOUNS:
        return frozenset()
    vocabulary, counts = selection.vocabulary, word_counts(selection, True)
    has_capital = np.array([word[:1].isupper() for word in vocabulary.words])
    capitals = np.bincount(vocabulary.folded, counts * has_capital, len(counts))
    names = np.flatnonzero(capitals > _NEARLY_ALWAYS * word_counts(selection, False))
    return frozenset(vocabulary.words[word] for word in names.tolist())


def stop_list_notices(selection: Selection, stop_list: str | None) -> list[str]:
    if stop_list or selection.language.stop_words:
        return []
    return [
        f"There is no stop list for {selection.language.name}, so the commonest words stand in. "
        "--stop-list takes your own."
    ]


def definition(*, encoder: object = None) -> str:
    beside = f", and set beside the vectors of {encoder}, reduced likewise" if encoder else ""
    return (
        "Stop words, numbers, handles, addresses and boilerplate are left out. TF-IDF, divided by "
        f"the root of each term's total, is reduced by SVD to 2k + 4 dimensions{beside}."
    )
