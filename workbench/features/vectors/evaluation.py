"""Scoring a space on a file of rated word pairs or of analogies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.vectors.analogies import ANALOGY_FORMULAS, Method, analogy
from workbench.features.vectors.similarity import shared_contexts
from workbench.files.reading import lines_of
from workbench.models.word_space import SpaceName, WordSpace
from workbench.results.plot import Plot, Series
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_analysis.vectors.evaluation import (
    Question,
    RatedPair,
    pearson,
    ranks,
    read_judgements,
    spearman,
    spearman_interval,
)
from workbench_analysis.vectors.space import AnalogyMethod
from workbench_data.errors import WorkbenchError, unknown

_Mark = tuple[str, bool] | None
"""A question's answer and whether it is right; None if any of its words is unknown."""


def evaluate_space(
    study: Study,
    space: SpaceName,
    path: Path,
    *,
    method: Method = "3cosadd",
    section: Annotated[str | None, About(unset="all, summed up")] = None,
) -> Result:
    r"""Score a space on rated word pairs or on analogies, with its coverage.

    Args:
        path: A file with two words and a rating on each line, or four words.
        method: How analogies are answered.
        section: List the answers to this section of the analogies.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        printf 'happy glad 9\nhouse home 8\nsister letter 2\nwalk money 1\n' > pairs.txt
        workbench evaluate-space novels pairs.txt
    """
    words = WordSpace.open(study, space)
    with lines_of(path) as lines:
        pairs, questions = read_judgements(lines)
    if pairs:
        return _score_pairs(words, pairs)
    if section is None:
        return _score_sections(study, words, questions, method)
    if chosen := [question for question in questions if question.section == section]:
        return _list_answers(study, words, chosen, method)
    raise unknown("section", section, dict.fromkeys(question.section for question in questions))


def _score_pairs(words: WordSpace, pairs: Sequence[RatedPair]) -> Result:
    found = [(words.lookup(pair.first), words.lookup(pair.second)) for pair in pairs]
    covered = [place for place, rows in enumerate(found) if None not in rows]
    if not covered:
        raise _covers_nothing(words, "both words of any pair")
    first, second = words.space.directions[np.array([found[place] for place in covered]).T]
    cosines = np.einsum("ij,ij->i", first, second).clip(-1, 1).astype(np.float64)
    ratings = np.array([pairs[place].rating for place in covered])
    gaps = ranks(cosines) - ranks(ratings)

    def row(pair: RatedPair, similarity: float | None = None, gap: float | None = None) -> Row:
        why = Call(shared_contexts, space=words.name, word=pair.first, other=pair.second)
        values = {"word": pair.first, "other": pair.second, "rating": pair.rating}
        return Row(
            values | {"similarity": similarity, "rank_gap": gap},
            opens=None if gap is None or words.is_imported else why,
        )

    worst_first = np.argsort(-np.abs(gaps), kind="stable").tolist()
    rows = [row(pairs[covered[i]], float(cosines[i]), float(gaps[i])) for i in worst_first]
    rows += [row(pair) for pair, both in zip(pairs, found, strict=True) if None in both]
    rho, notices = spearman(cosines, ratings), words.model.notices
    if rho is None:
        notices = [*notices, "There is too little variation to correlate."]
    return Result(
        {
            "spearman": rho,
            "interval": spearman_interval(rho, len(covered)),
            "pearson": pearson(cosines, ratings),
            "covered": len(covered),
            "pairs": len(pairs),
            "coverage": len(covered) / len(pairs),
        },
        ("word", "other", "rating", "similarity", "rank_gap"),
        Rows.of(rows),
        "Correlations are between ratings and cosines, over the pairs whose words both have "
        "vectors; the interval is Spearman's, at 95%. Rank gap is a pair's rank by cosine less "
        "its rank by rating.",
        notices,
        formats={"coverage": ".1%", "rating": "g", "rank_gap": "+g"}
        | dict.fromkeys(("spearman", "interval", "pearson", "similarity"), ".3f"),
        plot=Plot(
            "rating", "cosine", [Series("pairs", ratings.tolist(), cosines.tolist(), "points")]
        ),
    )


def _marks(
    study: Study, words: WordSpace, questions: Sequence[Question], method: AnalogyMethod
) -> list[_Mark]:
    rows = {word: words.lookup(word) for word in {w for q in questions for w in q.words}}
    found = [[rows[word] for word in question.words] for question in questions]
    covered = [place for place, four in enumerate(found) if None not in four]
    asked = np.array([found[place] for place in covered], np.int64).reshape(-1, 4)
    answers = words.space.answer(asked[:, :3], method, study.progress)
    marks: list[_Mark] = [None] * len(questions)
    for place, answer, right in zip(covered, answers.tolist(), asked[:, 3].tolist(), strict=True):
        marks[place] = words.space.words[answer], answer == right
    return marks


def _tally(marks: Sequence[_Mark]) -> dict[str, Any]:
    verdicts = [mark[1] for mark in marks if mark]
    return {
        "accuracy": sum(verdicts) / len(verdicts) if verdicts else None,
        "correct": sum(verdicts),
        "covered": len(verdicts),
        "questions": len(marks),
        "coverage": len(verdicts) / len(marks),
    }


def _score_sections(
    study: Study, words: WordSpace, questions: Sequence[Question], method: AnalogyMethod
) -> Result:
    marks = _marks(study, words, questions, method)
    if not any(marks):
        raise _covers_nothing(words, "all four words of any analogy")
    sections: dict[str, list[_Mark]] = {}
    for question, mark in zip(questions, marks, strict=True):
        sections.setdefault(question.section, []).append(mark)
    rows = [
        Row({"section": name, **_tally(own)}, opens=study.current.changed(section=name))
        for name, own in sections.items()
    ]
    return _analogy_result(words, marks, rows, method)


def _list_answers(
    study: Study, words: WordSpace, questions: Sequence[Question], method: AnalogyMethod
) -> Result:
    marks = _marks(study, words, questions, method)
    rows = []
    for question, mark in zip(questions, marks, strict=True):
        asked = dict(zip("abc", question.words, strict=False))
        answer, correct = mark or (None, None)
        values = asked | {"expected": question.words[3], "answer": answer, "correct": correct}
        why = Call(analogy, space=words.name, words=question.words[:3], method=method)
        rows.append(Row(values, opens=why if mark else None))
    rows.sort(key=lambda row: row["answer"] is None)
    return _analogy_result(words, marks, rows, method)


def _analogy_result(
    words: WordSpace,
    marks: Sequence[_Mark],
    rows: Sequence[Row],
    method: AnalogyMethod,
) -> Result:
    return Result(
        _tally(marks),
        list(rows[0]),
        Rows.of(rows),
        f"{ANALOGY_FORMULAS[method]} Accuracy is over the questions whose four words all have "
        "vectors; any word but the three asked about may be the answer.",
        words.model.notices,
        formats={"accuracy": ".1%", "coverage": ".1%"},
        bar="accuracy" if "accuracy" in rows[0] else None,
    )


def _covers_nothing(words: WordSpace, what: str) -> WorkbenchError:
    return WorkbenchError(
        f"The space {words.name!r} does not have {what} in this file.",
        "Embed more text, or give a lower --min-count.",
    )
