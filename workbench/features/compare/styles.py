"""Vocabulary and style, measured on openings of equal length."""

from dataclasses import asdict, dataclass
from functools import cache, partial
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About, described
from workbench.commands.call import Call
from workbench.commands.options import Case, CorpusName, Where
from workbench.commands.python_forms import PythonForm, joined_by
from workbench.corpus.coverage import Coverage
from workbench.corpus.groups import divided, group_documents
from workbench.corpus.search import First, openings, search
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import english_notices
from workbench.features.compare.style_views import by_frequent_words
from workbench.features.compare.styled_texts import DeltaOptions, StyledTexts, goes_by_words
from workbench.features.explore.concordance import kwic
from workbench.features.explore.frequencies import freq
from workbench.results.keys import Key
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import Ints, bounds_of
from workbench_analysis.counts.ngrams import count_ngrams
from workbench_analysis.counts.richness import Richness
from workbench_data.errors import WorkbenchError

_USUAL_LENGTH = 50_000
_MOST_WORDS = 20_000_000
_SHORT_SHARE = 0.1
_MOST_BOOKS = 100
_MOST_PLOTTED = 8
_GROWTH_POINTS = 100

_MEANINGS = {
    "words": "tokens other than punctuation",
    "types": "different words",
    "hapaxes": "words that occur once",
    "mattr": "moving type-token ratio: its mean over windows of {window:,} words",
    "sentences": "sentences begun",
    "mean_sentence": "words / sentences",
    "repeats": "different {phrase_length}-word phrases that occur twice or more",
    "list_hits": "hits of {word_list}",
    "list_rate": "those hits / words",
}
_FORMATS = {"mattr": ".3f", "mean_sentence": ".1f", "list_rate": ".3%", "group": ".15g"}
_GROW_WITH_LENGTH = ("types", "hapaxes", "repeats")
_COMPARED = ("types", "hapaxes", "mattr", "mean_sentence", "repeats", "list_rate")
_WORDS = PythonForm("Iterable[str]", "a list of single words", joined_by("|"))
_OF_THE_MEASURES = About(applies=lambda call: not goes_by_words(call))


@dataclass(frozen=True)
class StyleOptions:
    """
    Attributes:
        word_list: A query whose rate is measured.
        window: Words in each window of the moving type-token ratio.
        phrase_length: Words in a repeated phrase.
    """

    word_list: Annotated[str, About(python=_WORDS, label="Words to look for")] = (
        "thing|something|anything"
    )
    window: Annotated[int, About(least=2, most=10**6, label="MATTR window")] = 100
    phrase_length: Annotated[int, About(least=2, most=5, label="Words in a repeat")] = 3
    case: Case = False

    @property
    def meanings(self) -> dict[str, str]:
        return {name: text.format(**asdict(self)) for name, text in _MEANINGS.items()}


@described(dict.fromkeys(("word_list", "window", "phrase_length"), _OF_THE_MEASURES))
def style(
    study: Study,
    corpus: CorpusName,
    *,
    by: Annotated[str | None, About(label="Group by", takes="grouping")] = None,
    first: Annotated[First, About(label="Words of each")] = None,
    options: StyleOptions,
    delta: DeltaOptions,
    where: Where = None,
) -> Result:
    """Compare the vocabulary and style of books or groups, or draw a tree or a map of them.

    The measures come with a plot of how vocabulary grows. The tree and the map go by Burrows's
    Delta: the z-scores of the rates of the most frequent words.

    Args:
        by: A field; a group's documents are laid end to end. Default: title, label or year.
        first: Measure so many words of each. Default: the shortest's length, at most 50,000;
            for Delta, all of them.

    Example:
        workbench style austen --word-list 'thing|something|anything'
        workbench style speeches --by president --show tree
    """
    selection = divided(study.select(corpus, where), by)
    groups = group_documents(selection, by, titles_first=True)
    if delta.show != "measures" or delta.near or delta.against:
        texts = StyledTexts.gather(study, selection, groups, delta, first, case=options.case)
        return by_frequent_words(texts)
    if not by and groups.field == "document" and len(selection) > _MOST_BOOKS:
        groups = group_documents(selection, "source")
    meter = _StyleMeter(study, selection, options)
    lengths = groups.total(meter.openings.document_words)
    if not lengths.any():
        raise WorkbenchError(f"{corpus} has no words here to measure.")
    # One scrap of a text must not cut every book down to its own length.
    usual = lengths[lengths >= _SHORT_SHARE * np.median(lengths[lengths > 0])]
    length = first or min(int(usual.min()), _USUAL_LENGTH)
    order = np.argsort(groups.of_document, kind="stable")
    edges = bounds_of(np.bincount(groups.of_document))

    @cache
    def measured(group: int) -> tuple[dict[str, Any], Series]:
        values, richness = meter.measure(order[edges[group] : edges[group + 1]], length)
        if lengths[group] < length:
            values |= dict.fromkeys(_GROW_WITH_LENGTH)
        return values, _growth(str(groups.values[group]), richness)

    def row(group: int) -> Row:
        values, _ = measured(group)
        condition = groups.condition(group)
        return Row(
            {"group": groups.values[group], **{name: values[name] for name in _COMPARED}},
            opens=Call(measures, corpus=corpus, first=length, where=condition, **asdict(options)),
        )

    plotted = np.sort(np.argsort(-lengths, kind="stable")[:_MOST_PLOTTED]).tolist()
    series = []
    for done, group in enumerate(plotted):
        study.progress("Measuring", done, len(plotted))
        series.append(measured(group)[1])
    notices = list(meter.notices)
    if short := int((lengths < length).sum()):
        notices.append(
            f"{short:,} of {len(lengths):,} groups have under {length:,} words, so their types, "
            "hapaxes and repeats cannot be compared. Lower --first to have them."
        )
    meanings = "\n".join(f"{n.replace('_', ' ')}: {m}" for n, m in options.meanings.items())
    return Result(
        {"by": groups.field, "first": length, "word_list": options.word_list},
        ("group", *_COMPARED),
        Rows.each(len(lengths), row),
        f"Each group is measured on its first {length:,} words.\n\n{meanings}\n\n"
        f"The plot shows at most the {_MOST_PLOTTED} longest groups.",
        notices,
        headline=f"the first {length:,} words of each {groups.field}",
        formats=_FORMATS,
        plot=Plot("words", "types", series),
        actions=[
            Action(Key.PLOT, "plot tree", study.current.changed(show="tree"), "replace"),
            Action(None, "its words that occur once", partial(_shortcut, "hapaxes")),
            Action(None, "its repeated phrases", partial(_shortcut, "repeats")),
            Action(None, "its lines with the listed words", partial(_shortcut, "list_hits")),
        ],
    )


def measures(
    study: Study,
    corpus: CorpusName,
    *,
    first: First = None,
    options: StyleOptions,
    where: Where = None,
) -> Result:
    """Measure the style of one corpus or book, with the words or lines behind each number.

    Example:
        workbench measures austen --where title=Emma --first 50000
    """
    selection = study.select(corpus, where)
    meter = _StyleMeter(study, selection, options)
    values, richness = meter.measure(
        np.arange(len(selection)), first or selection.corpus.tokens + 1
    )
    behind = _behind(study.current)
    rows = [
        Row({"measure": name, "value": values[name], "meaning": meaning}, opens=behind[name])
        for name, meaning in options.meanings.items()
    ]
    return Result(
        {},
        ("measure", "value", "meaning"),
        Rows.of(rows),
        "Types, hapaxes and repeats grow with a text's length: compare them at the same --first.",
        meter.notices,
        headline=f"{richness.words:,} words",
        plot=Plot("words", "types", [_growth(where or corpus, richness)]),
    )


def _shortcut(measure: str, row: Row) -> Call | None:
    return row.opens and _behind(row.opens)[measure]


def _behind(call: Call) -> dict[str, Call]:
    """For a call of `measures`, the list or concordance that shows each measure."""
    same = {name: call.value(name) for name in ("corpus", "first", "where", "case")}
    words = Call(freq, **same, punctuation=False)
    sentences = Call(kwic, **same, query="<s>")
    listed = Call(kwic, **same, query=call.value("word_list"))
    return {
        **dict.fromkeys(("words", "types", "mattr"), words),
        "hapaxes": words.changed(max_count=1),
        **dict.fromkeys(("sentences", "mean_sentence"), sentences),
        "repeats": words.changed(n=call.value("phrase_length"), min_count=2),
        **dict.fromkeys(("list_hits", "list_rate"), listed),
    }


def _growth(name: str, richness: Richness) -> Series:
    lengths = np.unique(np.linspace(0, richness.words, _GROWTH_POINTS + 1).astype(np.int64))
    return Series(name, lengths.tolist(), richness.growth(lengths).tolist())


class _StyleMeter:
    def __init__(self, study: Study, selection: Selection, options: StyleOptions) -> None:
        self._options, self._is_word = options, ~selection.vocabulary.punctuation
        self.openings = openings(selection, case=options.case)
        hits = search(selection, options.word_list, case=options.case, progress=study.progress)
        self._hit_ends = np.sort(hits.ends - 1)
        coverage = Coverage.of(selection, options.word_list, case=options.case)
        self._untagged_words = coverage.untagged[self._is_word[coverage.untagged_ids]]
        self.notices = [f"The word list's rate is of tagged words. {n}" for n in coverage.notices()]
        if options.word_list == StyleOptions.word_list:
            remedy = "--word-list takes your own."
            self.notices += english_notices("The word list", selection.language, remedy)

    def measure(self, documents: Ints, length: int) -> tuple[dict[str, Any], Richness]:
        if min(length, self.openings.document_words[documents].sum()) > _MOST_WORDS:
            raise WorkbenchError(
                f"Style is measured on at most {_MOST_WORDS:,} words at a time.",
                "Give a smaller --first.",
            )
        opening, options = self.openings.of(documents, length), self._options
        stream = opening.stream
        richness = Richness(stream.ids[self._is_word[stream.ids]])
        words, sentences = richness.words, stream.sentence_count
        hits, searched = opening.count(self._hit_ends), words - opening.count(self._untagged_words)
        values = {
            "words": words,
            "types": richness.types,
            "hapaxes": richness.hapaxes,
            "mattr": richness.moving_ttr(options.window),
            "sentences": sentences,
            "mean_sentence": words / sentences if sentences else None,
            "repeats": len(count_ngrams(stream, options.phrase_length, self._is_word, min_count=2)),
            "list_hits": hits,
            "list_rate": hits / searched if searched else None,
        }
        return values, richness
