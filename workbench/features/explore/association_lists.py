"""What every list that is ranked by a measure of association has."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.explore.previews import lines_preview
from workbench.features.explore.worked_example import DEFINITION, workings
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import ColumnParts, Places, Row, Rows
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.counts.association import MEASURES, Measure, Tables
from workbench_analysis.counts.ngrams import spelled
from workbench_analysis.counts.ranking import Ranking

_MEASURES = (
    Choice("pmi", "PMI", "pointwise mutual information; favours rare pairs"),
    Choice("chi-square", "chi-square (χ²)", "how far from independent the words are"),
    Choice("log-likelihood", "log-likelihood", "the weight of the evidence; favours common pairs"),
    Choice("t-score", "t-score", "favours very common pairs"),
    Choice("log-dice", "logDice", "at most 14, whatever the corpus's size"),
)
RankBy = Annotated[Measure, About("The measure to rank by.", label="Rank by", offers=_MEASURES)]

LEAST_COUNTS = (5, 10, 25, 50)
_NAMES = {measure: measure.replace("-", "_") for measure in MEASURES}
_FORMATS = {
    "pmi": ".3f",
    "chi_square": ",.1f",
    "log_likelihood": ",.1f",
    "t_score": ".2f",
    "log_dice": ".2f",
}


def caption_of(measure: Measure) -> str:
    return ResultColumn(_NAMES[measure]).caption


def ranking_keys(call: Call, least: int, stepped: str) -> tuple[Action, ...]:
    now = call.value(stepped) or least
    higher = next((step for step in LEAST_COUNTS if step > now), now)
    lower = max((step for step in (1, 2, *LEAST_COUNTS) if step < now), default=now)
    return (
        Action(Key.METHOD, "other method", call.cycled("measure", MEASURES), "replace"),
        Action(Key.LESS, "less rare", call.changed(**{stepped: higher}), "replace"),
        Action(Key.MORE, "more rare", call.changed(**{stepped: lower}), "replace"),
    )


def ranked(
    study: Study,
    grams: Ints,
    words: Sequence[str],
    rank: Callable[[Floats, Ints, Sequence[str]], Ranking],
    tables: Tables,
    measure: Measure,
    lines: Callable[[Sequence[str]], Call | None],
    subject: Callable[[Sequence[str]], str] = " ".join,
) -> Result:
    """The n-grams by one measure, with the others worked out only for the rows that are read."""
    ranking = rank(tables.score(measure, study.progress), grams, words)
    others = [other for other in MEASURES if other != measure]

    def fetch(places: Sequence[int]) -> list[Row]:
        indices = ranking.at(places)
        some = tables.take(indices)
        scores = {"score": some.score(measure)} | {_NAMES[m]: some.score(m) for m in others}
        rows = []
        for place, gram in enumerate(grams[indices].tolist()):
            tokens = [words[word] for word in gram]
            values = {"ngram": " ".join(tokens), "count": int(some.counts[some.all_places][place])}
            rows.append(
                Row(
                    values | {name: float(column[place]) for name, column in scores.items()},
                    opens=(opens := lines(tokens)),
                    preview=lines_preview(study, opens, " ".join(tokens)) if opens else None,
                    word=subject(tokens),
                    detail=partial(workings, tokens, some, place, measure),
                )
            )
        return rows

    word_array = cache(lambda: np.array(words, object))

    def scored(of: Measure) -> Callable[[Places], Any]:
        return lambda at: tables.take(ranking.order()[at]).score(of)

    names = {measure: "score"} | {other: _NAMES[other] for other in others}
    columns: ColumnParts = {
        ResultColumn("ngram", str): lambda at: spelled(grams[ranking.order()[at]], word_array()),
        ResultColumn("count", int): lambda at: tables.counts[tables.all_places][
            ranking.order()[at]
        ],
        **{
            ResultColumn(name, float, _FORMATS[_NAMES[of]], caption=caption_of(of)): scored(of)
            for of, name in names.items()
        },
    }
    return Result(
        {"measure": measure},
        tuple(columns),
        Rows.by_column(len(ranking), fetch, columns),
        DEFINITION,
        empty="Nothing occurs this often. Lower --min-count.",
        bar="score",
        formats={**_FORMATS, "expected": ",.2f"},
    )
