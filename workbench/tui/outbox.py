"""Marks, notes, labels and codes on their way to the store, which another program may hold."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, NamedTuple, Self

from workbench.commands.call import Call
from workbench.commands.effects import Annotates, effects_of
from workbench.corpus.study import Study, refuse
from workbench.results.tables import quantity
from workbench.tui.threads import explained
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

SECONDS_UNTIL_LATE = 0.3

_SECONDS_BETWEEN_REPORTS = 0.1


class CodedLine(NamedTuple):
    scheme: str
    document: int
    start: int
    end: int


@dataclass(eq=False)
class Change:
    call: Call
    document: int
    column: str
    value: Any
    """What that column of its document's row shows once it is stored."""
    field_name: str | None = None
    """The field that it labels, if it is no mark or note."""
    label: str | None = None
    """What that field then holds."""
    line: CodedLine | None = None
    """The line of the document that it codes, if it is about only that."""
    way_back: "Change | None" = None
    """What would undo it."""
    undoes: "Change | None" = None
    typed_at: float = field(default_factory=time.monotonic)
    stored_at: float = inf
    fault: str = ""
    logged_as: int | None = None
    """Its number in the store's log of changes, if it changed a field or a code."""

    @classmethod
    def of(cls, call: Call) -> Self:
        [annotation] = effects_of(call, Annotates)
        document, value = int(call.value(annotation.named_by)), annotation.value(call)
        line = CodedLine(*map(call.value, CodedLine._fields)) if annotation.is_of_a_line else None
        field_name, label = call.value("field"), call.value("label")
        return cls(call, document, annotation.column, value, field_name, label, line)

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
        self._undoable: list[Change] = []
        self._newest: Future[None] | None = None
        self._has_given_up = False

    def add(self, change: Change) -> Future[None]:
        change.fault, change.typed_at = "", time.monotonic()
        self._changes = [*self._changes, change]
        if change.undoes in self._undoable:
            self._undoable.remove(change.undoes)
        elif change.way_back and change not in self._undoable:
            self._undoable.append(change)
        self._newest = self._thread.submit(self._store, change)
        return self._newest

    @property
    def last(self) -> Change | None:
        """The newest that can be undone and has not been."""
        return self._undoable[-1] if self._undoable else None

    def keep(self, write: Callable[[Study], object]) -> None:
        """Store in its turn something that nobody typed, and whose loss would do no harm."""
        self._thread.submit(write, self._study)

    def _store(self, change: Change) -> None:
        try:
            self._keep_waiting()
            if change.undoes and (change.field_name or change.line):
                self._undo_label(change, change.undoes)
            else:
                self._run(change)
        except Exception as fault:  # noqa: BLE001 - whatever went wrong, the typed text is kept
            change.fault = explained(fault)
        else:
            change.stored_at = time.monotonic()
        self._settled(change)

    def _run(self, change: Change) -> None:
        [annotation] = effects_of(change.call, Annotates)
        state = self._study.run(change.call).summary
        # This may differ from what was typed: the original label is no correction.
        change.value, change.logged_as = state[annotation.stored_as], state.get("change")

    def _undo_label(self, change: Change, labelling: Change) -> None:
        """Only that very change: if it failed or changed nothing, no other is taken for it."""
        if labelling.logged_as is not None:
            self._study.run(change.call.changed(change=labelling.logged_as))

    def _keep_waiting(self, *_: object) -> None:
        if self._has_given_up:
            raise WorkbenchError("Another program was holding the store.")

    @property
    def waiting(self) -> list[Change]:
        return [change for change in self._changes if change.is_waiting]

    @property
    def failed(self) -> list[Change]:
        newest = {(c.document, c.column, c.field_name, c.line): c for c in self._changes}
        return [change for change in newest.values() if change.fault]

    def discard_failed(self) -> list[Change]:
        failed = self.failed
        self._changes = [change for change in self._changes if not change.fault]
        return failed

    def since(self, moment: float) -> list[Change]:
        """The changes that whatever was read at that time would lack, the oldest first."""
        return [each for each in self._changes if each.stored_at >= moment and not each.fault]

    def edits(self, since: float, field: str | None = None) -> dict[int, dict[str, Any]]:
        """By document, its `mark`, its `note`, and whether a field is `corrected` and `checked`."""
        found: dict[int, dict[str, Any]] = {}
        for change in self.since(since):
            if change.field_name in (None, field) and not change.line:
                own = found.setdefault(change.document, {})
                own[change.column] = change.value
                own |= {"checked": change.call.value("checked")} if change.field_name else {}
        return found

    def values(self, since: float) -> dict[int, dict[str, Any]]:
        """By document, its `mark`, its `note`, and its label in each field."""
        found: dict[int, dict[str, Any]] = {}
        for change in (each for each in self.since(since) if not each.line):
            value = change.label if change.field_name else change.value
            found.setdefault(change.document, {})[change.field_name or change.column] = value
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
