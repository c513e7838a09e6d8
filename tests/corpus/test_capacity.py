import threading
import weakref
from concurrent.futures import CancelledError

import pytest

from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench.corpus import free_memory, selection
from workbench_analysis.threads import attended, interruptibly, one_ahead
from workbench_data.documents import Document


def test_work_that_cannot_fit_suggests_a_sample_that_does(wb, load, monkeypatch):
    load("c", [f"a b c{n} d" for n in range(200)])
    monkeypatch.setattr(free_memory, "SURELY_FREE", 0)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 10_000)
    with pytest.raises(WorkbenchError, match="of order 3 needs about") as refusal:
        wb.study.run(parse_command("lm c --name m"))
    wb.study.run(parse_command(refusal.value.hint.split("`")[1]))
    texts = [row["text"] for row in wb.documents("sample").rows]
    assert len(set(texts)) == 26 and texts[-1] != "a b c25 d"
    assert wb.lm("sample", name="m").summary["order"] == 3


@pytest.mark.parametrize(
    "line",
    [
        "search c a",
        "embed-documents c --name e",
        "embed c --name e --min-count 1",
        "topics c --name t",
        "cluster c",
        "keywords c --where label=x --n 3",
        "freq c --n 4",
        "collocations c --n 3",
    ],
)
def test_every_way_to_large_work_is_guarded(wb, load, monkeypatch, line):
    load("c", [Document(f"a b c{n} d", "xy"[n % 2]) for n in range(200)])
    monkeypatch.setattr(free_memory, "SURELY_FREE", 0)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 9 * 800)
    assert wb.kwic("c", "a").summary["hits"] == 200
    with pytest.raises(WorkbenchError, match="needs about"):
        wb.study.run(parse_command(line))


def test_counting_that_an_add_had_no_room_for_is_done_by_the_next(wb, write, monkeypatch):
    path = write("a.txt", "a b c d " * 200)
    with monkeypatch.context() as short:
        short.setattr(free_memory, "SURELY_FREE", 0)
        short.setattr(free_memory, "free_bytes", lambda: 9 * 800)
        with pytest.raises(WorkbenchError, match="counting their n-grams needs"):
            wb.add("c", path)
    assert wb.add("c", path).summary["added"] == 0
    assert wb.sql("SELECT sum(count) AS n FROM unigram_counts").rows[0]["n"] == 800


def test_the_cache_is_emptied_before_work_is_refused(wb, load, monkeypatch):
    selection = wb.study.select(load("c", ["a b"]))
    stream = weakref.ref(selection.stream().ids)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 0 if stream() is not None else 10**9)
    selection.check_room("Work", 10**8)
    assert stream() is None


def test_running_out_of_memory_all_the_same_is_explained(wb, load, monkeypatch):
    load("c", ["a b"])
    monkeypatch.setattr(selection.blocks, "read_tokens", lambda *_: bytearray(2**62))
    with pytest.raises(WorkbenchError, match="not enough memory"):
        wb.lm("c", name="m")


def test_a_long_library_call_can_be_left():
    release = threading.Event()

    def cancel():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interruptibly(release.wait, cancel)
    release.set()
    with pytest.raises(ZeroDivisionError):
        interruptibly(lambda: 1 / 0, lambda: None)


def test_attended_work_is_reported_while_it_is_silent_and_stops_when_it_is_left():
    release, ended, heard = threading.Event(), threading.Event(), []

    def work(progress):
        progress("Sorting", 1, 2)
        release.wait()
        with pytest.raises(CancelledError):
            progress("Sorting", 2, 2)
        ended.set()

    def cancel_the_second(*report):
        heard.append(report)
        if len(heard) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        attended(work, cancel_the_second)
    release.set()
    assert ended.wait(30) and heard == [("Sorting", 1, 2)] * 2
    with pytest.raises(ZeroDivisionError):
        attended(lambda _: 1 / 0, cancel_the_second)


def test_working_ahead_keeps_order_and_faults():
    ahead = one_ahead(6 // n for n in (1, 2, 0))
    assert [next(ahead), next(ahead)] == [6, 3]
    with pytest.raises(ZeroDivisionError):
        next(ahead)
