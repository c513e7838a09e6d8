"""One word at a glance."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.options import Case, CorpusName, Where
from workbench.corpus.groups import natural_field
from workbench.corpus.search import search
from workbench.corpus.study import Study
from workbench.corpus.terms import Terms
from workbench.corpus.typed_terms import meant_by
from workbench.features.compare.periods import time_unit
from workbench.features.compare.sketches import sketch
from workbench.features.compare.timelines import trends
from workbench.features.counted import ATTRIBUTES, Counted, PartOfSpeech, counted_keys, said_of
from workbench.features.explore.collocates import collocates
from workbench.features.explore.concordance import kwic
from workbench.features.explore.previews import groups_panel, lines_panel
from workbench.features.explore.spread import dispersion, spread
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.marks import Marked, Span
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.counts.keyness import ranks_among
from workbench_analysis.query.parser import exact_query

_COLUMNS = ("part", "item", "count", "per_million", "log_dice")
_EXAMPLES, _LINES, _PERIODS = 3, 100, 14
_CONTEXT = 3
_WORD = ResultColumn("ngram", str, caption="word")
_DICE = ResultColumn("score", float, ".1f", caption="logDice")
_ENOUGH_HITS = 30
_YEAR_STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 500)

_DEFINITION = """\
per million = 1,000,000 × hits / the tokens of that part of the corpus.
rank = 1 + the number of commoner words, leaving out punctuation.
log dice = 14 + log2(2 f(both) / (f(word) + f(neighbour))).

The groups are those with the highest rates. The examples are a seeded random sample."""


def profile(
    study: Study,
    corpus: CorpusName,
    word: Annotated[str, About("A word or phrase, or any query.")],
    *,
    attribute: Annotated[
        Literal["word", "lemma"], About(label="Take it as", offers=ATTRIBUTES)
    ] = "word",
    pos: PartOfSpeech = None,
    where: Where = None,
    case: Case = False,
    window: Annotated[int, About(least=1, most=30, label="Words to each side")] = 1,
    top: Annotated[int, About(least=1, most=100, label="Rows in each part", fold=MORE)] = 4,
) -> Result:
    """Show a word's frequency, collocates, spread over labels and time, and examples.

    Args:
        attribute: Take the word and its collocates as they are written, or as lemmas.
        pos: Only where the word is this part of speech, such as VERB.
        window: How many tokens to each side a collocate may stand.
        top: The most rows in each part.

    Example:
        workbench profile speeches freedom
    """
    selection = study.select(corpus, where)
    # A word picked from a screen is text, even if it is a sign of the query language.
    tokens = selection.language.form(case)(word).split()
    is_text = tokens and all(token in selection.vocabulary.words for token in tokens)
    query = exact_query(tokens, selection.language) if is_text else word
    terms, notices = Counted(attribute, pos).terms(selection, case, study.progress), list[str]()
    if terms.layers and is_text and not any(map(str.isalpha, word)):
        query = terms.query(tokens)
    elif terms.layers:
        query, notices = meant_by(word, terms)
    same = {"corpus": corpus, "where": where, "case": case}
    lines = Call(kwic, **same, query=query)
    examples = study.run(lines.changed(sample=_EXAMPLES, context=_CONTEXT))
    summary = examples.summary
    hits, rank = summary["hits"], _rank(terms, query)

    def row(part: str, item: Any, opens: Call | None, about: str = word, **numbers: Any) -> Row:
        values = dict.fromkeys(_COLUMNS) | {"part": part, "item": item, **numbers}
        return Row(values, opens=opens, word=about)

    def rates(part: str, item: Any, source: Row) -> Row:
        return row(
            part, item, source.opens, count=source["hits"], per_million=source["per_million"]
        )

    near = Call(collocates, **same, query=query, attribute=attribute, punctuation=False)

    def beside(side: str) -> Result:
        windows = {"left": 0, "right": 0, side: window}
        return study.run(near.changed(**windows, min_count=2 if hits >= _ENOUGH_HITS else 1))

    def neighbours() -> Iterator[Row]:
        for side in ("left", "right"):
            for found in beside(side).rows[:top]:
                numbers = {"count": found["count"], "log_dice": found["score"]}
                yield row(side, found["ngram"], found.opens, found.word or word, **numbers)

    def panels() -> Iterator[Panel]:
        for side, title in (("left", "words before it"), ("right", "words after it")):
            yield Panel(
                title,
                (_WORD, "count", _DICE),
                beside(side).rows,
                bar="score",
                headings=True,
                empty="None.",
            )
        if groups := groups_panel(study, lines):
            yield groups
        if unit := time_unit(selection):
            periods = Rows.of(
                _periods(study, Call(trends, **same, queries=[query], by=unit), _PERIODS)
            )
            formats = {"period": ".15g", "per_million": ",.1f"}
            yield Panel(f"per million by {unit}", tuple(formats), periods, formats, "per_million")
        yield lines_panel("in context", study.run(lines.changed(sample=_LINES)))

    rows = []
    actions = [
        Action(Key.WORD, "find its lines", lines),
        Action(Key.COLLOCATES, "collocates", near),
        Action(Key.BY, "by field", Call(spread, **same, query=query)),
        Action(Key.DISPERSION, "dispersion", Call(dispersion, **same, query=query)),
        *counted_keys(study.current, terms),
    ]
    if is_text and len(tokens) == 1:
        actions.append(Action(None, f"the sketch of {word}", Call(sketch, **same, lemma=word)))
    if hits:
        rows.append(row("all", word, lines, count=hits, per_million=summary["per_million"]))
        rows += neighbours()
        if field := natural_field(selection, ("label", "title", "source")):
            groups = study.run(Call(spread, **same, query=query, by=field)).rows
            per_million = np.asarray(groups.ready_column("per_million"))
            highest = np.argsort(-per_million, kind="stable")[:top]
            highest = highest[~np.isnan(per_million[highest])]
            rows += [rates(field, group["group"], group) for group in groups.at(highest)]
        if unit := time_unit(selection):
            over_time = Call(trends, **same, queries=[query], by=unit)
            rows += [rates(unit, p["period"], p) for p in _periods(study, over_time, top)]
            actions.append(Action(Key.TREND, "trend", over_time))
        rows += [_example(line) for line in examples.rows]
    ranked = f", rank {rank:,}" if rank else ""
    return Result(
        {"word": word, "hits": hits, "per_million": summary["per_million"]}
        | {"rank": rank, "documents": summary["documents"], **terms.summary},
        _COLUMNS,
        Rows.of(rows),
        _DEFINITION,
        [*notices, *examples.notices],
        headline=f"{said_of(terms)}{examples.headline}{ranked}",
        empty=f"{corpus} has no {word!r}. Try a wildcard, as in happ*.",
        formats={"per_million": ",.1f", "log_dice": ".2f", "item": ".15g"},
        panels=list(panels()) if hits and study.interactive else (),
        actions=actions,
    )


def _rank(terms: Terms, query: str) -> int | None:
    """The rank by frequency, if the query stands for one word or lemma."""
    chunks, hits = terms.kept, search(terms.selection, query, case=terms.case)
    ids, is_word = chunks.ids_at(hits.starts), terms.shown(punctuation=False)
    if not len(hits) or (hits.ends - hits.starts > 1).any() or (ids != ids[0]).any():
        return None
    assert is_word is not None
    rank = ranks_among(np.array([len(hits)]), np.sort(terms.counts_within(query)[is_word]))
    return int(rank[0]) if is_word[ids[0]] else None


def _periods(study: Study, over_time: Call, top: int) -> list[Row]:
    """A few periods: years pooled to cover all time, or else the highest rates."""
    periods = list(study.run(over_time).rows)
    years = [str(period["period"]) for period in periods]
    if len(periods) > top and all(map(str.isdecimal, years)):
        for step in _YEAR_STEPS:
            if len({int(year) // step for year in years}) <= top:
                return list(study.run(over_time.changed(step=step)).rows)
    highest = sorted(range(len(periods)), key=lambda at: -periods[at]["per_million"])[:top]
    return [periods[at] for at in sorted(highest)]


def _marked(line: Row) -> Marked:
    left = f"{line['left']} ".lstrip()
    text = f"{left}{line['match']} {line['right']}".rstrip()
    return Marked(text, [Span(len(left), len(left) + len(line["match"]), "hit")])


def _example(line: Row) -> Row:
    values = dict.fromkeys(_COLUMNS) | {"part": "example", "item": _marked(line)}
    return Row(values, opens=line.opens, word=line.word)
