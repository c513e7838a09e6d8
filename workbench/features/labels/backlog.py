"""A field's labels so far, the texts that wait for one, and the order in which to ask for them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from hashlib import blake2b
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.draws import Draw
from workbench.corpus.fields import Column, label_text
from workbench.corpus.origins import given_by
from workbench.corpus.selection import Selection
from workbench.features.classify.examples import MOST_TOKENS_TO_SPELL, targets_of
from workbench.models.run_words import words_of
from workbench_analysis.arrays import Bools, Floats, Ints, places_in
from workbench_analysis.classify.active_learning import (
    honest_power,
    most_useful,
    sharpened,
    sureness,
)
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.metrics import wilson_interval
from workbench_analysis.classify.pool import Pool
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import are_sets
from workbench_analysis.threads import attended
from workbench_data.labels import each_label, joined_labels
from workbench_data.origins import Giver
from workbench_data.progress import Progress

MOST_TOKENS = 30_000_000
"""Past this the model chooses among a random part of the texts, and the others come last."""
MOST_EXAMPLES, MOST_CLASSES = 3_000, 100
"""The model is made again after every label, so it learns from no more than these."""
_LISTING = "Listing the documents"
_GIVERS = (Giver.RULE, Giver.FILE, Giver.PERSON)
"""The least trusted first. A model's value is no label."""
_NOBODY, _RULE, _FILE, _PERSON = range(4)
_GROWTH = 1.15
_LONGEST_TO_SPELL = 100
"""In texts of more tokens than this, on average, character n-grams add little but time."""
_CURVE_POINTS, _FEWEST_ON_A_CURVE = 8, 5


class Score(NamedTuple):
    """How a model of so many labels did on the documents that were drawn for testing."""

    learnt: int
    correct: int
    tested: int

    @property
    def accuracy(self) -> float:
        return self.correct / self.tested

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.correct, self.tested)


@dataclass(frozen=True)
class Plan:
    """Rows are texts, as in `Draw`."""

    to_learn: Ints
    """The most useful first."""
    to_test: Ints
    is_drawn: Bools
    examples: Ints
    tests: Ints
    classifier: Classifier | None
    """None until there are two classes, with labels or with names that mean something."""
    calibrated_at: int
    """How many examples there were when it was calibrated."""
    power: float = 1.0
    """To which its probabilities are raised, so that they hold for the drawn documents."""


@dataclass(frozen=True)
class Backlog:
    """Arrays have a cell for each row of the whole corpus, and a text is known by its first.

    A model learns from the labels of the whole corpus, whichever part is being labelled.
    """

    draw: Draw
    documents: Ints
    """The copy of each text to ask about; 0 if none is among those being labelled."""
    labels: NDArray[Any]
    givers: Ints
    pooled: Ints
    """The texts that have features, rising."""
    pool: Pool

    @classmethod
    def of(cls, selection: Selection, draw: Draw, progress: Progress) -> Self:
        progress(_LISTING, 0, None)
        whole, size = draw.whole, len(draw.texts)
        documents, ids = np.zeros(size, np.int64), selection.document_ids
        texts, firsts = np.unique(
            draw.texts[np.searchsorted(whole.document_ids, ids)], return_index=True
        )
        documents[texts] = ids[firsts]
        labels, givers = np.full(size, None), np.zeros(size, np.int8)
        if draw.field in whole.field_names:
            column = whole.field(draw.field).map(label_text)
            cells = np.array(column.values, object)[column.codes]
            for rank, giver in enumerate(_GIVERS, _RULE):
                rows = given_by(whole, draw.field, giver) & cells.astype(bool)
                labels[draw.texts[rows]], givers[draw.texts[rows]] = cells[rows], rank
        progress(_LISTING, 0, None)
        pooled = _to_pool(draw, documents > 0, givers)
        return cls(draw, documents, labels, givers, pooled, _pool(whole, pooled, progress))

    def texts_of(self, documents: Collection[int]) -> Ints:
        """-1 for a document that the corpus did not have when this was read."""
        rows = places_in(self.draw.whole.document_ids, np.fromiter(documents, np.int64))
        return np.where(rows >= 0, self.draw.texts[rows], -1)

    def with_labels(self, given: Mapping[int, str | None]) -> Self:
        """With what a person has given some documents since, or with None taken back."""
        labels, givers = self.labels.copy(), self.givers.copy()
        for text, label in zip(self.texts_of(given).tolist(), given.values(), strict=True):
            if text >= 0:
                labels[text], givers[text] = label, _PERSON if label else _NOBODY
        return replace(self, labels=labels, givers=givers)

    @property
    def is_waiting(self) -> Bools:
        return np.asarray((self.documents > 0) & (self.givers == _NOBODY))

    @property
    def labelled(self) -> int:
        return int(np.count_nonzero(self.givers))

    @property
    def usual_length(self) -> int:
        """The tokens within which nine texts in ten end."""
        return int(np.quantile(np.diff(self.draw.whole.document_bounds)[self.pooled], 0.9))

    def waiting_besides(self, documents: Collection[int]) -> Bools:
        is_waiting, texts = self.is_waiting, self.texts_of(documents)
        is_waiting[texts[texts >= 0]] = False
        return is_waiting

    @cached_property
    def class_sizes(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for label, count in Counter(self.labels[self.givers > _NOBODY].tolist()).items():
            sizes.update(dict.fromkeys(each_label(label), count))
        return sizes

    def plan(
        self, passed: Collection[int], progress: Progress, earlier: Plan | None = None
    ) -> Plan:
        """`passed` are documents not to ask about: those skipped, and the one being read."""
        draw, is_waiting, is_answered = self.draw, self.waiting_besides(passed), self.givers > _RULE
        is_drawn = draw.drawn(is_waiting, is_answered)
        is_pooled = np.zeros_like(is_waiting)
        is_pooled[self.pooled] = True

        def shuffled(wanted: Bools) -> Ints:
            return draw.shuffled[wanted[draw.shuffled]]

        examples = shuffled((self.givers > _NOBODY) & ~is_drawn & is_pooled)
        examples = examples[np.argsort(-self.givers[examples], kind="stable")][:MOST_EXAMPLES]
        if earlier and not is_due(len(examples), earlier.calibrated_at):
            like, calibrated_at = earlier.classifier, earlier.calibrated_at
        else:
            like, calibrated_at = None, len(examples)
        classifier = self._fit(examples, progress, like)
        is_open = is_waiting & ~draw.is_held_back
        waiting = self._places(shuffled(is_open & is_pooled))
        progress("Choosing documents", 0, None)
        # Where only names are known, the doubtful documents would all have a poor suggestion.
        chooser = classifier if len(self.class_sizes) > 1 else None
        sure = sureness(chooser, self.pool.scores(chooser))[waiting] if chooser else None
        ranked = self.pooled[most_useful(self.pool.points, waiting, self._places(examples), sure)]
        plan = Plan(
            np.concatenate([ranked, shuffled(is_open & ~is_pooled)]),
            shuffled(is_waiting & draw.is_held_back),
            is_drawn,
            examples,
            np.flatnonzero(is_drawn & is_answered & is_pooled),
            classifier,
            calibrated_at,
        )
        return replace(plan, power=self._honest_power(plan))

    def _honest_power(self, plan: Plan) -> float:
        """It changes no answer, so the tests stay fair. With sets of labels it would."""
        if plan.classifier is None or plan.classifier.decision.several or not len(plan.tests):
            return 1.0
        return honest_power(*self._tested(plan, plan.classifier))

    def _places(self, texts: Ints) -> Ints:
        """In the pool, or -1."""
        return places_in(self.pooled, texts)

    def _fit(
        self, examples: Ints, progress: Progress, like: Classifier | None
    ) -> Classifier | None:
        """Calibrating takes longer than learning, so that of a `like` classifier is taken over."""
        labels = self.labels[examples].tolist()
        sizes = Counter(chain.from_iterable(map(each_label, labels)))
        if len({*sizes, *self.pool.named}) < 2:
            return None
        kept = dict(sizes.most_common(MOST_CLASSES))
        labels = [joined_labels(filter(kept.get, each_label(label))) for label in labels]
        rows = self._places(examples[[label is not None for label in labels]])
        # A class that has only its name is given a number too.
        classes, targets = targets_of(Column.of([*filter(None, labels), *self.pool.named]), None)
        targets = targets[: len(rows)]
        classifier = self.pool.fit(rows, targets, classes, progress)
        if not are_sets(targets) and 2 * np.sum(self.givers[examples] == _PERSON) >= len(examples):
            return classifier  # Folds of the hard documents that it chose would make it too modest.
        if like and (like.classes, like.decision.several) == (classes, are_sets(targets)):
            return replace(classifier, calibration=like.calibration, decision=like.decision)
        return self.pool.calibrated(classifier, rows, targets, progress)

    def probabilities(self, plan: Plan, texts: Ints) -> tuple[Bools, Floats]:
        """Which of the texts have features, and the probabilities of those."""
        assert plan.classifier is not None
        places = self._places(texts)
        scores = self.pool.scores(plan.classifier, places[places >= 0])
        chances = plan.classifier.probabilities_from(scores)
        return places >= 0, chances if plan.power == 1 else sharpened(chances, plan.power)

    def _tested(self, plan: Plan, classifier: Classifier) -> tuple[Floats, Bools]:
        """The tests' probabilities, and which are right: of several labels, exactly its own."""
        _, chances = self.probabilities(plan, plan.tests)
        pairs = zip(classifier.answers(chances).labels, self.labels[plan.tests], strict=True)
        return chances, np.array([set(each_label(a)) == set(each_label(b)) for a, b in pairs])

    def score(self, plan: Plan) -> Score | None:
        if plan.classifier is None or not len(plan.tests):
            return None
        _, is_right = self._tested(plan, plan.classifier)
        return Score(len(plan.examples), int(is_right.sum()), len(is_right))

    def curve(self, plan: Plan, progress: Progress) -> Sequence[Score]:
        """The scores of models that learnt from random parts of the labels, ever larger."""
        if not self.score(plan):
            return []
        examples, scores = np.random.default_rng(0).permutation(plan.examples), []
        steps = np.unique(len(examples) * np.arange(1, _CURVE_POINTS) // _CURVE_POINTS)
        for size in steps[steps >= _FEWEST_ON_A_CURVE]:
            classifier = self._fit(examples[:size], progress, plan.classifier)
            scores.append(
                self.score(replace(plan, examples=examples[:size], classifier=classifier))
            )
        return list(filter(None, scores))


def is_due(labels: int, then: int) -> bool:
    """Whether something slow, which was last done at another number of labels, is worth redoing."""
    return not then <= labels < _GROWTH * then


def _to_pool(draw: Draw, is_wanted: Bools, givers: Ints) -> Ints:
    """Those that wait, test or may be learnt from. If not all fit, people's labels come first."""
    order = givers[draw.shuffled]
    if not (is_wanted & (givers == _NOBODY)).any() and not draw.is_drawn.any():
        return draw.shuffled[:1]  # With nothing to suggest or to test, there is no call to learn.
    is_needed = (is_wanted & (givers == _NOBODY)) | (givers == _PERSON) | draw.is_drawn
    is_example = [
        (order == giver) & (np.cumsum(order == giver) <= MOST_EXAMPLES) for giver in (_FILE, _RULE)
    ]
    texts = draw.shuffled[is_needed[draw.shuffled] | np.any(is_example, axis=0)]
    texts = texts[np.argsort(givers[texts] != _PERSON, kind="stable")]
    lengths = np.diff(draw.whole.document_bounds)[texts]
    return np.sort(texts[np.cumsum(lengths) - lengths < MOST_TOKENS])


def _pool(whole: Selection, texts: Ints, progress: Progress) -> Pool:
    def make() -> Pool:
        recipe = Recipe.of()
        words = words_of(whole, texts, recipe, progress)
        if len(words) > min(MOST_TOKENS_TO_SPELL, _LONGEST_TO_SPELL * len(texts)):
            recipe = replace(recipe, characters=None)
        return attended(partial(Pool.of_ngrams, recipe, words), progress)

    return whole.cached(("pool", blake2b(texts.tobytes()).digest()), make)
