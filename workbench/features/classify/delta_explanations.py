"""Why Delta gives a text to one candidate and not another, word by word."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.query.parser import exact_query
from workbench_analysis.stylometry.delta import NAMES, RELIABLE_LENGTH

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution, Evidence
    from workbench_storage.documents import StoredDocument

_NAME_CELLS, _CANDIDATES_IN_A_LINE = 9, 10
_RATES, _Z_SCORES = ("rate", "rate_a", "rate_b"), ("z", "z_a", "z_b")


def explained_by_delta(
    run: Run, reading: "Attribution", document: "StoredDocument | None", ways_on: Sequence[Action]
) -> Result:
    why, classes, here = reading.why, run.classes, run.study.current
    contest = why.contest
    assert contest is not None
    order = np.argsort(-np.abs(contest.pulls), kind="stable")
    ranked = np.argsort(contest.deltas, kind="stable").tolist()
    held_out = document.id if document and run.folds else None

    def row(feature: int, name: str, kind: str) -> Row:
        pull = float(contest.pulls[feature])
        values = {
            "feature": name,
            "kind": kind,
            "count": int(contest.counts[feature]),
            **dict(zip(_RATES, contest.rates[:, feature].tolist(), strict=True)),
            **dict(zip(_Z_SCORES, contest.z[:, feature].tolist(), strict=True)),
            "contribution": pull,
            "towards": why.sides[pull < 0] if pull else None,
        }
        where = {"characters": kind == "characters", "document": held_out}
        return Row(values, opens=call_named("usage", run=run.name, word=name, **where))

    described = zip(order.tolist(), reading.classifier.describe(order), strict=True)
    rivals = [code for code in ranked if code != why.towards]
    following = classes[rivals[(rivals.index(why.against) + 1) % len(rivals)]]
    actions = [*ways_on, *_own_lines(run, reading, document)]
    if len(rivals) > 1:
        onward = here.changed(label=following)
        actions.insert(0, Action(Key.NEXT, f"next rival: {following}", onward, "replace"))
    deltas = {classes[code]: float(contest.deltas[code]) for code in ranked}
    return Result(
        {
            "predicted": why.answer,
            "confidence": why.confidence,
            "against": why.sides[1],
            "deltas": deltas,
            "words": len(reading.words),
            "present": float(why.contributions.sum()),
            "absent": why.absent,
            "score": why.score,
        },
        _columns(run, why.sides),
        Rows.of(row(feature, *named) for feature, named in described),
        definition=(
            f"{NAMES[run.recipe.distance]}. A rate is a word's share of a text's words, and a "
            "candidate's is the mean over its training texts. z = (rate − mean) / standard "
            "deviation, over all the training texts. A word's pull is its part of the Delta to "
            f"{why.sides[1]} less its part of that to {why.sides[0]}, so the pulls add up to the "
            "score, which is the difference of the two."
        ),
        notices=[
            *too_short(np.array([len(reading.words)])),
            *run.cautions(document.id if document else None),
            *run.model.notices,
        ],
        headline=f"{why.sides[0]} against {why.sides[1]}: {why.score:+.3f}",
        lead=[f"Delta  {ranking(classes, contest.deltas)}", sum_of_pulls(reading)]
        if run.study.interactive
        else [f"a is {why.sides[0]}, and b is {why.sides[1]}."],
        bar="contribution",
        actions=actions,
    )


def ranking(classes: Sequence[str], deltas: Floats) -> str:
    """The nearest few candidates, as a line."""
    nearest = np.argsort(deltas, kind="stable")[:_CANDIDATES_IN_A_LINE]
    return " · ".join(f"{classes[code]} {deltas[code]:.3f}" for code in nearest.tolist())


def sum_of_pulls(reading: "Attribution") -> str:
    """The terms take up the rounding, so that the figures add up too."""
    why = reading.why
    assert why.contest is not None
    near, far = why.contest.deltas[[why.towards, why.against]].round(3)
    lacking = round(why.absent, 3)
    return (
        f"its words {far - near - lacking:+z.3f}, words it lacks {lacking:+z.3f} = "
        f"Delta {far:.3f} − {near:.3f}"
    )


def rates_of(reading: "Attribution", evidence: "Evidence", names: Sequence[str]) -> str:
    """A word's rate and z-score in the text and in the two candidates of these names."""
    contest = reading.why.contest
    assert contest is not None
    features = reading.classifier.describe(np.arange(len(contest.pulls)))
    if (evidence.name, evidence.kind) not in features:
        return "not among the most frequent words"
    at = features.index((evidence.name, evidence.kind))
    each = zip(("here", *names), contest.rates[:, at], contest.z[:, at], strict=True)
    return " · ".join(f"{name} {rate:.3%} z{z:+z.1f}" for name, rate, z in each)


def too_short(lengths: Ints) -> list[str]:
    """A notice, if any of these texts is too short for Delta to be trusted."""
    if not (short := int(np.count_nonzero(lengths < RELIABLE_LENGTH))):
        return []
    which = f"{short:,} of {len(lengths):,} texts"
    if len(lengths) == 1:
        which = f"this text of {quantity(int(lengths[0]), 'word')}"
    return [f"Too short for Delta, which wants {RELIABLE_LENGTH:,} words: {which}."]


def _columns(run: Run, sides: Sequence[str]) -> list[str]:
    names = dict(zip(run.classes, short_names(run.classes, _NAME_CELLS), strict=True))
    first, second = (names[side] for side in sides)
    figures = []
    for rate, z, caption in zip(_RATES, _Z_SCORES, ("here", first, second), strict=True):
        figures.append(ResultColumn(rate, float, ".3%", caption=caption))
        figures.append(ResultColumn(z, float, "+z.2f", caption="z"))
    return [
        ResultColumn("feature", str, caption="word"),
        ResultColumn("kind", str, is_for_export=True),
        ResultColumn("count", int, is_for_export=True),
        *figures,
        ResultColumn("contribution", float, "+z.4f", caption="pull"),
        ResultColumn("towards", str),
    ]


def _own_lines(run: Run, reading: "Attribution", document: "StoredDocument | None") -> list[Action]:
    """Only plain words of a stored text are sure to be found just as they were counted."""
    recipe, selection = run.recipe, run.model.selection
    if not (document and selection and document.corpus_id == selection.corpus.id):
        return []
    is_plain = recipe.form == "word" and not (recipe.characters or recipe.tokenizer)
    if not is_plain or recipe.ignore_accents or document.text != reading.text:
        return []
    lines = call_named(
        "kwic", corpus=run.corpus, where=f"document={document.id}", case=recipe.case == "keep"
    )

    def of(row: Row) -> Call:
        return lines.changed(query=exact_query(row["feature"].split(" "), selection.language))

    return [Action(Key.WORD, "find it here", of)]
