"""Documents as they are put to the one who labels them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.corpus.draws import ONE_IN
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.labels.backlog import Backlog, Plan
from workbench.results.marks import Marked, Span
from workbench_analysis.arrays import Ints
from workbench_analysis.classify.attribution import Attributor
from workbench_analysis.classify.classifier import Classifier
from workbench_data.labels import each_label
from workbench_storage.documents import read_texts
from workbench_storage.store import Store

_TINTED_CHARACTERS, _LEAST_TINT = 10_000, 0.25


@dataclass(frozen=True)
class Question:
    document: int
    text: str
    is_test: bool
    """Then it has no suggestion, which would sway the label that the model is tested against."""
    suggested: str | None = None
    confidence: float | None = None
    chances: Mapping[str, float] = field(default_factory=dict)


def is_turn_of_a_test(labelled: int) -> bool:
    return labelled % ONE_IN == ONE_IN - 1


def in_turn(plan: Plan, labelled: int) -> Ints:
    """Every text that waits, with a test at each fifth turn for as long as there are both kinds."""
    texts = np.concatenate([plan.to_learn, plan.to_test])
    turns = np.arange(ONE_IN * (len(texts) + 1))
    is_test = np.resize([is_turn_of_a_test(labelled + turn) for turn in range(ONE_IN)], len(turns))
    taken = turns[~is_test][: len(plan.to_learn)], turns[is_test][: len(plan.to_test)]
    return texts[np.argsort(np.concatenate(taken))]


def questions(store: Store, backlog: Backlog, plan: Plan, texts: Ints) -> list[Question]:
    documents, are_tests = backlog.documents[texts].tolist(), backlog.draw.is_held_back[texts]
    asked = list(map(Question, documents, read_texts(store, documents), are_tests.tolist()))
    if classifier := plan.classifier:
        is_known, probabilities = backlog.probabilities(plan, texts[~are_tests])
        labels, confidence = classifier.answers(probabilities)
        for at, place in enumerate(np.flatnonzero(~are_tests)[is_known].tolist()):
            asked[place] = replace(
                asked[place],
                suggested=labels[at],
                confidence=float(confidence[at]),
                chances=dict(zip(classifier.classes, probabilities[at].tolist(), strict=True)),
            )
    return asked


def tinted(backlog: Backlog, classifier: Classifier, asked: Sequence[Question]) -> list[Question]:
    """With a tint on the words that speak most for each one's suggestion."""
    cutter = Tokenisation.of_corpus(backlog.draw.whole).cutter
    reader = Attributor(backlog.pool.of_words(classifier), cutter)

    def tint(question: Question) -> Question:
        reading = reader.read(question.text[:_TINTED_CHARACTERS])
        if classifier.classes[reading.why.towards] not in each_label(question.suggested):
            return question
        tints = reading.contributions / (reading.contributions.max(initial=0) or 1)
        spans = [
            Span(int(reading.starts[token]), int(reading.ends[token]), float(tints[token]) / 2)
            for token in np.flatnonzero(tints >= _LEAST_TINT)
        ]
        return replace(question, text=Marked(question.text, spans))

    return list(map(tint, asked))
