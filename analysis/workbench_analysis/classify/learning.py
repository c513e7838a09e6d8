"""Fitting each kind of model to a matrix. scikit-learn is imported only to solve for weights."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.batching import interruptibly
from workbench_analysis.classify.bayes import ClassCounts
from workbench_analysis.classify.encoding import presence
from workbench_analysis.classify.knn import Voters
from workbench_analysis.classify.linear import LinearModel
from workbench_analysis.classify.logistic import LogisticSolver
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.matrices.sparse import Matrix, with_values
from workbench_data.progress import Progress, silent

NBSVM_BETA = 0.25
# On a large problem (documents times classes to solve for), further passes of the general recipe's
# solver add time and no accuracy.
_LARGE_PROBLEM, _PASSES_IF_LARGE = 50_000, 40
_MOST_PASSES = 1000


def learn(
    recipe: Recipe, matrix: Matrix, labels: Ints, class_count: int, progress: Progress = silent
) -> LinearModel | Voters:
    """Every class must occur among the labels."""
    progress("Training", 0, None)
    match recipe.model:
        case "bernoulli-nb":
            return ClassCounts.of(matrix, labels, class_count).bernoulli(recipe.alpha)
        case "multinomial-nb":
            return ClassCounts.of(matrix, labels, class_count).multinomial(recipe.alpha)
        case "knn":
            return Voters(matrix, labels, class_count, recipe.k, recipe.metric)
        case "majority":
            weights = np.zeros((matrix.shape[1], class_count), np.float32)
            return LinearModel(weights, np.log(np.bincount(labels) / len(labels)))
        case "logistic":
            work = partial(_logistic, recipe, matrix, labels)
            return interruptibly(work, partial(progress, "Training", 0, None))
        case _:
            return _one_against_rest(recipe, matrix, labels, class_count, progress)


def predictions_over(
    values: Sequence[float],
    recipe: Recipe,
    matrix: Matrix,
    labels: Ints,
    class_count: int,
    held_out: Matrix,
    progress: Progress = silent,
) -> Iterator[Ints]:
    """The held-out predictions for each value of the model's parameter.

    Naive Bayes counts once and kNN searches once; the other models must be fitted again.
    """
    if recipe.learner.votes:
        voters = Voters(matrix, labels, class_count, int(max(values)), recipe.metric)
        found = voters.neighbours(held_out, progress).indices
        yield from (voters.shares(found[:, : int(k)]).argmax(axis=1) for k in values)
    elif recipe.learner.is_naive_bayes:
        counts, held_out = ClassCounts.of(matrix, labels, class_count).merge_alike(held_out)
        smooth = counts.bernoulli if recipe.learner.weighs_absence else counts.multinomial
        yield from (smooth(alpha).scores(held_out).argmax(axis=1) for alpha in values)
    else:
        for value in values:
            model = learn(recipe.with_parameter(value), matrix, labels, class_count, progress)
            yield model.probabilities(held_out).argmax(axis=1)


def _logistic(recipe: Recipe, matrix: Matrix, labels: Ints) -> LinearModel:
    from sklearn.linear_model import LogisticRegression

    # C is the weight of each document's loss. Saying so suits every version of scikit-learn,
    # whereas its option `C` is giving way to `alpha`.
    solver = LogisticRegression(max_iter=_MOST_PASSES)
    with _quietly():
        solver.fit(matrix.astype(np.float64), labels, np.full(len(labels), float(recipe.c)))
    return LinearModel(solver.coef_.T.astype(np.float32), solver.intercept_)


def _one_against_rest(
    recipe: Recipe, matrix: Matrix, labels: Ints, class_count: int, progress: Progress
) -> LinearModel:
    """A linear SVM, or a model over features scaled by their Naive Bayes log-count ratio r.

    `nbsvm` is Wang and Manning's: an SVM on x·r, its weights drawn towards their mean magnitude.
    `nb-logistic` is logistic regression on x·√|r|, so that r sets how freely a weight may grow.
    """
    classes = [1] if class_count == 2 else list(range(class_count))
    weights = np.empty((matrix.shape[1], len(classes)), np.float32)
    bias = np.empty(len(classes))
    words = slice(0, matrix.shape[1] - len(recipe.extra))
    if recipe.learner.counts_words:
        counts = ClassCounts.of(presence(matrix), labels, class_count)
        ratios = replace(counts, features=counts.features[words]).log_count_ratios(recipe.alpha)

    is_large = matrix.shape[0] * len(classes) > _LARGE_PROBLEM
    logistic = LogisticSolver(matrix, recipe.c, _PASSES_IF_LARGE if is_large else _MOST_PASSES)

    def fitted(wanted: int, report: Callable[[], None]) -> tuple[Floats, float]:
        if recipe.model == "svm":
            return _svm(recipe, matrix, labels == wanted, report)
        scale = np.ones(matrix.shape[1])
        if recipe.model == "nb-logistic":
            scale[words] = np.sqrt(np.abs(ratios[:, wanted]))
            solved, intercept = logistic.fit(labels == wanted, scale, report)
            return solved * scale, intercept
        scale[words] = ratios[:, wanted]
        scaled = with_values(matrix, matrix.data * scale[matrix.indices])
        solved, intercept = _svm(recipe, scaled, labels == wanted, report)
        mean = np.abs(solved[words]).mean()
        solved[words] = (1 - NBSVM_BETA) * mean + NBSVM_BETA * solved[words]
        return solved * scale, NBSVM_BETA * intercept

    for column, wanted in enumerate(classes):
        report = partial(progress, "Training", column, len(classes))
        report()
        weights[:, column], bias[column] = fitted(wanted, report)
    return LinearModel(weights, bias)


def _svm(
    recipe: Recipe, matrix: Matrix, positive: Bools, report: Callable[[], None]
) -> tuple[Floats, float]:
    def solve() -> tuple[Floats, float]:
        from sklearn.svm import LinearSVC

        # liblinear's own tolerance for its dual solver, which scikit-learn tightens a thousandfold.
        dual = matrix.shape[0] < matrix.shape[1] or recipe.unit_length
        solver = LinearSVC(C=recipe.c, dual=dual, tol=0.1 if dual else 1e-4)
        with _quietly():
            solver.set_params(random_state=recipe.seed, max_iter=_MOST_PASSES).fit(matrix, positive)
        return solver.coef_[0], float(solver.intercept_[0])

    return interruptibly(solve, report)


@contextmanager
def _quietly() -> Iterator[None]:
    """A solver stopped at its iteration limit still gives a model, which is tested like any."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield
