"""Marks, notes and labels on their way to the store, which another program may be holding."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from workbench.commands.call import Call
from workbench.commands.effects import Annotates, effects_of
from workbench.corpus.study import Study, refuse
from workbench.results.tables import quantity
from workbench.tui.threads import explained
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

SECONDS_UNTIL_LATE = 0.3

_SECONDS_BETWEEN_REPORTS = 0.1


@dataclass(eq=False)
class Change:
    call: Call
    annotation: Annotates
    value: Any
    """What a row of its document shows once it is stored."""
    typed_at: float = field(default_factory=time.monotonic)
    stored_at: float = inf
    fault: str = ""

    @property
    def document(self) -> int:
        return int(self.call.value(self.annotation.named_by))

    @property
    def is_waiting(self) -> bool:
        return self.stored_at == inf and not self.fault

    def __str__(self) -> str:
        return str(self.call).removeprefix("workbench ")


class Outbox:
    """They are stored in the order typed, by a thread that no key, job or page can cancel.

    One that fails is kept, until it is tried again, typed afresh or discarded.
    """

    def __init__(self, study: Study, settled: Callable[[Change], object]) -> None:
        """`settled` is told, in that thread, of each change that is stored or fails."""
        self._study = replace(study.reporting_waits_to(self._keep_waiting), ask=refuse)
        self._settled = settled
        self._thread = ThreadPoolExecutor(1)
        self._changes: list[Change] = []
        self._newest: Future[None] | None = None
        self._has_given_up = False

    def add(self, call: Call) -> Future[None]:
        [annotation] = effects_of(call, Annotates)
        change = Change(call, annotation, annotation.value(call))
        self._changes = [*self._changes, change]
        self._newest = self._thread.submit(self._store, change)
        return self._newest

    def _store(self, change: Change) -> None:
        try:
            self._keep_waiting()
            state = self._study.run(change.call).summary
        except Exception as fault:  # noqa: BLE001 - whatever went wrong, the typed text is kept
            change.fault = explained(fault)
        else:
            # This may differ from what was typed: the original label is no correction.
            change.value = state[change.annotation.stored_as]
            change.stored_at = time.monotonic()
        self._settled(change)

    def _keep_waiting(self, *_: object) -> None:
        if self._has_given_up:
            raise WorkbenchError("Another program was holding the store.")

    @property
    def waiting(self) -> list[Change]:
        return [change for change in self._changes if change.is_waiting]

    @property
    def failed(self) -> list[Change]:
        newest = {(each.document, each.annotation.column): each for each in self._changes}
        return [change for change in newest.values() if change.fault]

    def discard_failed(self) -> list[Call]:
        calls = [change.call for change in self.failed]
        self._changes = [change for change in self._changes if not change.fault]
        return calls

    def edits(self, since: float) -> dict[int, dict[str, Any]]:
        """By document, the values that rows which were read at that time would lack."""
        found: dict[int, dict[str, Any]] = {}
        for change in self._changes:
            if change.stored_at >= since and not change.fault:
                found.setdefault(change.document, {})[change.annotation.column] = change.value
        return found

    def wait(self, progress: Progress, *, only_until_late: bool = False) -> None:
        """Return once all that has been typed is stored, or has failed."""
        while self._newest and (waiting := self.waiting):
            if only_until_late and is_late(waiting[0]):
                return
            progress(f"Waiting to store {quantity(len(waiting), 'change')}", 0, None)
            wait([self._newest], _SECONDS_BETWEEN_REPORTS)

    def close(self) -> list[Change]:
        """Stop waiting for the store, and give back whatever has not reached it."""
        self._has_given_up = True
        self._thread.shutdown()
        return self.failed


def is_late(change: Change) -> bool:
    return time.monotonic() - change.typed_at >= SECONDS_UNTIL_LATE
