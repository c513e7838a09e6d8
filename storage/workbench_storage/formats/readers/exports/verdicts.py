"""One row for a text that several people have annotated."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from workbench_data.documents import Region
from workbench_storage.formats.records import Record

Answer = tuple[Any, ...]
"""What one annotator chose for one question."""


@dataclass
class Task:
    line: int
    data: Record
    answers: dict[str, dict[str, Answer]] = field(default_factory=dict)
    """By question, then by annotator."""
    spans: list[Region] = field(default_factory=list)
    authority: str | None = None
    """The annotator whose answers stand whatever the others say."""

    def is_disputed(self, question: str) -> bool:
        return len(set(map(frozenset, self.answers.get(question, {}).values()))) > 1

    def verdict(self, question: str) -> Answer:
        """The commonest answer. In a tie, the choices that most answers hold, which may be none."""
        answers = self.answers.get(question, {})
        if self.authority in answers:
            return answers[self.authority]
        if not answers:
            return ()
        (best, votes), *others = Counter(map(frozenset, answers.values())).most_common(2)
        choices = Counter(choice for answer in answers.values() for choice in answer)
        if others and others[0][1] == votes:
            return tuple(choice for choice, count in choices.items() if 2 * count > len(answers))
        return tuple(choice for choice in choices if choice in best)

    def cells(self, question: str, name: str, *, by_annotator: bool) -> Record:
        """The verdict under `name`, and perhaps what each annotator said."""
        answers = self.answers.get(question, {}) if by_annotator else {}
        each = {f"{name}_by_{who}": _cell(answer) for who, answer in answers.items()}
        return {name: _cell(self.verdict(question))} | each


def _cell(answer: Answer) -> Any:
    return list(answer) if len(answer) > 1 else next(iter(answer), None)
