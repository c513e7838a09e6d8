"""Word and n-gram frequencies."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.options import CorpusName
from workbench.corpus.parts import QUICKLY_DISPERSED
from workbench.corpus.study import Study
from workbench.corpus.terms import Terms
from workbench.features.counted import NOUNS, Counted, counted_keys, noun_for, subject_of
from workbench.features.explore import evenness as even
from workbench.features.explore.concordance import kwic
from workbench.features.explore.evenness import DP, RANGE, Evenness
from workbench.features.explore.frequency_table import LONGEST, Counting, FrequencyTable
from workbench.features.explore.previews import lines_preview
from workbench.features.scope import left_out, word_switches
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Places, Row, Rows
from workbench_analysis.counts.zipf import ZipfCurve
from workbench_data.errors import WorkbenchError

_MOST_TOKENS_PREVIEWED = 50_000_000
_DEFINITION = """\
per million = 1,000,000 × count / all the n-grams counted, of every part of speech. No n-gram \
crosses the end of a sentence, and leaving out a word leaves out every n-gram that has it."""


def freq(
    study: Study,
    corpus: CorpusName,
    *,
    counted: Counted,
    counting: Counting,
    documents: Annotated[bool, About(label="Count documents too", fold=MORE)] = False,
    dispersion: Annotated[
        bool | None,
        About(label="Range and DP", words="gries evenness", unset="if quick", fold=even.FOLD),
    ] = None,
    evenness: Evenness,
) -> Result:
    """Count words, lemmas, tags or n-grams, with their dispersion.

    Args:
        documents: Also give the number of documents that have each n-gram.
        dispersion: Give range and Gries's DP. Default: in up to 2,000,000 tokens, which
            --no-dispersion turns off.

    Example:
        workbench freq shakespeare --n 2 --no-punctuation
        workbench freq brown --attribute lemma --pos ADJ --max-dp 0.5
    """
    if dispersion is False and evenness.is_asked_for:
        raise WorkbenchError(
            "--by, --min-range, --max-dp and --sort go by dispersion.", "Leave out --no-dispersion."
        )
    call, terms = study.current, _terms(study, corpus, counted, counting)
    is_quick = terms.selection.tokens <= QUICKLY_DISPERSED
    is_dispersed = (is_quick or evenness.is_asked_for) if dispersion is None else dispersion
    table = FrequencyTable(terms, counting, evenness.by)
    distinct, occurrences = table.totals
    base = table.of_every_part_of_speech if terms.pos else occurrences
    same = {name: getattr(counting, name) for name in ("first", "where", "case")}

    def workings(place: int) -> list[Block]:
        return even.dispersion_workings(table.partition, table.counts_by_part(place))

    def with_workings(place: int, panels: Callable[[], list[Panel]]) -> list[Panel]:
        """Only once the cursor rests, since it reads a large corpus."""
        if terms.selection.tokens > _MOST_TOKENS_PREVIEWED:
            return panels()
        return [Panel("dispersion", text=workings(place)[:1]), *panels()]

    def row_of(place: int, words: list[str], count: int) -> Row:
        ngram, lines = " ".join(words), Call(kwic, corpus=corpus, query=terms.query(words), **same)
        preview = lines_preview(study, lines, ngram)
        return Row(
            {"ngram": ngram, "count": count, "per_million": 1e6 * count / base},
            opens=lines,
            word=subject_of(terms, words),
            detail=partial(workings, place) if is_dispersed else None,
            preview=preview if is_dispersed else partial(with_workings, place, preview),
        )

    def fetch(places: Sequence[int]) -> list[Row]:
        each = zip(places, table.at(places), strict=True)
        rows = [row_of(place, words, count) for place, (words, count) in each]
        further: dict[str, Any] = {}
        if documents:
            further["documents"] = table.documents(places)
        if is_dispersed:
            measured = table.dispersion(places)
            further |= {"range": measured.range, "dp": measured.dp}
        for name, values in further.items():
            for row, value in zip(rows, values.tolist(), strict=True):
                row[name] = value
        return rows

    caption = NOUNS[terms.attribute][0] if counting.n == 1 else ""
    rate_caption = "per million kept" if study.interactive and left_out(call) else ""
    columns: dict[ResultColumn, Callable[[Places], Any]] = {
        ResultColumn("ngram", str, caption=caption): table.spelled,
        ResultColumn("count", int): table.ranked_counts,
        ResultColumn("per_million", float, ",.1f", caption=rate_caption): lambda at: (
            1e6 * table.ranked_counts(at) / max(base, 1)
        ),
    }
    if documents:
        columns[ResultColumn("documents", int)] = table.documents
    if is_dispersed:
        columns[RANGE] = lambda at: table.dispersion(at).range
        columns[DP] = lambda at: table.dispersion(at).dp
    rows = Rows.by_column(distinct, fetch, columns)
    if evenness.rearranges:
        rows = rows.at(evenness.places(table.dispersion(slice(None))))

    summary: dict[str, Any] = {"distinct": len(rows), "occurrences": occurrences}
    summary |= {"out_of": base} if terms.pos else {}
    summary |= terms.summary | (even.summary(table.partition) if is_dispersed else {})
    notices = terms.coverage.notices() if terms.layers else []
    if dispersion is None and not is_dispersed and not study.interactive:
        notices.append("In a corpus of this size, --dispersion adds range and DP.")
    kind = noun_for(terms, counting.n)
    return Result(
        summary,
        tuple(columns),
        rows,
        f"{_DEFINITION}\n\n{even.DEFINITION}",
        notices,
        headline=f"{len(rows):,} {kind}, {occurrences:,} in all{evenness}{left_out(call)}",
        empty=evenness.advice or "Nothing is left to count. Try a smaller --n or --min-count.",
        formats=even.FORMATS,
        actions=(
            Action(Key.NGRAM, "n-gram size", call.changed(n=counting.n % LONGEST + 1), "replace"),
            *word_switches(call),
            *counted_keys(call, terms),
            *(
                even.parts_keys(call, table.partition)
                if is_dispersed
                else [
                    Action(Key.DISPERSION, "dispersion", call.changed(dispersion=True), "replace")
                ]
            ),
            Action(
                Key.DOCUMENTS, "count documents", call.changed(documents=not documents), "replace"
            ),
            Action(
                Key.PLOT, "Zipf plot", Call(zipf, corpus=corpus, **vars(counted), **vars(counting))
            ),
        ),
    )


def zipf(study: Study, corpus: CorpusName, *, counted: Counted, counting: Counting) -> Result:
    """Plot frequency against rank, beside Zipf's law.

    Example:
        workbench zipf brown --no-punctuation
    """
    options = vars(counted) | vars(counting)
    listing = study.run(Call(freq, corpus=corpus, **options, dispersion=False))
    terms = _terms(study, corpus, counted, counting)
    tally = FrequencyTable(terms, counting).tally
    curve = ZipfCurve.of(tally.kept.counts, tally.left_out)
    hapaxes = int((tally.kept.counts == 1).sum() + tally.left_out[1:2].sum())
    series = [
        Series("counts", curve.ranks.tolist(), curve.counts.tolist(), "points"),
        Series("1 / rank", *(values.tolist() for values in curve.law())),
    ]
    return Result(
        {"slope": curve.slope, "hapaxes": hapaxes, **listing.summary},
        listing.columns,
        listing.rows,
        "The slope is that of log count on log rank, by least squares over ranks spaced evenly "
        "in log. Zipf's law predicts -1.",
        listing.notices,
        formats={"slope": ".2f"},
        plot=Plot("rank", "count", series, log_x=True, log_y=True),
        actions=counted_keys(study.current, terms),
    )


def _terms(study: Study, corpus: str, counted: Counted, counting: Counting) -> Terms:
    selection = study.select(corpus, counting.where)
    return counted.terms(
        selection, counting.case, study.progress, ignore_accents=counting.ignore_accents
    )
