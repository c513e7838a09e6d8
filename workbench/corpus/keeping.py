"""Storing what only spares work next time, and so is never worth a wait or an error."""

import time
from collections.abc import Callable
from contextlib import suppress

from workbench_data.errors import WorkbenchError
from workbench_storage.store import Store

_SECONDS_OF_PATIENCE = 0.3


def keep_if_possible(store: Store, write: Callable[[Store], None]) -> None:
    """Not if the store is read-only or full, or another program holds it or has changed it."""
    waits: list[float] = []

    def give_up_soon(stage: str, done: float, total: float | None) -> None:
        waits.append(time.monotonic())
        if waits[-1] - waits[0] > _SECONDS_OF_PATIENCE:
            raise WorkbenchError(stage)

    if store.takes_changes:
        with suppress(WorkbenchError):
            write(store.unsealed().reporting_to(give_up_soon))
