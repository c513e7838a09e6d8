"""A model of a text's n-grams beside a model of its vector, their scores added.

Each is fitted alone, since the n-grams fit their training documents so closely that together the
vector would get no say. How much say each gets is judged on documents that neither has seen. So a
few labels rest on the vector, and a task to which the encoder is blind rests on the n-grams.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.balancing import best_offsets
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.learning import Lesson, learn, moves_biases
from workbench_analysis.classify.linear import LinearModel, by_class, sigmoid, softmax
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Targets, are_sets, memberships
from workbench_analysis.matrices.sparse import dense
from workbench_data.progress import Progress, silent

USUAL_SAYS = np.array([0.25, 1.0])
"""Of the n-grams and the vector. Few held-out documents leave them near these."""
_FOLDS = 5
_HELD_OUT, _HELD_OUT_OF_A_CLASS = 1_500, 20


def learn_blend(recipe: Recipe, lesson: Lesson, progress: Progress = silent) -> LinearModel:
    words, vectors = lesson.matrix[:, : -lesson.dimensions], lesson.matrix[:, -lesson.dimensions :]
    parts = [
        (recipe.of_its_words(len(lesson.labels), several=are_sets(lesson.labels)), words),
        (recipe.of_its_vector(), dense(vectors).astype(np.float64)),
    ]

    def fitted(rows: Ints) -> list[LinearModel]:
        return [
            learn_part(own, Lesson(matrix[rows], lesson.labels[rows], lesson.classes), progress)
            for own, matrix in parts
        ]

    everything, held_out, opinions = np.arange(len(lesson.labels)), [], []
    for rows in () if recipe.usual_says else _folds(lesson, recipe.seed):
        models = zip(fitted(np.delete(everything, rows)), parts, strict=True)
        opinions.append(np.stack([model.scores(part[1][rows]) for model, part in models], axis=-1))
        held_out.append(rows)
    labels = lesson.labels[np.concatenate([everything[:0], *held_out])]
    scores = np.concatenate([np.zeros((0, len(lesson.classes), len(parts))), *opinions])
    return blended(recipe, lesson, fitted(everything), scores, labels)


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


def _folds(lesson: Lesson, seed: int) -> Iterator[Ints]:
    """As many as hold out enough. The only document of a class is never held out."""
    labels = lesson.labels
    strata = labels.argmax(axis=1) if are_sets(labels) else labels
    order = np.random.default_rng(seed).permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    sizes = np.bincount(strata)
    order = order[sizes[strata[order]] > 1]
    of_smallest = 0 if are_sets(labels) else _HELD_OUT_OF_A_CLASS / sizes[sizes > 0].min()
    count = int(np.ceil(_FOLDS * min(max(_HELD_OUT / len(strata), of_smallest), 1)))
    return (np.sort(order[fold::_FOLDS]) for fold in range(min(count, len(order))))
