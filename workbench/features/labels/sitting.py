"""One sitting of labelling: the document in hand, those that come next, and the way back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.features.labels.backlog import Backlog, Plan, Score, is_due
from workbench.features.labels.questions import Question, is_turn_of_a_test, questions, tinted
from workbench_analysis.arrays import Ints
from workbench_data.progress import Progress
from workbench_storage.store import Store

_AT_HAND, _TINTED = 40, 3


@dataclass(frozen=True)
class Outlook:
    """What one model has to say. It is made in a thread, and replaced whole."""

    backlog: Backlog
    plan: Plan
    to_learn: Sequence[Question] = ()
    to_test: Sequence[Question] = ()
    """Both are the first of the plan's, with their texts read."""
    score: Score | None = None
    curve: Sequence[Score] = ()
    """The scores of models of fewer labels."""
    curve_drawn_at: int = 0

    def refilled(self, store: Store, passed: Collection[int]) -> "Outlook":
        """With the texts of the next documents that are not among those `passed`."""

        def read(texts: Ints) -> list[Question]:
            texts = texts[: _AT_HAND + len(passed)]
            is_new = [document not in passed for document in self.backlog.documents[texts].tolist()]
            return questions(store, self.backlog, self.plan, texts[is_new][:_AT_HAND])

        return replace(self, to_learn=read(self.plan.to_learn), to_test=read(self.plan.to_test))

    def with_tints(self) -> "Outlook":
        """On the first few, since a newer model will have come before the others do."""
        if self.plan.classifier is None:
            return self
        first = tinted(self.backlog, self.plan.classifier, self.to_learn[:_TINTED])
        return replace(self, to_learn=[*first, *self.to_learn[_TINTED:]])

    def after(
        self, store: Store, backlog: Backlog, passed: Collection[int], progress: Progress
    ) -> "Outlook":
        """That of a new model, which has learnt from the backlog as it is now."""
        plan = backlog.plan(passed, progress, self.plan)
        newer = replace(self, backlog=backlog, plan=plan, score=backlog.score(plan))
        return newer.refilled(store, passed).with_tints()

    @property
    def needs_a_curve(self) -> bool:
        return bool(self.score) and is_due(self.backlog.labelled, self.curve_drawn_at)

    def with_curve(self, progress: Progress) -> "Outlook":
        curve = self.backlog.curve(self.plan, progress)
        return replace(self, curve=curve, curve_drawn_at=self.backlog.labelled)


class Turn(NamedTuple):
    question: Question
    label: str | None
    """None for a skip."""


class Sitting:
    """The document in hand changes only by its user's key, never because a new model has come."""

    def __init__(self, outlook: Outlook) -> None:
        self.outlook = outlook
        self.question: Question | None = None
        self.turns: list[Turn] = []
        self._put_back: list[Question] = []

    @property
    def passed(self) -> set[int]:
        """The documents that have been seen."""
        in_hand = filter(None, [self.question, *self._put_back])
        return {each.document for each in (*(turn.question for turn in self.turns), *in_hand)}

    def answer(self, label: str | None) -> None:
        assert self.question is not None
        self.turns.append(Turn(self.question, label))
        self.question = None

    def go_back(self) -> None:
        self._put_back += filter(None, [self.question])
        self.question = self.turns.pop().question

    def go_on(self, backlog: Backlog) -> bool:
        """Take the next document in hand, if none is. False if more texts must be read first."""
        is_waiting, passed, plan = backlog.is_waiting, self.passed, self.outlook.plan

        def is_open(question: Question) -> bool:
            [text] = backlog.texts_of([question.document])
            return text >= 0 and bool(is_waiting[text])

        while self._put_back and not self.question:
            self.question = next(filter(is_open, [self._put_back.pop()]), None)
        if self.question:
            return True
        decks = [(self.outlook.to_learn, plan.to_learn), (self.outlook.to_test, plan.to_test)]
        for at_hand, texts in decks[:: -1 if is_turn_of_a_test(backlog.labelled) else 1]:
            fresh = (each for each in at_hand if each.document not in passed and is_open(each))
            if question := next(fresh, None):
                self.question = question
                return True
            if at_hand and at_hand[-1].document != self.outlook.backlog.documents[texts[-1]]:
                return False
        return True
