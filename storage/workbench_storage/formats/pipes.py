"""A pipe that is read while another program is still writing to it."""

import io
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, Queue
from threading import Thread
from typing import IO, Any

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.decoding import ENCODING_HINT
from workbench_storage.formats.streams import CHUNK

_SECONDS_FOR_THE_HEAD = 0.25
_CHUNKS_AHEAD = 8


class Pipe(io.RawIOBase):
    """Its first bytes can be looked at, and are then read again with the rest."""

    def __init__(self, stream: IO[bytes], *, least_lines: int) -> None:
        """Waits for so many lines, and then a moment for more."""
        self._arrivals: Queue[bytes | OSError] = Queue(_CHUNKS_AHEAD)
        self._lines_arrived = self._lines_read = 0
        self.has_ended = False
        # Unbuffered, a read gives what has come, and holds no lock that exiting would wait for.
        Thread(target=self._receive, args=[getattr(stream, "raw", stream)], daemon=True).start()
        self.head = b""
        while self._lines_arrived < least_lines and self._wants_more:
            self.head += self._next()
        deadline = time.monotonic() + _SECONDS_FOR_THE_HEAD
        with suppress(Empty):
            while self._wants_more:
                self.head += self._next(max(deadline - time.monotonic(), 0))
        self._unread = memoryview(self.head)

    @property
    def is_idle(self) -> bool:
        """Whether reading another line may mean waiting for it."""
        return self._lines_read >= self._lines_arrived

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread and not self.has_ended:
            self._unread = memoryview(self._next())
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def lines(self, encoding: str) -> Iterator[str]:
        """As `Text.lines` gives a file's."""
        text = io.TextIOWrapper(io.BufferedReader(self), encoding)
        try:
            for line in iter(partial(text.readline, limits.DOCUMENT_CHARACTERS + 1), ""):
                if len(line := line.removesuffix("\n")) > limits.DOCUMENT_CHARACTERS:
                    raise limits.too_long("stdin", "a line", "Break it into shorter lines.")
                self._lines_read += 1
                yield line.removeprefix("\ufeff") if self._lines_read == 1 else line
        except UnicodeError:
            raise WorkbenchError(
                f"stdin, after line {self._lines_read}: this is not {encoding} text.",
                ENCODING_HINT,
            ) from None

    @property
    def _wants_more(self) -> bool:
        return len(self.head) < CHUNK and not self.has_ended

    def _next(self, seconds: float | None = None) -> bytes:
        if isinstance(data := self._arrivals.get(timeout=seconds), OSError):
            raise WorkbenchError(f"Cannot read stdin: {data}.", "Give a file instead.")
        self.has_ended = not data
        self._lines_arrived += data.count(b"\n")
        return data

    def _receive(self, stream: IO[bytes]) -> None:
        try:
            while data := stream.read(CHUNK):
                self._arrivals.put(data)
            self._arrivals.put(b"")
        except OSError as fault:
            self._arrivals.put(fault)
