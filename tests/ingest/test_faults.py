"""Real processes killed, disks filled and stores shared in the middle of a load."""

import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

import workbench
from workbench.corpus import loading
from workbench_data.errors import WorkbenchError

ROWS = 300

# Each child of this process runs `add` and is signalled at its Nth SQL statement. Forking spares
# each one the imports.
KILLER = """
import os, shutil, sys
from sqlalchemy import Engine, event
import chardet, workbench
from workbench.corpus import loading

template, path, number = sys.argv[1:4]
loading.CHARACTERS_IN_A_BATCH = 2500
workbench.open(template).close()
with workbench.open(shutil.copy(template, template + ".warm")) as warm:
    warm.add("c", path, replace=True, yes=True)
for point in map(int, sys.argv[4:]):
    shutil.copy(template, store := f"{template}.{point}")
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    statements = iter(range(point, -1, -1))

    @event.listens_for(Engine, "after_cursor_execute")
    def count(*_):
        if next(statements, None) == 0:
            os.kill(os.getpid(), int(number))

    try:
        workbench.open(store).add("c", path, replace=True, yes=True)
    except KeyboardInterrupt:
        os._exit(130)
    os._exit(0)
"""


def reviews(seed):
    chance = random.Random(seed)
    words = [f"w{n}" for n in range(300)]
    rows = [
        {"review_id": f"r{n + 40 * seed}", "text": " ".join(chance.choices(words, k=8))}
        for n in range(ROWS - 20)
    ]
    return "".join(json.dumps(row) + "\n" for row in rows + rows[:20])


def contents(bench):
    counts = [[tuple(row.values()) for row in bench.freq("c", n=n).rows[:40]] for n in (1, 2, 3)]
    return sorted(row["text"] for row in bench.export("c").rows), counts


@pytest.fixture
def path(write):
    return write("a.jsonl", reviews(1))


@pytest.fixture
def expected(tmp_path, path):
    with workbench.open(tmp_path / "expected.sqlite") as bench:
        bench.add("c", path)
        return contents(bench)


@pytest.mark.parametrize(
    ("number", "before", "step"),
    [
        (signal.SIGKILL, "nothing", 7),
        (signal.SIGKILL, "its first rows", 17),
        (signal.SIGKILL, "an older edition", 13),
        (signal.SIGHUP, "nothing", 29),
        (signal.SIGINT, "nothing", 23),
    ],
)
def test_the_same_command_carries_on_after_a_kill(tmp_path, path, expected, number, before, step):
    template, final = tmp_path / "template", path.read_text()
    with workbench.open(template) as bench:
        if before != "nothing":
            grows = before == "its first rows"
            path.write_text("".join(final.splitlines(True)[:100]) if grows else reviews(2))
            bench.add("c", path)
            path.write_text(final)
    points = [str(point) for point in range(1, 170, step)]
    command = [sys.executable, "-c", KILLER, template, path, str(int(number)), *points]
    statuses = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    killed = [point for point, status in zip(points, statuses, strict=True) if status != "0"]
    assert set(statuses) <= {"0", "130", f"-{int(number)}"}
    assert len(killed) > len(points) / 3
    for point in killed:
        with workbench.open(f"{template}.{point}") as bench:
            assert bench.check().summary["ok"], point
            bench.add("c", path, replace=True, yes=True)
            assert contents(bench) == expected, point
            assert bench.check().summary["ok"], point


@pytest.mark.parametrize("room", [0, 20_000])
def test_the_same_command_carries_on_after_a_full_disk(wb, path, expected, room):
    store = wb.study.store.path
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("VACUUM")  # so that it has no free pages
    limit = store.stat().st_size + room
    done = subprocess.run(
        [sys.executable, "-m", "workbench", "add", "c", path, "--store", store],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "disk" in done.stderr
    assert "Traceback" not in done.stderr
    assert wb.check().summary["ok"]
    wb.add("c", path)
    assert contents(wb) == expected


def test_readers_and_backups_see_whole_batches_during_a_load(wb, tmp_path, path, monkeypatch):
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 2500)
    wb.add("c", tmp_path / "a.jsonl", sample=1)
    seen = []

    def look(stage, done, total):
        if stage.startswith("Counting") and not seen:
            seen.append(sum(row["count"] for row in wb.freq("c").rows))
            wb.backup(tmp_path / "copy.sqlite")

    with workbench.open(wb.study.store.path, progress=look) as writer:
        assert seen == [writer.add("c", path).summary["tokens"]] * len(seen) != []
    with workbench.open(tmp_path / "copy.sqlite") as copy:
        assert copy.check().summary["ok"]
        assert contents(copy) == contents(wb)


def test_a_second_writer_waits_and_doubles_nothing(wb, path, expected):
    waiting = threading.Event()

    def second_writer():
        def notice(stage, done, total):
            if stage.startswith("Waiting"):
                waiting.set()

        with workbench.open(wb.study.store.path, progress=notice) as other:
            results.append(other.add("c", path).summary["added"])

    results = []
    thread = threading.Thread(target=second_writer)
    with wb.study.store.sole_writer():
        thread.start()
        assert waiting.wait(30)
        wb.add("c", path)
    thread.join()
    assert results == [0]
    assert contents(wb) == expected


def test_a_read_only_store_can_be_browsed_and_copied(tmp_path, path, expected):
    store = tmp_path / "expected.sqlite"
    store.chmod(0o444)
    if os.access(store, os.W_OK):
        pytest.skip("root may write to any file")
    with workbench.open(store) as bench:
        assert contents(bench) == expected
        assert bench.check().summary["ok"]
        with pytest.raises(WorkbenchError, match="read-only"):
            bench.add("d", path)
        bench.backup(tmp_path / "mine.sqlite")
    with workbench.open(tmp_path / "mine.sqlite") as mine:
        assert mine.add("d", path).summary["added"] == ROWS - 20


def test_no_file_is_overwritten_by_a_store_or_a_backup(wb, path):
    with pytest.raises(WorkbenchError, match="not a workbench store"):
        workbench.open(path)
    with pytest.raises(WorkbenchError, match="exists"):
        wb.backup(path)
    assert path.read_text() == reviews(1)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE unigram_counts SET count = count + 1 WHERE word1 = 5",
        "UPDATE bigram_packs SET word1 = word1 + 1",
        "DELETE FROM documents WHERE position = 7",
        "UPDATE holdings SET document_id = 1 WHERE position = 2",
        "UPDATE holdings SET position = 299 WHERE position = 2",
        "UPDATE documents SET text = 'other words' WHERE position = 2",
    ],
)
def test_check_finds_damage(wb, path, damage):
    wb.add("c", path)
    with closing(sqlite3.connect(wb.study.store.path)) as connection, connection:
        connection.execute(damage)
    assert not wb.check().summary["ok"]
