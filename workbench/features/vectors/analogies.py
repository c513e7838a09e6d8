"""Analogies, asked as three words or as a sum such as king - man + woman."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.features.vectors.word_lists import space_keys
from workbench.models.word_space import SpaceName, WordSpace
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import Floats
from workbench_analysis.vectors.space import AnalogyMethod
from workbench_analysis.vectors.word_sums import Term, written
from workbench_data.errors import WorkbenchError

ANALOGY_FORMULAS = {
    "3cosadd": "3CosAdd: cos(d, b - a + c), over unit vectors.",
    "3cosmul": "3CosMul: s(d, b)·s(d, c) / (s(d, a) + 0.001), with s = (cos + 1) / 2.",
}
_METHODS = (
    Choice("3cosadd", "3CosAdd", "the word nearest to b - a + c"),
    Choice("3cosmul", "3CosMul", "multiplies the cosines, so that no one word decides"),
)
Method = Annotated[AnalogyMethod, About(offers=_METHODS)]


def analogy(
    study: Study,
    space: SpaceName,
    words: Annotated[Sequence[str], About(live=True)],
    *,
    method: Method = "3cosadd",
) -> Result:
    """Complete an analogy: A is to B as C is to what?

    Args:
        words: A, B and C, such as: man king woman. Or a sum: king - man + woman
        method: Add the similarities, or multiply them.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        workbench analogy novels he his she
        workbench analogy novels father - he + she
    """
    stored = WordSpace.open(study, space)
    terms = _in_order_of_an_analogy(stored.sum_in(" ".join(words))) or _three(words)
    names = [stored.space.words[stored.find(term.word)] for term in terms]
    if [term.sign for term in terms] == [-1, 1, 1]:
        question = "{} is to {} as {} is to".format(*names)
        result = nearest_to_sum(stored, terms, method, keys=("cos_a", "cos_b", "cos_c"))
    else:
        question, result = written(terms), nearest_to_sum(stored, terms, method)
    other = "3cosmul" if method == "3cosadd" else "3cosadd"
    return replace(
        result,
        summary={"question": question, "method": method},
        headline=f"{question} … ({method})",
        actions=[
            Action(Key.METHOD, f"method {other}", study.current.changed(method=other), "replace"),
            *result.actions,
        ],
    )


def _three(words: Sequence[str]) -> list[Term]:
    words = words[0].split() if len(words) == 1 else words
    if len(words) != 3:
        raise WorkbenchError(
            f"An analogy takes three words, not {len(words)}.",
            "`man king woman`, or `king - man + woman`, asks: man is to king as woman is to what?",
        )
    return list(map(Term, (-1, 1, 1), words))


def _in_order_of_an_analogy(terms: list[Term]) -> list[Term]:
    """b - a + c becomes a, b, c. Any other sum stays as it is."""
    by_sign = sorted(terms, key=lambda term: term.sign)
    return by_sign if [term.sign for term in by_sign] == [-1, 1, 1] else terms


def sum_scores(
    stored: WordSpace, terms: Sequence[Term], method: AnalogyMethod = "3cosadd"
) -> tuple[Floats, list[int]]:
    """Every word's nearness to a sum, and the rows of the sum's own words."""
    asked = [stored.find(term.word) for term in terms]
    signs = np.array([term.sign for term in terms])
    if not np.bincount(asked, signs).any():
        raise WorkbenchError(f"{written(terms)} comes to nothing.", "Change one of its words.")
    return stored.space.sum_scores(np.array(asked), signs, method), asked


def nearest_to_sum(
    stored: WordSpace,
    terms: Sequence[Term],
    method: AnalogyMethod = "3cosadd",
    keys: Sequence[str] = (),
) -> Result:
    """`keys` name the columns of each answer's cosine with the terms."""
    space, names = stored.space, stored.space.words
    scores, asked = sum_scores(stored, terms, method)
    order = space.ranked(scores, asked)
    keys = keys or [f"cos_{names[row]}" for row in asked]
    parts = {
        ResultColumn(key, float, ".3f", caption=f"to {names[row]}"): space.cosines(row)
        for key, row in zip(keys, asked, strict=True)
    }

    def row(place: int) -> Row:
        answer = int(order[place])
        return Row(
            {"word": names[answer], "similarity": float(scores[answer])}
            | {str(key): float(cosines[answer]) for key, cosines in parts.items()},
            opens=call_named("similar", space=stored.name, word=names[answer]),
            word=names[answer],
        )

    return Result(
        {"word": written(terms)},
        ("word", "similarity", *parts),
        Rows.each(len(order), row, similarity=scores[order]),
        f"{ANALOGY_FORMULAS[method]} A longer sum goes likewise. The words asked about are left "
        "out, and the last columns are each answer's cosine with them.",
        stored.model.notices,
        headline=f"nearest to {written(terms)}",
        empty="The space has no other words.",
        formats={"similarity": ".3f"},
        actions=space_keys(stored.name),
    )
