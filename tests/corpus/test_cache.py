from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event

import numpy as np
import pytest

from workbench.corpus import cache, chunking, free_memory, loading
from workbench.corpus.cache import Cache, size_of
from workbench_storage import blocks

MB = 1_000_000


def made(held, *entries):
    """Ask for (name, megabytes) in turn; which had to be made."""
    names = []
    for name, size in entries:
        held.get(name, lambda name=name, size=size: names.append(name) or np.empty(size * MB, "B"))
    return "".join(names)


def test_what_was_used_longest_ago_goes_first(monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 2 * MB)
    assert made(Cache(), *((name, 1) for name in "abcadacdb")) == "abcdb"


@pytest.mark.parametrize("size", [4, 5, 9])
def test_a_large_entry_and_its_small_companions_all_stay(monkeypatch, size):
    monkeypatch.setattr(cache, "_MOST_BYTES", 5 * MB)
    held = Cache()
    assert made(held, *[("v", 1), ("S", size), ("h", 1)] * 3) == "vSh"
    assert made(held, *[("v", 1), ("T", size), ("h", 1)] * 3, ("S", size)) == "TS"


def test_it_gives_way_when_memory_is_short(monkeypatch):
    held = Cache()
    assert made(held, ("a", 30), ("b", 30), ("a", 30)) == "ab"
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 5 * MB)
    assert made(held, ("c", 30), ("a", 30), ("b", 30)) == "cb"


def test_arrays_are_counted_wherever_they_are_held():
    @dataclass
    class Holder:
        parts: object

    array = np.empty(80 * MB, "B")
    for value in [array], {"a": array}, (1, [{"a": Holder(array)}]), [array[:80_000]] * 1000:
        assert size_of(value) == pytest.approx(80 * MB, rel=0.01)
    assert size_of(["x" * 10_000] * 1000) == pytest.approx(10 * MB, rel=0.01)


@pytest.fixture
def reads(load, monkeypatch):
    """The runs of blocks that have been read from a corpus of ten blocks and 100,000 tokens."""
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 1)
    load("c", ["a b c " + "d " * 9_997] * 10)
    seen, read_tokens = [], blocks.read_tokens
    monkeypatch.setattr(blocks, "read_tokens", lambda *a: seen.append(a[2]) or read_tokens(*a))
    return seen


def test_a_stream_larger_than_the_cache_is_read_once(wb, reads, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 390_000)
    assert [wb.kwic("c", word).summary["hits"] for word in "abc"] == [10, 10, 10]
    assert len(reads) == 1


def test_more_chunks_than_fit_drive_nothing_out(wb, reads, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 300_000)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 10_000)
    selection = wb.study.select("c")
    kept = selection.cached("dear", lambda: np.empty(250_000, "B"))
    assert [selection.chunks().counts().sum() for _ in range(2)] == [100_000] * 2
    assert len(reads) == 20 and selection.cached("dear", list) is kept


def test_a_small_part_of_a_large_corpus_is_read_once(wb, reads, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 300_000)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 10_000)
    part = wb.study.select("c", "document in (2, 9, 10)")
    assert [part.chunks().counts().sum() for _ in range(3)] == [30_000] * 3
    assert len(reads) == 3


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_work_that_another_thread_has_begun_is_waited_for(is_cancelled):
    held, has_begun, is_awaited = Cache(), Event(), Event()

    def slowly():
        has_begun.set()
        is_awaited.wait(20)
        return 1 / 0 if is_cancelled else "theirs"

    with ThreadPoolExecutor(1) as pool:
        pool.submit(held.get, "key", slowly, list)
        has_begun.wait(20)
        found = held.get("key", lambda: "own", is_awaited.set)
    assert found == ("own" if is_cancelled else "theirs")
