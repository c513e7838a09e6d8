"""Running a function in a thread and taking its answer on the UI thread."""

from collections.abc import Callable
from typing import TypeVar

from textual.widget import Widget
from textual.worker import WorkerCancelled, WorkerFailed

from workbench_data.controls import visible
from workbench_data.errors import WorkbenchError

T = TypeVar("T")


def explained(fault: BaseException) -> str:
    if isinstance(fault, WorkbenchError):
        return str(fault)
    return visible(f"This failed: {type(fault).__name__}: {fault}")


def in_background(
    owner: Widget,
    work: Callable[[], T],
    then: Callable[[T], object] = lambda _: None,
    failed: Callable[[], object] = lambda: None,
) -> None:
    """A failure is shown as a message. An answer is dropped if its owner has gone."""
    app = owner.app
    # Without a description, Textual takes the repr of the work and of all the data that it holds.
    worker = app.run_worker(work, description="work", thread=True, exit_on_error=False)

    async def deliver() -> None:
        try:
            answer = await worker.wait()
        except WorkerCancelled:
            return
        except WorkerFailed as failure:
            failed()
            known = isinstance(failure.error, WorkbenchError)
            app.notify(
                explained(failure.error), severity="error" if known else "warning", markup=False
            )
        else:
            if owner.is_attached:
                with owner._context():
                    then(answer)

    app.run_worker(deliver())
