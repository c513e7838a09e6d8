"""One command as a whole process that may take no more memory than a small laptop has. For Linux.

Run as a module, it is that process, and ends by writing what it saw of itself.
"""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Self

import psutil

CAP = 8_000_000_000


@dataclass(frozen=True)
class Capped:
    seconds: float
    output: str
    megabytes: float
    """Its peak, and that of any process that helped it, together."""
    silence: float
    """The longest time between two reports of progress, for which cancelling would have to wait."""
    silent_after: str

    @classmethod
    def run(cls, store: Path, *words: object, kill_at: tuple[str, float] | None = None) -> Self:
        """It is killed outright when a stage that begins with `kill_at` reaches that share."""
        command = ["-m", __name__, json.dumps(kill_at), "--store", store, *words]
        start = time.perf_counter()
        done = subprocess.run([sys.executable, *map(str, command)], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != (-signal.SIGKILL if kill_at else 0):
            raise RuntimeError(f"{' '.join(map(str, words))} failed:\n{done.stderr}")
        run = cls(seconds, done.stdout, *json.loads(done.stderr.splitlines()[-1]))
        if run.megabytes * 2**20 > CAP:  # The system holds each process to it, and not their sum.
            raise RuntimeError(f"{' '.join(map(str, words))} took {run.megabytes:,.0f} MB.")
        return run


def _main(kill_at: tuple[str, float] | None, words: list[str]) -> int:
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    from workbench.cli import main, terminal

    last, longest = (time.perf_counter(), "the start"), (0.0, "")

    def note(stage: str) -> None:
        nonlocal last, longest
        now = time.perf_counter()
        longest, last = max(longest, (now - last[0], last[1])), (now, stage)

    def weigh_helpers() -> None:
        nonlocal helped
        while True:
            time.sleep(1)
            with suppress(psutil.NoSuchProcess):
                sizes = [child.memory_info().rss for child in psutil.Process().children()]
                helped = max(helped, sum(sizes))

    helped = 0
    Thread(target=weigh_helpers, daemon=True).start()

    def write_findings() -> None:
        note("the end")
        [peak] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        megabytes = int(peak) / 1024 + helped / 2**20
        print(json.dumps([megabytes, *longest]), file=sys.stderr, flush=True)

    def watch(_: object, stage: str, done: float, total: float | None) -> None:
        note(stage)
        if kill_at and stage.startswith(kill_at[0]) and total and done / total >= kill_at[1]:
            write_findings()
            os.kill(os.getpid(), signal.SIGKILL)

    terminal.ProgressLine.__call__ = watch
    sys.argv[1:] = words
    status = main()
    write_findings()
    return status


if __name__ == "__main__":
    sys.exit(_main(json.loads(sys.argv[1]), sys.argv[2:]))
