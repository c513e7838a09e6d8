"""A store that another program holds is waited for, in plain sight."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import workbench
from workbench_storage import store as store_module
from workbench_storage.store import WAITING

HOLDS = {
    "a slow query": "BEGIN; SELECT count(*) FROM documents",
    "a load": "BEGIN IMMEDIATE",
    "a vacuum": "BEGIN EXCLUSIVE",
}


@pytest.fixture(params=HOLDS)
def holder(request, wb, load):
    load("c", ["one", "two"])
    with closing(sqlite3.connect(wb.study.store.path, isolation_level=None)) as other:
        other.executescript(HOLDS[request.param])
        yield other


def test_a_note_waits_past_the_time_limit_while_someone_is_told(wb, holder, monkeypatch):
    monkeypatch.setattr(store_module, "_BUSY_SECONDS", 0)
    stages = []

    def progress(stage, done, total):
        stages.append(stage)
        if len(stages) == 3:
            holder.rollback()

    with workbench.open(wb.study.store.path, progress=progress) as patient:
        assert patient.note(1, "kept").summary["note"] == "kept"
    assert stages == [WAITING] * 3


def test_with_nobody_to_tell_a_wait_ends_in_an_error(wb, holder, monkeypatch):
    monkeypatch.setattr(store_module, "_BUSY_SECONDS", 0)
    with pytest.raises(workbench.WorkbenchError, match="held by another program"):
        wb.note(1, "late")


@pytest.mark.parametrize("holder", ["a slow query"], indirect=True)
def test_a_waiting_note_holds_up_no_reader(wb, holder):
    def progress(stage, done, total):
        with closing(sqlite3.connect(wb.study.store.path, timeout=0)) as reader:
            assert reader.execute("SELECT count(*) FROM notes").fetchone() == (0,)
        holder.rollback()

    with workbench.open(wb.study.store.path, progress=progress) as patient:
        assert patient.mark(1).summary["mark"] == "check"


@pytest.mark.parametrize("holder", ["a vacuum"], indirect=True)
def test_the_command_says_that_it_waits_and_can_be_interrupted(wb, holder):
    command = [sys.executable, "-m", "workbench", "note", "1", "x", "--store", wb.study.store.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == f"{WAITING}.\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(5) == 130
