"""One side of a sketch: a lemma in some text, its entries, and the lines behind each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench.commands.call import Call
from workbench.corpus.coverage import Coverage
from workbench.corpus.layers import layered_chunks
from workbench.corpus.queries import relation_layers
from workbench.corpus.query_advice import usual_lemma
from workbench.corpus.search import search, value_counts
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench_analysis.arrays import Ints
from workbench_analysis.query.parser import attribute_query
from workbench_analysis.stream import DEP, LEMMA, POS
from workbench_analysis.syntax.dependencies import KNOWN_LABELS
from workbench_analysis.syntax.sketch import Entry, Totals, sketch_of, totals_of
from workbench_data.errors import WorkbenchError
from workbench_storage.revisions import LAYERS

PARTS_OF_SPEECH = {
    **{"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"},
    **{"PROPN": "name", "PRON": "pronoun", "ADP": "preposition"},
}
"""Those that have a sketch."""
BOTH_SOURCES = "dependencies and tag patterns"


@dataclass(frozen=True)
class Word:
    study: Study
    selection: Selection
    case: bool
    typed: str
    lemma: str
    parts_of_speech: Mapping[str, int]
    """How often it is each, the commonest first."""
    likelier: str | None
    """Another lemma, of which the typed word is more often a form."""

    def sketched(self, pos: str, name: str) -> "Sketched":
        selection, case, progress = self.selection, self.case, self.study.progress
        layers = {LEMMA, *relation_layers(selection)}
        chunks = layered_chunks(selection, layers, case=case, progress=progress)
        by_patterns = selection.language.is_english
        if DEP in layers and KNOWN_LABELS.isdisjoint(chunks.read(0).layers[DEP].names):
            raise WorkbenchError(
                "This corpus's dependencies have labels of a scheme that a sketch does not know.",
                "It knows those of Universal Dependencies, and of spaCy's English models.",
            )
        totals = selection.cached(
            ("triples", case), lambda: totals_of(chunks, progress, by_patterns=by_patterns), LAYERS
        )
        query = attribute_query([{LEMMA: self.lemma, POS: pos}])
        starts = search(selection, query, case=case).starts
        entries = selection.cached(
            ("sketch", query, case),
            lambda: sketch_of(chunks, starts, totals, by_patterns=by_patterns),
            LAYERS,
        )
        return Sketched(self, name, pos, query, entries, totals)


@dataclass(frozen=True)
class Sketched:
    word: Word
    name: str
    pos: str
    query: str
    entries: Mapping[str, Sequence[Entry]]
    totals: Totals

    @property
    def hits(self) -> int:
        return self.word.parts_of_speech[self.pos]

    @property
    def source(self) -> str:
        if self.totals.parsed == self.totals.sentences or not self._has_patterns:
            return "dependencies"
        return BOTH_SOURCES if self.totals.parsed else "tag patterns"

    @property
    def _has_patterns(self) -> bool:
        return self.word.selection.language.is_english

    def lines(self, relation: str | None = None, collocate: str = "") -> Call:
        """Those of an entry, or else of the word."""
        query, selection = self.query, self.word.selection
        if relation:
            query += f" -{relation}-> {attribute_query([{LEMMA: collocate}])}"
        corpus = selection.corpus.name
        return Call(kwic, corpus=corpus, query=query, where=selection.where, case=self.word.case)

    def notices(self) -> Iterator[str]:
        word, sentences, parsed = self.word, self.totals.sentences, self.totals.parsed
        if word.lemma != word.selection.language.form(word.case)(word.typed):
            yield f"{word.typed} is a form of {word.lemma}."
        if word.likelier:
            yield f"{word.typed} is more often a form of {word.likelier}."
        if parsed < sentences and (parsed or not self._has_patterns):
            rest = "go by tag patterns" if self._has_patterns else "are left out"
            yield f"{parsed:,} of {sentences:,} sentences have dependencies. The others {rest}."
        yield from Coverage.of(word.selection, self.query, case=word.case).notices()


def look_up(study: Study, selection: Selection, typed: str, *, case: bool) -> Word:
    """What is typed is a lemma if it can be, and otherwise a form of one."""

    def occurrences(lemma: str) -> Ints:
        query = attribute_query([{LEMMA: lemma}])
        return search(selection, query, case=case, progress=study.progress).starts

    layered_chunks(selection, relation_layers(selection), case=case, progress=study.progress)
    lemma = selection.language.form(case)(typed := typed.strip())
    starts, usual = occurrences(lemma), usual_lemma(selection, typed, case=case)
    if not len(starts) and usual:
        lemma, starts = usual, occurrences(usual)
    if not lemma or not (parts_of_speech := value_counts(selection, POS, starts, case=case)):
        place = f" where {selection.where}" if selection.where else ""
        raise WorkbenchError(
            f"{selection.corpus.name} has no word {typed!r}{place}.",
            "A sketch is of one word. `collocates` takes a phrase or any query.",
        )
    likelier = usual if usual != lemma else None
    return Word(study, selection, case, typed, lemma, parts_of_speech, likelier)
