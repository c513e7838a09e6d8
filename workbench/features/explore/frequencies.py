"""Word and n-gram frequencies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.options import (
    Case,
    CorpusName,
    IgnoreAccents,
    Positive,
    Punctuation,
    StopList,
    StopWords,
    Where,
)
from workbench.corpus.counting import count_selection
from workbench.corpus.search import First, counted_words, end_of_words
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import written_out
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.features.explore.previews import lines_preview
from workbench.features.scope import left_out, word_switches
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Places, Plot, Result, Row, Rows, Series
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts import ngrams
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.counts.zipf import ZipfCurve
from workbench_analysis.query.parser import exact_query, ignoring_accents
from workbench_analysis.stream import TokenStream, intern
from workbench_analysis.text.forms import without_accents
from workbench_data.progress import Progress
from workbench_storage import counts

_LONGEST = 5
_STORED_HEAD = 2_000


@dataclass(frozen=True)
class Counting:
    """
    Attributes:
        n: Words in each n-gram.
        sentence_marks: Count <s> and </s> around each sentence.
        min_count: List only those that occur at least so often.
        max_count: List only those that occur at most so often.
    """

    n: Annotated[int, About(least=1, most=_LONGEST, label="Words in a row")] = 1
    where: Where = None
    case: Case = False
    punctuation: Punctuation = True
    stop_words: StopWords = True
    stop_list: StopList = None
    ignore_accents: IgnoreAccents = False
    sentence_marks: Annotated[bool, About(label="Count <s> and </s>", fold=MORE)] = False
    min_count: Annotated[Positive, About(label="Seen at least")] = 1
    max_count: Annotated[
        Positive | None, About(label="Seen at most", unset="any number", fold=MORE)
    ] = None
    first: Annotated[First, About(label="Only the first words", unset="all", fold=MORE)] = None


def freq(
    study: Study,
    corpus: CorpusName,
    *,
    counting: Counting,
    documents: Annotated[bool, About(label="Count documents too")] = False,
) -> Result:
    """Count words or n-grams, commonest first.

    Args:
        documents: Also give each n-gram's range: the number of documents that have it.

    Example:
        workbench freq shakespeare --n 2 --no-punctuation
    """
    selection = study.select(corpus, counting.where)
    table = _FrequencyTable(selection, counting, study.progress)
    distinct, occurrences = table.totals

    def query(words: Sequence[str]) -> str:
        exact = exact_query(words, selection.language)
        return ignoring_accents(exact) if counting.ignore_accents else exact

    def row_of(words: Sequence[str], count: int) -> Row:
        ngram, same = " ".join(words), {n: getattr(counting, n) for n in ("first", "where", "case")}
        lines = Call(kwic, corpus=corpus, query=query(words), **same)
        values = {"ngram": ngram, "count": count, "per_million": 1e6 * count / occurrences}
        return Row(values, opens=lines, word=ngram, preview=lines_preview(study, lines, ngram))

    def fetch(places: Sequence[int]) -> list[Row]:
        rows = [row_of(words, count) for *words, count in table.at(places)]
        if documents:
            for row, index in zip(rows, table.ranking.at(places), strict=True):
                row["documents"] = int(table.ranges[index])
        return rows

    call, kind = study.current, "words" if counting.n == 1 else f"{counting.n}-grams"
    rate_caption = "per million kept" if study.interactive and left_out(call) else ""
    columns: dict[ResultColumn, Callable[[Places], Any]] = {
        ResultColumn("ngram", str, caption="word" if counting.n == 1 else ""): table.spelled,
        ResultColumn("count", int): table.ranked_counts,
        ResultColumn("per_million", float, ",.1f", caption=rate_caption): lambda at: (
            1e6 * table.ranked_counts(at) / occurrences
        ),
    }
    if documents:
        columns[ResultColumn("documents", int)] = lambda at: table.ranges[table.ranking.order()[at]]
    return Result(
        {"distinct": distinct, "occurrences": occurrences},
        tuple(columns),
        Rows.by_column(distinct, fetch, columns),
        "per million = 1,000,000 × count / all the n-grams counted. No n-gram crosses the end of "
        "a sentence, and leaving out a word leaves out every n-gram that has it.",
        headline=f"{distinct:,} {kind}, {occurrences:,} in all{left_out(call)}",
        empty="Nothing is left to count. Try a smaller --n or --min-count.",
        actions=(
            Action(Key.NGRAM, "n-gram size", call.changed(n=counting.n % _LONGEST + 1), "replace"),
            *word_switches(call),
            Action(
                Key.DOCUMENTS, "count documents", call.changed(documents=not documents), "replace"
            ),
            Action(Key.PLOT, "Zipf plot", Call(zipf, corpus=corpus, **vars(counting))),
        ),
    )


def zipf(study: Study, corpus: CorpusName, *, counting: Counting) -> Result:
    """Plot frequency against rank, beside Zipf's law.

    Example:
        workbench zipf brown --no-punctuation
    """
    listing = study.run(Call(freq, corpus=corpus, **vars(counting)))
    table = _FrequencyTable(study.select(corpus, counting.where), counting, study.progress)
    counts = table.counted.counts
    curve = ZipfCurve.of(counts)
    series = [
        Series("counts", curve.ranks.tolist(), curve.counts.tolist(), "points"),
        Series("1 / rank", *(values.tolist() for values in curve.law())),
    ]
    return Result(
        {"slope": curve.slope, "hapaxes": int((counts == 1).sum()), **listing.summary},
        listing.columns,
        listing.rows,
        "The slope is that of log count on log rank, by least squares over ranks spaced evenly "
        "in log. Zipf's law predicts -1.",
        formats={"slope": ".2f"},
        plot=Plot("rank", "count", series, log_x=True, log_y=True),
    )


class _FrequencyTable:
    """The head comes from the stored counts where they apply, and the rest from the tokens."""

    def __init__(self, selection: Selection, counting: Counting, progress: Progress) -> None:
        counting = replace(counting, stop_list=written_out(counting.stop_list))
        self._selection, self._counting, self._progress = selection, counting, progress
        self._segment = None
        if counting == Counting(counting.n, punctuation=counting.punctuation):
            segments = counts.complete_segments(selection.store, selection.corpus.id)
            is_whole = (
                len(segments) == 1 and segments[0].through_block == selection.corpus.last_block
            )
            if is_whole and counting.n in counts.ORDERS:
                self._segment = segments[0]

    @property
    def totals(self) -> Sequence[int]:
        """How many distinct n-grams there are, and how many in all."""
        if self._segment:
            n = self._counting.n
            return self._segment.totals[f"{n}" if self._counting.punctuation else f"{n} words"]
        return len(self.counted), int(self._all.counts.sum())

    def at(self, places: Sequence[int]) -> list[tuple[Any, ...]]:
        """(word, ..., count) at these ranks."""
        if head := self._stored_head(max(places) + 1):
            return [head[place] for place in places]
        some, words = self.counted.take(self.ranking.at(places)), self._chunks.words
        pairs = zip(some.grams.tolist(), some.counts.tolist(), strict=True)
        return [(*(words[word] for word in gram), count) for gram, count in pairs]

    def _stored_head(self, needed: int) -> list[tuple[Any, ...]] | None:
        """At least so many of the first rows, if the store's index reaches them."""
        selection, counting = self._selection, self._counting
        if not self._segment or needed > _STORED_HEAD:
            return None
        # The store puts ties in the order of English. For another order, all of a tie is needed.
        limit = needed if selection.language.is_english else 2 * _STORED_HEAD
        where = selection.store, selection.corpus.id, self._segment.id
        head = counts.most_frequent(*where, counting.n, limit, punctuation=counting.punctuation)
        if len(head) < needed:
            return None
        if selection.language.is_english:
            return head
        if len(head) == limit and head[needed - 1][-1] == head[-1][-1]:
            return None
        ids, words = intern(word for row in head for word in row[:-1])
        seen, grams = np.array([row[-1] for row in head]), ids.reshape(len(head), -1)
        return [head[place] for place in Ranking(seen, grams, words, selection.language).order()]

    def ranked_counts(self, places: Places) -> Ints:
        return self.counted.counts[self.ranking.order()[places]]

    def spelled(self, places: Places) -> list[str]:
        return ngrams.spelled(self.counted.grams[self.ranking.order()[places]], self._words)

    @cached_property
    def _words(self) -> np.ndarray[Any, Any]:
        return np.array(self._chunks.words, object)

    @cached_property
    def _unaccented(self) -> tuple[Ints, list[str]]:
        """Each word's id among the words without their accents, and those."""
        return intern(map(without_accents, self._selection.vocabulary.words))

    @cached_property
    def _allowed(self) -> Bools | None:
        counting = self._counting
        allowed = counted_words(
            self._selection,
            punctuation=counting.punctuation,
            stop_words=counting.stop_words,
            stop_list=counting.stop_list,
        )
        if allowed is None:
            return None
        if counting.ignore_accents:  # A word goes if any of its spellings does.
            ids, words = self._unaccented
            allowed = np.bincount(ids[~allowed], minlength=len(words)) == 0
        return np.append(allowed, [True, True]) if counting.sentence_marks else allowed

    @cached_property
    def _chunks(self) -> Chunks:
        selection, counting = self._selection, self._counting
        whole = selection.chunks(case=counting.case)
        if counting.ignore_accents:
            whole = whole.mapped(*self._unaccented)
        end = end_of_words(selection, counting.first, case=counting.case)
        chunks = whole.until(end)
        if not counting.sentence_marks:
            return chunks

        def marked(index: int) -> TokenStream:
            stream, length = whole.read(index), end - whole.bounds[index]
            with_marks = ngrams.with_sentence_marks(stream.until(length))
            if length >= len(stream) or length in stream.sentence_bounds:
                return with_marks
            # --first has cut the last sentence short, so it has no end to mark.
            return with_marks.until(len(with_marks) - 1)

        return replace(chunks, words=[*chunks.words, *ngrams.SENTENCE_MARKS], read=marked)

    @cached_property
    def counted(self) -> ngrams.NgramCounts:
        """Those to be listed."""
        least, most, seen = self._counting.min_count, self._counting.max_count, self._all.counts
        if least == 1 and most is None:
            return self._all
        return self._all.take((seen >= least) & (True if most is None else seen <= most))

    @cached_property
    def _all(self) -> ngrams.NgramCounts:
        counting = replace(self._counting, min_count=1, max_count=None)

        def count() -> ngrams.NgramCounts:
            return count_selection(
                self._selection, self._chunks, counting.n, self._allowed, progress=self._progress
            )

        return self._selection.cached(counting, count)

    @cached_property
    def ranking(self) -> Ranking:
        counted, language = self.counted, self._selection.language
        return Ranking(counted.counts, counted.grams, self._chunks.words, language)

    @cached_property
    def ranges(self) -> Ints:
        return ngrams.document_ranges(self._chunks, self.counted, self._progress)
