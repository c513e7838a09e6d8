"""Small reads on the UI thread, which must never wait for another program or for a large read."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from workbench.commands.about import Choice
from workbench.commands.effects import CORPUS
from workbench.commands.signature import Option
from workbench.corpus.study import Study
from workbench.features.contents import Item, contents
from workbench.features.session import recalled_commands
from workbench.models.kinds import RUN
from workbench.models.run_names import run_and_label

T = TypeVar("T")


class _Held(Exception):
    pass


def _give_up(*_: object) -> None:
    raise _Held


class Glance:
    """Lists of what the store has now or, while it is held, of what it had at the last look."""

    def __init__(self, study: Study) -> None:
        self.study = study
        """For a thread, to ask what was too slow for a glance."""
        self._study = replace(study.reporting_waits_to(_give_up), progress=_give_up)
        self._last_seen: dict[Hashable, list[Any]] = {}
        self.is_behind = False
        """Set when an answer was an old one, for whoever will look again."""

    def at(self, key: Hashable, read: Callable[[Study], list[T]]) -> list[T]:
        if (found := self.if_quick(read)) is None:
            self.is_behind = True
        else:
            self._last_seen[key] = found
        return self._last_seen.get(key, [])

    def if_quick(self, read: Callable[[Study], list[T]]) -> list[T] | None:
        try:
            return read(self._study)
        except _Held:
            return None

    def contents(self) -> list[Item]:
        return self.at("contents", contents)

    def corpus_of(self, subject: dict[str, str]) -> str | None:
        """The corpus in view, or else that of the model in view."""
        stored = self.contents()
        if run := subject.get(RUN.family):
            runs = [item.name for item in stored if item.kind == RUN.family]
            subject = subject | {RUN.family: run_and_label(run, runs)[0]}
        items = (item for item in stored if subject.get(item.kind) == item.name)
        return subject.get(CORPUS) or next((item.corpus for item in items), None)

    def commands(self) -> list[str]:
        return self.at("commands", recalled_commands)

    def names_for(self, option: Option) -> list[Choice]:
        from workbench.features.offers import stored_names

        key = ("names", option.about.names, option.about.names_others)
        return self.at(key, lambda study: stored_names(study, option))
