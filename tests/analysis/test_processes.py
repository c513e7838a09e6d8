"""Work that is shared with a second process."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count, islice

import psutil
import pytest

from workbench_analysis import processes
from workbench_analysis.processes import shared_out
from workbench_data.errors import WorkbenchError

WHO = "__import__('os').getpid()"
EVALUATOR = partial(partial, eval)
"""Makes a worker that any process can import."""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(processes, "thread_count", lambda: 2)


def paced(items):
    for item in islice(items, 3000):
        time.sleep(0.01)
        yield item


def until_helped(*then):
    """The helper's number, and the results that follow."""
    is_helped = False

    def items():
        for _ in paced(count()):
            if is_helped:
                break
            yield WHO
        yield from then

    results = shared_out(EVALUATOR, items(), lambda _: True)
    helper = next(pid for pid in results if pid != os.getpid())
    is_helped = True
    return helper, results


def test_results_keep_their_order_and_a_slow_helper_is_helped(monkeypatch):
    monkeypatch.setattr(processes, "_SECONDS_OF_PATIENCE", 0)
    slow = (f"{n}, {WHO}, __import__('time').sleep(0.05)" for n in range(12))
    helper, results = until_helped(*slow)
    numbers, makers, _ = zip(*(each for each in results if each != helper), strict=True)
    assert numbers == tuple(range(12)) and set(makers) == {helper, os.getpid()}
    assert not psutil.pid_exists(helper)


def test_slight_work_starts_no_process():
    before = psutil.Process().children()
    for pid in shared_out(EVALUATOR, [WHO] * 3, lambda _: False):
        assert pid == os.getpid() and psutil.Process().children() == before


@pytest.mark.parametrize("executable", ["/no/such/python", "false"])
def test_without_a_helper_the_work_is_still_done(monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    squares = shared_out(EVALUATOR, paced(f"{n} ** 2" for n in range(9)), lambda _: True)
    assert list(squares) == [n**2 for n in range(9)]


def test_the_helper_runs_no_code_that_its_parent_did_not(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.was_customised = True")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path, tmp_path])
    helper, results = until_helped(f"{WHO}, hasattr(__import__('sys'), 'was_customised')")
    assert list(results)[-1] == (helper, False)


def test_the_helpers_fault_is_raised_here():
    _, results = until_helped(f"1 / ({WHO} == {os.getpid()})")
    with pytest.raises(ZeroDivisionError):
        list(results)


def test_a_helper_that_is_killed_is_explained():
    helper, results = until_helped(*[WHO] * 9)
    os.kill(helper, signal.SIGKILL)
    with pytest.raises(WorkbenchError, match="second process"):
        list(results)


def test_leaving_the_work_ends_the_helper():
    helper, results = until_helped(*[WHO] * 9)
    results.close()
    assert not psutil.pid_exists(helper)


def test_a_script_is_not_run_again_and_its_helper_does_not_outlive_it(tmp_path):
    (folder := tmp_path / "downloads").mkdir()
    (folder / "pickle.py").write_text("raise SystemExit")
    (script := tmp_path / "script.py").write_text(f"""
import os
from functools import partial
from itertools import repeat
from workbench_analysis import processes
open("runs", "a").write("run")
processes.thread_count = lambda: 2
for pid in processes.shared_out(partial(partial, eval), repeat({WHO!r}), bool):
    if pid != os.getpid():
        print(pid, flush=True)
        os.kill(os.getpid(), 9)
""")
    done = subprocess.run([sys.executable, script], cwd=folder, capture_output=True, timeout=60)
    assert (folder / "runs").read_text() == "run"

    def is_over():
        try:
            return psutil.Process(int(done.stdout)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert any(is_over() for _ in paced(count()))
