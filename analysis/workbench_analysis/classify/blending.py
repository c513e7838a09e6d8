"""A model of a text's n-grams beside a model of its vector, their scores added.

Each is fitted alone, since the n-grams fit their training documents so closely that together the
vector would get no say. How much say each gets is judged on documents that neither has seen. So a
few labels rest on the vector, and a task to which the encoder is blind rests on the n-grams.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.balancing import best_offsets
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.learning import Lesson, learn, moves_biases
from workbench_analysis.classify.linear import LinearModel, by_class, sigmoid, softmax
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.splits import held_out_folds
from workbench_analysis.classify.targets import Targets, are_sets, memberships
from workbench_analysis.matrices.sparse import Matrix, dense
from workbench_data.progress import Progress, silent

USUAL_SAYS = np.array([0.25, 1.0])
"""Of the n-grams and the vector. Few held-out documents leave them near these."""
_FOLDS = 5
_TELLING = 16
"""So many dimensions tell any two texts apart."""
_HELD_OUT, _HELD_OUT_OF_A_CLASS = 1_500, 20


def learn_blends(
    recipes: Sequence[Recipe], lesson: Lesson, progress: Progress = silent
) -> list[LinearModel]:
    """A model for each of some recipes that differ only in C. They share the n-grams' fits."""
    first, labels, everything = recipes[0], lesson.labels, np.arange(len(lesson.labels))
    words = lesson.matrix[:, : -lesson.dimensions]
    vectors = dense(lesson.matrix[:, -lesson.dimensions :]).astype(np.float64)
    folds = [] if first.usual_says else _folds(labels, vectors, first.seed)
    held_out = labels[np.concatenate([everything[:0], *folds])]

    def fitted(recipe: Recipe, matrix: Matrix) -> tuple[LinearModel, Floats]:
        """On all the rows; and the scores of the held-out ones, each by a fit to the rest."""

        def on(rows: Ints) -> LinearModel:
            return learn_part(recipe, Lesson(matrix[rows], labels[rows], lesson.classes), progress)

        scores = [on(np.delete(everything, rows)).scores(matrix[rows]) for rows in folds]
        return on(everything), np.concatenate([np.zeros((0, len(lesson.classes))), *scores])

    of_words, by_words = fitted(first.of_its_words(len(labels), several=are_sets(labels)), words)
    blends = []
    for recipe in recipes:
        of_vector, by_vector = fitted(recipe.of_its_vector(), vectors)
        opinions = np.stack([by_words, by_vector], axis=-1)
        blends.append(blended(recipe, lesson, (of_words, of_vector), opinions, held_out))
    return blends


def learn_part(recipe: Recipe, lesson: Lesson, progress: Progress) -> LinearModel:
    """One that has no column says nothing."""
    if not lesson.matrix.shape[1]:
        return LinearModel(np.zeros((0, len(lesson.classes))), np.zeros(len(lesson.classes)))
    model = learn(recipe, lesson, progress)
    assert isinstance(model, LinearModel)
    return LinearModel(by_class(model.weights), by_class(model.bias))


def blended(
    recipe: Recipe, lesson: Lesson, models: Sequence[LinearModel], opinions: Floats, labels: Targets
) -> LinearModel:
    """One model over the columns of all. `opinions` is held-out documents by classes by models."""
    says = best_says(opinions, labels)
    weights = np.vstack([say * model.weights for say, model in zip(says, models, strict=True)])
    model = LinearModel(weights.astype(np.float32), says @ np.array([m.bias for m in models]))
    is_each_held_out = class_sizes(labels, len(lesson.classes)).all()
    if not (moves_biases(recipe, lesson) and is_each_held_out):
        return model
    class_weights = lesson.class_weights(recipe) if recipe.class_weights else None
    return model.shifted(best_offsets(opinions @ says, labels, class_weights))


def best_says(opinions: Floats, labels: Targets) -> Floats:
    """The likeliest factors for the models' scores, with a normal prior about the usual ones."""
    from scipy.optimize import minimize

    true, chances_from = (
        memberships(labels, opinions.shape[1]),
        sigmoid if are_sets(labels) else softmax,
    )

    def loss(says: Floats) -> tuple[float, Floats]:
        chances, away = chances_from(opinions @ says).clip(1e-12, 1 - 1e-12), says / USUAL_SAYS - 1
        absent = np.log1p(-chances[~true]).sum() if are_sets(labels) else 0
        value = away @ away / 2 - np.log(chances[true]).sum() - absent
        return float(value), away / USUAL_SAYS + np.tensordot(chances - true, opinions)

    return np.asarray(minimize(loss, USUAL_SAYS, jac=True, bounds=[(0, None)] * 2).x)


def _folds(labels: Targets, vectors: Floats, seed: int) -> list[Ints]:
    """As many as hold out enough. Copies of a text, which have one vector, stay together."""
    _, firsts, which = np.unique(vectors[:, :_TELLING], True, True, axis=0)
    if len(firsts) < _FOLDS:
        return []
    sizes = np.array([np.inf]) if are_sets(labels) else np.bincount(labels)
    share = max(_HELD_OUT / len(labels), _HELD_OUT_OF_A_CLASS / sizes[sizes > 0].min())
    return held_out_folds(labels, firsts[which], _FOLDS, seed, ceil(_FOLDS * share))
