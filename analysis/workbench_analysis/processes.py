"""Sharing work that holds the interpreter's lock with a second Python process.

`multiprocessing` would run a user's script again in its worker, or else fork a program that has
threads. This helper is a plain child, which ends when its pipe does, however its parent ends.
"""

import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

from workbench_analysis.threads import thread_count
from workbench_data.errors import WorkbenchError

T = TypeVar("T")
Item = TypeVar("Item")

_ITEMS_AHEAD = 3
_SECONDS_OF_PATIENCE = 0.2
"""The caller has work of its own, so it takes an item itself only if the helper is this slow."""
_BYTES_IN_A_PIPE = 1 << 20
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def shared_out(
    make_worker: Callable[[], Callable[[Item], T]],
    items: Iterable[Item],
    is_worth_a_process: Callable[[Item], bool],
) -> Generator[T, None, None]:
    """What comes of each item, in order. Each process makes a worker, and either may get an item.

    The helper starts at the first item that is worth it, and nothing waits for it to be ready.
    """
    work, helper, coming = make_worker(), _Helper(make_worker), deque[Future[T]]()
    try:
        for item in items:
            if thread_count() > 1 and is_worth_a_process(item):
                helper.start()
            coming.append(helper.lend(item) if helper.has_room() else _done(work(item)))
            while coming and (coming[0].done() or len(coming) > _ITEMS_AHEAD):
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
    finally:
        helper.stop()


class _Helper(Generic[Item, T]):
    def __init__(self, make_worker: Callable[[], Callable[[Item], T]]) -> None:
        self._make_worker, self._courier = make_worker, ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._greeting: Future[None] | None = None
        self._lent = deque[Future[T]](maxlen=2)
        """The latest: one to work on, and one to go on with at once."""

    def start(self) -> None:
        if self._process is None:
            with suppress(OSError):  # Where no process can be started, this one does it all.
                self._process = _child()
                self._greeting = self._courier.submit(self._ask, self._make_worker)

    def has_room(self) -> bool:
        if not (self._greeting and self._greeting.done()) or self._greeting.exception():
            return False
        is_busy = len(self._lent) == self._lent.maxlen
        return not (is_busy and wait([self._lent[0]], _SECONDS_OF_PATIENCE).not_done)

    def lend(self, item: Item) -> Future[T]:
        self._lent.append(self._courier.submit(self._ask, item))
        return self._lent[-1]

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._courier.shutdown(cancel_futures=True)
            self._process.communicate()

    def _ask(self, question: object) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        try:
            _send(question, self._process.stdin)
            answer = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkbenchError(
                "A second process that shared the work was ended, perhaps for want of memory.",
                "Run the command again.",
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return answer


def _child() -> subprocess.Popen[bytes]:
    """It imports from just where its parent does, and hears none of the terminal's signals."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM, *(p for p in sys.path if isinstance(p, str))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        pipesize=_BYTES_IN_A_PIPE,
    )


def _done(outcome: T) -> Future[T]:
    future: Future[T] = Future()
    future.set_result(outcome)
    return future


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """All that the helper does."""
    questions, answers = sys.stdin.buffer, sys.stdout.buffer
    work = pickle.load(questions)()
    _send(None, answers)
    while True:  # until a read finds the pipe closed
        item = pickle.load(questions)
        try:
            answer = work(item)
        except Exception as fault:  # noqa: BLE001 (the parent raises it)
            answer = fault
        _send(answer, answers)
