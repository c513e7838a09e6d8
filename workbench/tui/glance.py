"""Small reads on the UI thread, which must never wait for another program."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from workbench.corpus.study import Study
from workbench_storage.corpora import Corpus, all_corpora
from workbench_storage.history import Entry, recent_commands
from workbench_storage.models import ModelRecord, all_models

T = TypeVar("T")

_COMMANDS_RECALLED = 200


class _Held(Exception):
    pass


def _give_up(*_: object) -> None:
    raise _Held


class Glance:
    """Lists of what the store has now or, while it is held, of what it had at the last look."""

    def __init__(self, study: Study) -> None:
        self._study = replace(study, store=study.store.reporting_to(_give_up))
        self._last_seen: dict[Hashable, list[Any]] = {}
        self.is_behind = False
        """Set when an answer was an old one, for whoever will look again."""

    def at(self, key: Hashable, read: Callable[[Study], list[T]]) -> list[T]:
        try:
            self._last_seen[key] = read(self._study)
        except _Held:
            self.is_behind = True
        return self._last_seen.get(key, [])

    def corpora(self) -> list[Corpus]:
        return self.at("corpora", lambda study: all_corpora(study.store))

    def models(self) -> list[ModelRecord]:
        return self.at("models", lambda study: all_models(study.store))

    def commands(self) -> list[Entry]:
        return self.at("commands", lambda study: recent_commands(study.store, _COMMANDS_RECALLED))

    def names(self, kind: str) -> list[str]:
        return self.at(("names", kind), lambda study: study.names(kind))
