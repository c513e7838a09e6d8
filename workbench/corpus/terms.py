"""What a list counts: words, lemmas or tags, perhaps of only one part of speech."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from workbench.corpus.coverage import Coverage
from workbench.corpus.layers import check_layer, layer_source, layered_chunks
from workbench.corpus.search import counted_words, word_counts
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import is_own_list
from workbench_analysis.arrays import Bools, Floats, Ints, looked_up
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ngrams import SentenceMark, count_places
from workbench_analysis.query.parser import attribute_query, exact_query, ignoring_accents
from workbench_analysis.query.steps import WORD
from workbench_analysis.sequence.parts_of_speech import FUNCTION_WORDS
from workbench_analysis.stream import LEMMA, POS, TokenStream, intern
from workbench_analysis.text.forms import without_accents
from workbench_data.progress import Progress, silent
from workbench_storage.revisions import LAYERS, TOKENS, Reads

Attribute = Literal["word", "lemma", "pos", "tag"]
T = TypeVar("T")
_MOST, _NEARLY_ALL = 0.5, 0.9


@dataclass(frozen=True)
class Terms:
    """A selection's tokens, each as the id of one of `names`.

    Where a layer is read, the last name is "", for tokens that lack it or are not kept.
    """

    selection: Selection
    attribute: Attribute = "word"
    pos: str | None = None
    case: bool = False
    ignore_accents: bool = False
    progress: Progress = field(default=silent, compare=False)

    @property
    def layers(self) -> tuple[str, ...]:
        wanted = (self.attribute, POS) if self.pos else (self.attribute,)
        return tuple(dict.fromkeys(name for name in wanted if name != WORD))

    @property
    def are_tags(self) -> bool:
        return self.attribute not in (WORD, LEMMA)

    @property
    def reads(self) -> Reads:
        return LAYERS if self.layers else TOKENS

    @property
    def key(self) -> tuple[object, ...]:
        return self.attribute, self.pos, self.case, self.ignore_accents

    def cached(self, key: object, make: Callable[[], T]) -> T:
        return self.selection.cached((self.key, key), make, self.reads)

    @property
    def summary(self) -> dict[str, str | None]:
        """For a result, unless it is all words that are counted."""
        return {"attribute": self.attribute, "pos": self.pos} if self.layers else {}

    @property
    def names(self) -> Sequence[str]:
        return self._values[1]

    def form(self, name: str) -> str:
        """Equal for names that are counted as one, as they are in a query."""
        formed = self.selection.language.form(self.case)(name)
        return without_accents(formed) if self.ignore_accents else formed

    @cached_property
    def coverage(self) -> Coverage:
        return self.coverage_with(None)

    def coverage_with(self, query: str | None) -> Coverage:
        """The text that has these terms, and in which a query can be answered too."""
        return Coverage.of(self.selection, query, case=self.case, layers=self.layers)

    def total(self, n: int) -> int:
        """How many n-grams there are, of every part of speech."""
        return count_places(self.all, n, self.shown())

    @property
    def all(self) -> Chunks:
        """Of every part of speech. Totals are taken from these."""
        return self._chunks(None)

    @property
    def kept(self) -> Chunks:
        return self._chunks(self.pos)

    def counts(self) -> Ints:
        """How often each name is kept."""
        if not (self.layers or self.ignore_accents):
            return word_counts(self.selection, self.case)
        return self.cached("counts", lambda: self.kept.counts(self.progress))

    def counts_within(self, query: str) -> Ints:
        """The same, in the text in which a query can be answered."""
        beyond = self.kept.ids_at(self.coverage_with(query).untagged)
        return self.counts() - np.bincount(beyond, minlength=len(self.names))

    def query(self, names: Sequence[str]) -> str:
        """For exactly the tokens that are counted as this n-gram."""
        if self.layers:
            exact = attribute_query(
                [name if isinstance(name, SentenceMark) else self.values(name) for name in names]
            )
        else:
            exact = exact_query(names, self.selection.language)
        return ignoring_accents(exact) if self.ignore_accents else exact

    def values(self, name: str) -> dict[str, str]:
        """The attributes of a token that is counted under a name."""
        kept = {POS: self.pos} if self.pos and self.attribute != POS else {}
        return {self.attribute: name, **kept}

    def shown(
        self, *, punctuation: bool = True, stop_words: bool = True, stop_list: str | None = None
    ) -> Bools | None:
        """Which names may be listed; None if all may."""
        if self.attribute == WORD:
            words = counted_words(
                self.selection, punctuation=punctuation, stop_words=stop_words, stop_list=stop_list
            )
            if not self.layers and (words is None or not self.ignore_accents):
                return words
            hidden = np.zeros(len(self.names), bool)
            if words is not None:  # A word goes if any of its spellings does.
                hidden[self._values[0][~words]] = True
        else:
            hidden = np.zeros(len(self.names), bool)
            if not punctuation:
                hidden |= self._share_of(self.selection.vocabulary.punctuation) > _MOST
            if stop_list or not stop_words:
                hidden |= self._are_stops(stop_list)
        hidden[-1] |= bool(self.layers)
        return ~hidden

    def _are_stops(self, stop_list: str | None) -> Bools:
        if self.are_tags and not is_own_list(stop_list):
            return self._share_of_function_words() >= _NEARLY_ALL
        size = len(self.selection.vocabulary.words)
        counted = counted_words(
            self.selection, stop_words=False, stop_list=stop_list, further=self.names
        )
        assert counted is not None
        # A language's list may have the forms of a lemma, but not the lemma itself.
        return ~counted[size:] | (not self.are_tags and self._share_of(~counted[:size]) > _MOST)

    def _share_of(self, words: Bools) -> Floats:
        """Of each name's tokens, the share that are some words."""
        return self._shares(self._source, lambda stream: looked_up(words, stream.ids))

    def _share_of_function_words(self) -> Floats:
        def are_function_words(stream: TokenStream) -> Bools:
            layer = stream.layers[POS]
            return np.isin(layer.names, FUNCTION_WORDS).take(layer.ids)

        return self._shares(self._with_layers([*self.layers, POS]), are_function_words)

    def _shares(self, chunks: Chunks, are_chosen: Callable[[TokenStream], Bools]) -> Floats:
        table, names = self._values
        chosen, every = np.zeros((2, len(table)))
        for _, stream in chunks.each("Finding what to hide", self.progress):
            ids = self._ids(stream)
            every += np.bincount(ids, minlength=len(table))
            chosen += np.bincount(ids[are_chosen(stream)], minlength=len(table))
        some, whole = (np.bincount(table, each, len(names)) for each in (chosen, every))
        return some / np.maximum(whole, 1)

    def _with_layers(self, layers: Sequence[str]) -> Chunks:
        wanted = list(dict.fromkeys(layers))
        return layered_chunks(self.selection, wanted, case=self.case, progress=self.progress)

    @cached_property
    def _source(self) -> Chunks:
        return self._with_layers(self.layers)

    def _ids(self, stream: TokenStream) -> Ints:
        return stream.ids if self.attribute == WORD else stream.layers[self.attribute].ids

    @cached_property
    def _values(self) -> tuple[Ints, Sequence[str]]:
        """The id for each word of the vocabulary, or value of the layer; and the names."""
        if self.attribute == WORD:
            words = self.selection.vocabulary.words
            ids: Ints = np.arange(len(words), dtype=np.int32)
            if self.ignore_accents:
                ids, words = intern(map(without_accents, words))
            return ids, [*words, ""] if self.layers else words
        check_layer(self.selection, self.attribute)
        given = layer_source(self.selection, self.attribute, self.case, self.progress).names[1:]
        if self.attribute == LEMMA and not self.ignore_accents:  # They come in their forms.
            return np.roll(np.arange(len(given) + 1, dtype=np.int32), 1), [*given, ""]

        def merge() -> tuple[Ints, Sequence[str]]:
            ids, forms = intern(map(self.form, given))
            if self.are_tags:  # Tags are known by their capitals.
                forms = [given[first] for first in np.unique(ids, return_index=True)[1].tolist()]
            return np.append(np.int32(len(forms)), ids), [*forms, ""]

        return self.cached("names", merge)

    def _chunks(self, pos: str | None) -> Chunks:
        if not self.layers:
            return self._source.mapped(*self._values) if self.ignore_accents else self._source
        table, names = self._values

        def read(index: int) -> TokenStream:
            stream = self._source.read(index)
            ids = looked_up(table, self._ids(stream))
            if self.pos:
                layer = stream.layers[POS]
                is_out = np.array([name != pos if pos else not name for name in layer.names])
                np.putmask(ids, looked_up(is_out, layer.ids), len(names) - 1)
            return replace(stream, ids=ids, words=names, layers={})

        return replace(self._source, words=names, read=read)
