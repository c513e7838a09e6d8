"""Trading one class's precision against its recall, by the probability at which it is said."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from workbench.commands.about import MORE, About, described
from workbench.commands.call import Call
from workbench.commands.effects import MODEL, Changes, effects
from workbench.corpus.study import Study
from workbench.features.classify.explanations import ClassName
from workbench.features.classify.options import RunName, Share
from workbench.features.classify.rankings import Ranking, ranking_to_choose_on, tally_as_it_stands
from workbench.features.classify.threshold_report import Show, Tradeoff
from workbench.models.run import Run
from workbench.models.thresholds import store_thresholds
from workbench.models.trial import FINAL
from workbench.results.result import Result
from workbench.results.tables import percent
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.precision_recall import Curve, Tally
from workbench_data.errors import WorkbenchError, listed

_PLAINLY_RARER = 0.8
_DECIMALS = 4


@described(
    {
        "precision": About(label="Least precision", unset="any"),
        "recall": About(label="Least recall", unset="any"),
        "at": About(label="Or this threshold", unset="the stored one, or the best for F1"),
        "best_f1": About(label="Or the best F1", fold=MORE),
    }
)
@dataclass(frozen=True)
class Aim:
    """With none of these: the run's own threshold if it has one, and else the best F1.

    Attributes:
        precision: Find the most at this precision or better, such as 0.9.
        recall: Be the most precise at this recall or better.
        at: Use this threshold.
        best_f1: Reach the best F1.
    """

    precision: Share | None = None
    recall: Share | None = None
    at: Share | None = None
    best_f1: bool = False

    @property
    def flags(self) -> list[str]:
        given = {name: value for name, value in vars(self).items() if value is not False}
        return [f"--{name.replace('_', '-')}" for name, value in given.items() if value is not None]

    def threshold_on(self, curve: Curve) -> float | None:
        """None if the precision cannot be reached."""
        if self.at is not None:
            return self.at
        if self.precision is not None:
            point = curve.with_precision(self.precision)
        else:
            point = curve.best_f1() if self.recall is None else curve.with_recall(self.recall)
        return None if point is None else float(curve.thresholds[point])


@effects(Changes(MODEL, "run", when="save"), Changes(MODEL, "run", when="clear"))
def threshold(
    study: Study,
    run: RunName,
    *,
    label: Annotated[ClassName, About(unset="the one with a threshold, if any")] = None,
    aim: Aim,
    save: Annotated[bool, About(label="Store it with the run")] = False,
    clear: Annotated[bool, About(label="Remove the stored one", fold=MORE)] = False,
    show: Annotated[Show, About(label="List", fold=MORE)] = "curve",
) -> Result:
    """Choose the probability at which a class is said, for more precision or more recall.

    The choice is made on the dev documents, and then tried on the test ones. Once it is stored,
    the run's scores, mistakes and predictions follow it.

    Args:
        label: The class.
        save: Store the threshold with the run.
        clear: Remove the class's stored threshold.
        show: Some points of the precision-recall curve, all of them, or the documents of one count.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench threshold nb --label neg --precision 0.9
        workbench threshold nb --label neg --recall 0.8 --save
        workbench threshold nb --clear
    """
    named = Run.open(study, run)
    opened = named.whole
    opened.require_training()
    _refuse_together([*aim.flags, "--clear"] if clear else aim.flags)
    if save and clear:
        _refuse_together(["--save", "--clear"])
    label = label or named.label or _likeliest_meant(opened, is_changing=save or clear)
    if clear:
        return _cleared(opened, label)
    ranking, news = ranking_to_choose_on(opened, label), list[str]()
    own = None if aim.flags else _in_force(opened, label)
    if (at := aim.threshold_on(ranking.curve) if own is None else own) is None:
        raise _out_of_reach(ranking, aim)
    before = tally_as_it_stands(opened, label)
    if save:
        opened, news = _saved(opened, label, at)
    viewing = Call(threshold, run=opened.name, label=label)
    result = Tradeoff(opened, ranking, at, before, viewing).result(show)
    if (opened.folds or opened.details.is_drawn) and own is None and aim.at is None:
        news.append(_chosen_without_each_fold(ranking, aim))
    result.notices = [*news, *result.notices]
    if save:
        result.call = viewing
    return result


def _refuse_together(flags: list[str]) -> None:
    if len(flags) > 1:
        raise WorkbenchError(f"{' and '.join(flags)} do not go together.", "Give one of them.")


def _likeliest_meant(run: Run, *, is_changing: bool) -> str:
    """The class with a threshold, or the rarest class, or the commonest of several labels.

    Of two classes that are about even it is the second, as pos is beside neg.
    """
    stored, classes = list(run.details.thresholds), run.classes
    is_plain = len(stored) == 1 or (len(classes) == 2 and not run.details.several)
    if is_changing and not is_plain:
        raise WorkbenchError(
            "A threshold belongs to one class.", f"Give --label: {listed(classes, 12)}."
        )
    if stored:
        return stored[0]
    sizes = class_sizes(run.labels[run.trained_on(FINAL)], len(classes))
    if len(classes) == 2:
        return classes[int(sizes[0] >= _PLAINLY_RARER * sizes[1])]
    return classes[int(sizes.argmax() if run.details.several else sizes.argmin())]


def _in_force(run: Run, label: str) -> float | None:
    """One that training chose, for one of several labels, is cut to a few decimals."""
    at = run.thresholds.get(label)
    return at if at is None or label in run.details.thresholds else round(at, _DECIMALS)


def _out_of_reach(ranking: Ranking, aim: Aim) -> WorkbenchError:
    best = ranking.curve.tally(ranking.curve.with_recall(1e-9))
    return WorkbenchError(
        f"No threshold gives {ranking.label!r} a precision of {100 * (aim.precision or 0):g}% on "
        f"the {ranking.source} documents. The best is {percent(best.precision)}, at a recall of "
        f"{percent(best.recall)}.",
        "Lower --precision, or improve the model: `errors` and `learning-curve` show how.",
    )


def _saved(run: Run, label: str, at: float) -> tuple[Run, list[str]]:
    """With one class to a document, a second threshold would spoil what the first promised."""
    before = run.details.thresholds
    kept = {name: t for name, t in before.items() if run.details.several and name != label}
    gone = (f"{t:.15g} for {name!r}" for name, t in before.items() if name not in kept)
    replaced = "".join(f", in place of {each}" for each in gone)
    after = store_thresholds(run, kept | {label: at})
    news = f"Stored: {label!r} is said from {at:.15g} up{replaced}."
    return after, [f"{news} {_accuracy_change(run, after)}"]


def _cleared(run: Run, label: str) -> Result:
    run.class_code(label)
    others, news = dict(run.details.thresholds), f"No threshold was stored for {label!r}."
    if (at := others.pop(label, None)) is not None:
        change = _accuracy_change(run, store_thresholds(run, others))
        news = f"Removed: the threshold {at:.15g} for {label!r}. {change}"
    return Result(
        {"run": run.name, "label": label, "removed": at},
        notices=[news],
        formats={"removed": ".15g"},
    )


def _accuracy_change(before: Run, after: Run) -> str:
    old, new = (percent(run.summary["accuracy"]) for run in (before, after))
    return f"Accuracy on test was {old}, and is {new}."


def _chosen_without_each_fold(ranking: Ranking, aim: Aim) -> str:
    """Where no other documents are left to test the choice on."""
    run, chances = ranking.run, ranking.probabilities
    folds = run.roles[ranking.places] if run.folds else ranking.places.argsort().argsort() % 10
    is_said = np.zeros(len(folds), bool)
    for fold in np.unique(folds):
        is_other = folds != fold
        if (truth := ranking.is_of_class[is_other]).any():
            at = aim.threshold_on(Curve.of(chances[is_other], truth))
            is_said[~is_other] = chances[~is_other] >= (np.inf if at is None else at)
    fair = Tally.of(ranking.is_of_class, is_said)
    return (
        "It was chosen on the documents that test it. Chosen afresh without each fold, it gives "
        f"that fold a precision of {percent(fair.precision)} and a recall of "
        f"{percent(fair.recall)}."
    )
