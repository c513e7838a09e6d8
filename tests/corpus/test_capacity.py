import threading

import pytest

from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench.corpus import selection
from workbench_analysis.batching import interruptibly, one_ahead


def test_work_that_cannot_fit_suggests_a_sample_that_does(wb, load, monkeypatch):
    load("c", [f"a b c{n} d" for n in range(200)])
    monkeypatch.setattr(selection, "_SURELY_FREE", 0)
    monkeypatch.setattr(selection, "free_bytes", lambda: 10_000)
    with pytest.raises(WorkbenchError, match="of order 3 needs about") as refusal:
        wb.lm("c", name="m")
    wb.study.run(parse_command(refusal.value.hint.split("`")[1]))
    texts = [row["text"] for row in wb.documents("sample").rows]
    assert len(set(texts)) == 62 and texts[-1] != "a b c61 d"
    assert wb.lm("sample", name="m").summary["order"] == 3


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


def test_working_ahead_keeps_order_and_faults():
    ahead = one_ahead(6 // n for n in (1, 2, 0))
    assert [next(ahead), next(ahead)] == [6, 3]
    with pytest.raises(ZeroDivisionError):
        next(ahead)
