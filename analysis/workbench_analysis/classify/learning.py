"""Fitting each kind of model to a matrix. scikit-learn is imported only to solve for weights."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.balancing import are_uneven, best_offsets, inverse_frequencies
from workbench_analysis.classify.bayes import ClassCounts
from workbench_analysis.classify.candidates import Candidates
from workbench_analysis.classify.classifier import Learnt
from workbench_analysis.classify.encoding import presence, sum_by_class
from workbench_analysis.classify.knn import Voters
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.linear import LinearModel, by_class
from workbench_analysis.classify.logistic import Fit, LogisticSolver
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Targets, are_sets, memberships
from workbench_analysis.matrices.sparse import Matrix, with_values
from workbench_analysis.threads import in_stoppable_threads, interruptibly, thread_count
from workbench_data.progress import Progress, silent

NBSVM_BETA = 0.25
# On a large problem (documents times classes to solve for), further passes of the general recipe's
# solver add time and no accuracy.
_LARGE_PROBLEM, _PASSES_IF_LARGE = 50_000, 40
_MOST_PASSES = 1000
_TWO = ("without", "with")


@dataclass
class Syllabus:
    """What there is to learn. Every class must occur, but a label of a set need not."""

    labels: Targets
    classes: Sequence[str]

    @property
    def solved_for(self) -> list[int]:
        """Two classes need only the second's lead over the first."""
        is_binary = len(self.classes) == 2 and not are_sets(self.labels)
        return [1] if is_binary else list(range(len(self.classes)))

    def class_weights(self, recipe: Recipe) -> Floats | None:
        """How much a document of each class matters; None if they are all alike."""
        if are_sets(self.labels):
            return None
        if recipe.class_weights:
            return np.array([recipe.class_weights.get(name, 1.0) for name in self.classes])
        return inverse_frequencies(self.labels, len(self.classes)) if recipe.balanced else None

    def importance(self, recipe: Recipe) -> Floats:
        """How much each document matters."""
        weights = self.class_weights(recipe)
        return np.ones(len(self.labels)) if weights is None else weights[self.labels]


class Lesson(Syllabus):
    """With the matrix to learn it from."""

    def __init__(
        self, matrix: Matrix, labels: Targets, classes: Sequence[str], dimensions: int = 0
    ) -> None:
        """`dimensions` are how many of the last columns are an encoder's."""
        super().__init__(labels, classes)
        self.matrix, self.dimensions = matrix, dimensions


def learn(recipe: Recipe, lesson: Lesson, progress: Progress = silent) -> Learnt:
    progress("Training", 0, None)
    if recipe.learner.is_delta:
        return Candidates.learn(lesson.matrix, lesson.labels, len(lesson.classes), recipe.distance)
    if recipe.learner.votes:
        return _voters(recipe, lesson)
    if recipe.model in ("nb-logistic", "svm", "nbsvm"):
        return _one_against_rest(recipe, lesson, progress)
    if recipe.model != "logistic":
        sums = sum_by_class(lesson.matrix, lesson.labels, len(lesson.classes))
        everyone = np.zeros(len(lesson.labels), int)
        totals = sum_by_class(lesson.matrix, everyone, 1)[:, 0] if are_sets(lesson.labels) else None
        return from_sums(recipe, lesson, sums, totals)
    if are_sets(lesson.labels):
        return _one_for_each_label(recipe, lesson, progress)
    return _logistic(recipe, lesson, partial(progress, "Training", 0, None))


def from_sums(
    recipe: Recipe, syllabus: Syllabus, sums: Floats, totals: Floats | None = None
) -> LinearModel:
    """Naive Bayes or the majority, which need only each feature's sum in each class.

    For sets of labels, a label is learnt against the rest of the `totals` of all the documents.
    """
    labels = syllabus.labels
    if are_sets(labels):
        assert totals is not None
        plain, (model, columns) = replace(recipe, balanced=False), unfitted(syllabus, len(sums))
        for column in columns:
            two, own = Syllabus(labels[:, column].astype(int), _TWO), sums[:, column]
            theta = from_sums(plain, two, np.column_stack([totals - own, own])).theta[:, 0]
            model.weights[:, column], model.bias[column] = theta[1:], theta[0]
        return model
    if recipe.learner.is_naive_bayes:
        counts = ClassCounts(sums, class_sizes(labels, len(syllabus.classes)))
        return _bayes(recipe, syllabus, counts)
    sizes = np.bincount(labels, syllabus.importance(recipe))
    return LinearModel(np.zeros(sums.shape, np.float32), np.log(sizes / sizes.sum()))


def ratios_of(
    recipe: Recipe, syllabus: Syllabus, holders: ClassCounts, totals: Floats | Ints
) -> Floats:
    """Naive Bayes's log ratios, features by classes, from how many documents hold each."""
    is_general_for_sets = recipe.model == "nb-logistic" and are_sets(syllabus.labels)
    ratios = holders.log_rate_ratios if is_general_for_sets else holders.log_count_ratios
    return ratios(totals, recipe.alpha)


def scores_over(
    values: Sequence[float],
    recipe: Recipe,
    lesson: Lesson,
    held_out: Matrix,
    progress: Progress = silent,
) -> Iterator[Floats]:
    """The held-out scores for each value of the model's parameter.

    Naive Bayes counts once and kNN searches once; the other models must be fitted again.
    """
    if recipe.learner.votes:
        voters = _voters(recipe.with_parameter(max(values)), lesson)
        found = voters.neighbours(held_out, progress).indices
        yield from (voters.shares(found[:, : int(k)]) for k in values)
    elif recipe.learner.is_naive_bayes and not are_sets(lesson.labels):
        counts = ClassCounts.of(lesson.matrix, lesson.labels, len(lesson.classes))
        counts, held_out = counts.merge_alike(held_out)
        for alpha in values:
            yield _bayes(recipe.with_parameter(alpha), lesson, counts).scores(held_out)
    else:
        for value in values:
            yield learn(recipe.with_parameter(value), lesson, progress).scores(held_out)


def _voters(recipe: Recipe, lesson: Lesson) -> Voters:
    sizes = len(lesson.classes), recipe.k
    return Voters(lesson.matrix, lesson.labels, *sizes, recipe.metric, lesson.class_weights(recipe))


def _bayes(recipe: Recipe, lesson: Syllabus, counts: ClassCounts) -> LinearModel:
    """A class's weight multiplies its prior."""
    smooth = counts.bernoulli if recipe.learner.weighs_absence else counts.multinomial
    model, weights = smooth(recipe.alpha), lesson.class_weights(recipe)
    return model if weights is None else model.shifted(np.log(weights))


def _logistic(recipe: Recipe, lesson: Lesson, report: Callable[[], None]) -> LinearModel:
    return interruptibly(partial(_solved_logistic, recipe, lesson), report)


def _solved_logistic(recipe: Recipe, lesson: Lesson) -> LinearModel:
    from sklearn.linear_model import LogisticRegression

    # C is the weight of each document's loss. Saying so suits every version of scikit-learn,
    # whereas its option `C` is giving way to `alpha`.
    solver, costs = LogisticRegression(max_iter=_MOST_PASSES), recipe.c * lesson.importance(recipe)
    with _quietly():
        solver.fit(lesson.matrix.astype(np.float64), lesson.labels, costs)
    return LinearModel(solver.coef_.T.astype(np.float32), solver.intercept_)


def _one_for_each_label(recipe: Recipe, lesson: Lesson, progress: Progress) -> LinearModel:
    """Each label's lead over its absence, by a model of those two classes."""
    plain = replace(recipe, balanced=False)

    def fitted(wanted: int, report: Callable[[], None]) -> Fit:
        two = Lesson(lesson.matrix, lesson.labels[:, wanted].astype(int), _TWO)
        theta = _logistic(plain, two, report).theta[:, 0]
        return theta[1:], theta[0]

    return _column_by_column(lesson, fitted, progress)


def _one_against_rest(recipe: Recipe, lesson: Lesson, progress: Progress) -> LinearModel:
    """A linear SVM, or a model over features scaled by their Naive Bayes log-count ratio r.

    `nbsvm` is Wang and Manning's: an SVM on x·r, its weights drawn towards their mean magnitude.
    `nb-logistic` is logistic regression on x·√|r|, so that r sets how freely a weight may grow.
    """
    matrix, members = lesson.matrix, memberships(lesson.labels, len(lesson.classes))
    words = slice(0, matrix.shape[1] - len(recipe.extra))
    if recipe.learner.counts_words:
        counts = ClassCounts.of(presence(matrix), members, len(lesson.classes))
        totals = np.bincount(matrix.indices, minlength=matrix.shape[1])[words]
        counts = replace(counts, features=counts.features[words])
        ratios = ratios_of(recipe, lesson, counts, totals)

    def scale_for(wanted: int) -> Floats:
        scale, ratio = np.ones(matrix.shape[1]), ratios[:, wanted]
        scale[words] = np.sqrt(np.abs(ratio)) if recipe.model == "nb-logistic" else ratio
        return scale

    if recipe.model == "nb-logistic":
        return _scaled_logistic(recipe, lesson, members, scale_for, progress)

    def fitted(wanted: int, report: Callable[[], None]) -> Fit:
        positive, importance = members[:, wanted], lesson.importance(recipe)
        if recipe.model == "svm":
            return _svm(recipe, matrix, positive, importance, report)
        scale = scale_for(wanted)
        scaled = with_values(matrix, matrix.data * scale[matrix.indices])
        solved, intercept = _svm(recipe, scaled, positive, importance, report)
        mean = np.abs(solved[words]).mean()
        solved[words] = (1 - NBSVM_BETA) * mean + NBSVM_BETA * solved[words]
        return solved * scale, NBSVM_BETA * intercept

    return _column_by_column(lesson, fitted, progress)


def _scaled_logistic(
    recipe: Recipe,
    lesson: Lesson,
    members: Bools,
    scale_for: Callable[[int], Floats],
    progress: Progress,
) -> LinearModel:
    """Classes are fitted in groups, and the groups of a large problem in threads."""
    classes = lesson.solved_for
    is_large = len(members) * len(classes) > _LARGE_PROBLEM
    solver = LogisticSolver(lesson.matrix, recipe.c, _PASSES_IF_LARGE if is_large else _MOST_PASSES)
    (model, columns), is_moved = (
        unfitted(lesson, lesson.matrix.shape[1]),
        moves_biases(recipe, lesson),
    )
    unseen: dict[int, Floats] = {}

    def fit(group: slice, report: Callable[[], None]) -> None:
        positives = [members[:, classes[column]] for column in columns[group]]
        scales = [scale_for(classes[column]) for column in columns[group]]
        fits = solver.fit_together(positives, scales, report)
        for column, positive, scale, (solved, bias) in zip(
            columns[group], positives, scales, fits, strict=True
        ):
            model.weights[:, column], model.bias[column] = solved * scale, bias
            if is_moved:
                report()
                unseen[column] = solver.scores_if_unseen(positive, scale, solved, bias)

    def report(done: int) -> None:
        progress("Training", done, len(classes))

    threads = thread_count() if is_large and solver.most_together > 1 else 1
    size = min(solver.most_together, len(columns) // threads + 1)
    groups = [slice(start, start + size) for start in range(0, len(columns), size)]
    if threads > 1 and len(groups) > 1:
        in_stoppable_threads(fit, groups, lambda done: report(groups[done].start))
    else:
        for group in groups:
            report(group.start)
            fit(group, partial(report, group.start))
    if not is_moved:
        return model
    scores = by_class(np.column_stack([unseen[column] for column in columns]))
    weights = lesson.class_weights(recipe) if recipe.class_weights else None
    return model.shifted(best_offsets(scores, lesson.labels, weights))


def moves_biases(recipe: Recipe, lesson: Syllabus) -> bool:
    """The general recipe fits its training documents so closely that weighing them does little."""
    if not (recipe.model == "nb-logistic" or recipe.encoder) or are_sets(lesson.labels):
        return False
    return bool(recipe.class_weights) or (recipe.balanced and are_uneven(lesson.labels))


def _column_by_column(
    lesson: Lesson,
    fitted: Callable[[int, Callable[[], None]], Fit],
    progress: Progress,
) -> LinearModel:
    classes, (model, columns) = lesson.solved_for, unfitted(lesson, lesson.matrix.shape[1])
    for column in columns:
        report = partial(progress, "Training", column, len(classes))
        report()
        model.weights[:, column], model.bias[column] = fitted(classes[column], report)
    return model


def unfitted(lesson: Syllabus, features: int) -> tuple[LinearModel, list[int]]:
    """A model of each class's odds alone, by Laplace's rule, and the columns to fit in it.

    A label of none or of all has nothing else.
    """
    documents = len(lesson.labels)
    sizes = class_sizes(lesson.labels, len(lesson.classes))[lesson.solved_for]
    weights = np.zeros((features, len(sizes)), np.float32)
    bias = np.log((sizes + 1) / (documents - sizes + 1))
    return LinearModel(weights, bias), np.flatnonzero((sizes > 0) & (sizes < documents)).tolist()


def _svm(
    recipe: Recipe, matrix: Matrix, positive: Bools, importance: Floats, report: Callable[[], None]
) -> Fit:
    def solve() -> Fit:
        from sklearn.svm import LinearSVC

        # liblinear's own tolerance for its dual solver, which scikit-learn tightens a thousandfold.
        dual = matrix.shape[0] < matrix.shape[1] or recipe.unit_length
        solver = LinearSVC(C=recipe.c, dual=dual, tol=0.1 if dual else 1e-4)
        with _quietly():
            solver.set_params(random_state=recipe.seed, max_iter=_MOST_PASSES)
            solver.fit(matrix, positive, importance)
        return solver.coef_[0], float(solver.intercept_[0])

    return interruptibly(solve, report)


@contextmanager
def _quietly() -> Iterator[None]:
    """A solver stopped at its iteration limit still gives a model, which is tested like any."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield
