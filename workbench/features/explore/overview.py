"""A corpus at a glance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from workbench.commands.call import Call
from workbench.commands.options import CorpusName, Where
from workbench.commands.parser import call_named
from workbench.corpus.conditions import all_of, negated
from workbench.corpus.region_values import dividing_regions
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.collocations import collocations
from workbench.features.explore.concordance import kwic
from workbench.features.explore.documents import documents
from workbench.features.explore.fields import fields
from workbench.features.portrait.parts import Division, Part, divide, main_division, sampled_fields
from workbench.features.portrait.timeline import Timeline, timeline
from workbench.features.portrait.words import (
    TypicalWords,
    content_options,
    is_wordlike,
    part_words,
    typical_words,
)
from workbench.results.panels import Panel
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity, shown
from workbench_analysis.query.parser import exact_query
from workbench_storage.corpora import corpora_with_classes

_MOST_TOKENS_COUNTED = 20_000_000
_PERIODS, _WORDS, _WORDS_OF_A_PART, _IN_THE_SUMMARY, _EXAMPLES = 40, 200, 14, 10, 8
_ONE_WORD_CUT_IN_TWO = ("gon na", "got ta", "wan na", "gim me", "lem me")
_TOO_LARGE = (
    "At this size, phrases and each part's words are left to `collocations` and `keywords`."
)
_DEFINITION = f"""\
Words are ranked as `keywords` ranks them, without stop words, numbers or signs. A part's are set \
against the other parts, and a subcorpus's against the rest of its corpus. A whole English corpus \
is set against the Brown corpus of general English, and in any other language has its commonest \
words.

Phrases are the pairs of words with the highest log likelihood. They, and each part's words, are \
left out above {_MOST_TOKENS_COUNTED:,} tokens: `collocations` and `keywords` give them."""


@dataclass(frozen=True)
class Overview:
    has_classes: bool


def overview(study: Study, corpus: CorpusName, *, where: Where = None) -> Result:
    """Show a corpus at a glance: its size, labels, dates, distinctive words and phrases.

    There is a row for each label or, without labels, for each value of the most telling field.

    Example:
        workbench overview tweets
        workbench overview speeches --where 'date>=1900'
    """
    selection = study.select(corpus, where)
    if study.interactive and selection.corpus.is_slow_to_read:
        return _at_once(study, selection)
    return _in_full(study, selection)


def _at_once(study: Study, selection: Selection, labels: Division | None = None) -> Result:
    """Labels come next, from their index; dates and words take a pass over the corpus."""

    def with_labels() -> Result:
        return _at_once(study, selection, divide(selection, "label"))

    sizes = _sizes(selection.corpus.name, labels) if labels else ()
    panels = [*sizes, *_fields(selection), _documents(study, selection, labels)]
    return Result(
        {"documents": len(selection), "tokens": selection.tokens},
        definition=_DEFINITION,
        headline=_headline(selection),
        panels=panels,
        view=Overview(selection.corpus.id in corpora_with_classes(study.store)),
        fuller=partial(_in_full, study, selection) if labels else with_labels,
    )


def _in_full(study: Study, selection: Selection) -> Result:
    corpus = selection.corpus.name
    study.progress("Reading labels and dates", 0, None)
    labels, dates = divide(selection, "label"), timeline(selection, _PERIODS)
    division = main_division(selection)
    study.progress("Finding words and phrases", 0, None)
    typical, phrases = typical_words(selection, _WORDS), _phrases(study, selection)
    result = Result(
        {
            "documents": len(selection),
            "tokens": selection.tokens,
            "language": selection.language.code,
            "labels": {part.name: part.documents for part in labels.parts},
            "first_date": dates and dates.periods[0].first,
            "last_date": dates and dates.periods[-1].last,
            "fields": list(sampled_fields(selection)),
            "typical_words": [word for word, _ in typical.counts[:_IN_THE_SUMMARY]],
            "phrases": [row["ngram"] for row in phrases.rows[:_IN_THE_SUMMARY]],
            "parts_by": division and division.field,
        },
        ("part", division.unit, "distinctive_words") if division else (),
        _part_rows(selection, division) if division else Rows.of([]),
        _DEFINITION,
        [] if _is_quick(selection) else [_TOO_LARGE],
        headline=_headline(selection),
    )
    if study.interactive:
        result.view = Overview(has_classes=len(labels.parts) > 1)
        result.panels = [
            *_sizes(corpus, division or labels),
            *_over_time(corpus, dates),
            *_words_of_parts(selection, division, result.rows),
            _typical(selection, typical),
            phrases,
            *_fields(selection),
            _documents(study, selection, labels),
        ]
    return result


def _headline(selection: Selection) -> str:
    size = quantity(selection.corpus.documents, "document")
    share = f"{len(selection):,} of " if selection.where else ""
    share = f"parts of {share}" if selection.cuts_documents else share
    return f"{share}{size} · {quantity(selection.tokens, 'token')} · {selection.language.name}"


def _is_quick(selection: Selection) -> bool:
    return selection.tokens <= _MOST_TOKENS_COUNTED


def _part_rows(selection: Selection, division: Division) -> Rows:
    def row(index: int) -> Row:
        part = division.parts[index]
        is_quick = _is_quick(selection)
        words = part_words(selection, part.condition, _WORDS_OF_A_PART) if is_quick else []
        values = {"part": part.name, division.unit: part.documents, "distinctive_words": words}
        return Row(values, opens=_keywords_of(selection, part))

    return Rows.each(len(division.parts), row)


def _keywords_of(selection: Selection, part: Part) -> Call:
    own = part.condition
    others = selection.where and own and all_of(selection.where, negated(own))
    return call_named(
        "keywords",
        corpus=selection.corpus.name,
        where=part.condition,
        against=others,
        **content_options(selection),
    )


def _documents_row(
    corpus: str, name: str, count: int, condition: str | None, each: str | None = None
) -> Row:
    opens = Call(documents, corpus=corpus, where=condition, each=each) if count else None
    return Row({"part": name, "documents": count}, opens=opens)


def _sizes(corpus: str, division: Division) -> Iterator[Panel]:
    """Not where each part is one document, as a novel is."""
    parts = [*division.parts, *filter(None, [division.rest])]
    is_label = division.field == "label"
    if len(parts) > 1 and (is_label or any(part.documents > 1 for part in parts)):
        title = quantity(len(division.parts), "label") if is_label else f"By {division.field}"
        each = division.field if division.selection.divisions else None
        rows = (_documents_row(corpus, p.name, p.documents, p.condition, each) for p in parts)
        title += ", some shared" if division.has_sets else ""
        yield Panel(title, ("part", "documents"), Rows.of(rows), bar="documents", view=division)


def _over_time(corpus: str, dates: Timeline | None) -> Iterator[Panel]:
    if dates and len(dates.periods) > 1:
        rows = (_documents_row(corpus, p.name, p.documents, p.condition) for p in dates.periods)
        undated = f", {dates.undated:,} undated" if dates.undated else ""
        title = f"Documents by {dates.unit}{undated}"
        yield Panel(title, ("part", "documents"), Rows.of(rows), is_wide=True, view=dates)


def _words_of_parts(selection: Selection, division: Division | None, rows: Rows) -> Iterator[Panel]:
    if division and _is_quick(selection):
        title = f"Distinctive words, by {division.field}"
        yield Panel(title, ("part", "distinctive_words"), rows, is_wide=True, view=division)


def _typical(selection: Selection, typical: TypicalWords) -> Panel:
    lines = Call(kwic, corpus=selection.corpus.name, where=selection.where)
    rows = (
        Row(
            {"word": word, "count": count},
            opens=lines.changed(query=exact_query([word], selection.language)),
            word=word,
        )
        for word, count in typical.counts
    )
    title = f"Commoner than in {typical.against}" if typical.against else "Common words"
    return Panel(
        title,
        ("word", "count"),
        Rows.of(rows),
        empty="There are only stop words and signs.",
        is_wide=True,
        view=typical if typical.counts else None,
    )


def _phrases(study: Study, selection: Selection) -> Panel:
    call = Call(
        collocations,
        corpus=selection.corpus.name,
        where=selection.where,
        measure="log-likelihood",
        **content_options(selection),
    )
    title, columns = "Common phrases", ("ngram", "count")
    if not _is_quick(selection):
        return Panel(title, columns, empty="So many take a while to count. Phrases, above, does.")
    strongest = (row for row in study.run(call).rows.page(0) if _is_phrase(row["ngram"]))
    rows = Rows.of(sorted(strongest, key=lambda row: -row["count"]))
    return Panel(title, columns, rows, bar="count", empty="No pair of words recurs often enough.")


def _is_phrase(pair: str) -> bool:
    return all(map(is_wordlike, pair.split())) and pair not in _ONE_WORD_CUT_IN_TWO


def _fields(selection: Selection) -> Iterator[Panel]:
    commonest = {
        name: [value for value, _ in seen.most_common(_EXAMPLES)]
        for name, seen in sampled_fields(selection).items()
    }
    for name, values in dividing_regions(selection):
        commonest[name] = [values.groups.values[at] for at in values.present[:_EXAMPLES]]
    rows = [
        Row(
            {"field": name, "values": shown(values, name, {name: ".15g"})},
            opens=Call(fields, corpus=selection.corpus.name, field=name, where=selection.where),
        )
        for name, values in commonest.items()
    ]
    if rows:
        yield Panel(quantity(len(rows), "field"), ("field", "values"), Rows.of(rows))


def _documents(study: Study, selection: Selection, labels: Division | None) -> Panel:
    listing = study.run(Call(documents, corpus=selection.corpus.name, where=selection.where))
    name = next(
        (name for name in ("label", "title", "date") if name in listing.columns), "document"
    )
    panel = Panel.of(quantity(len(selection), "document"), listing, name, "text", is_wide=True)
    return replace(panel, view=labels)
