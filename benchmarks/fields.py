"""Changing the values of 100,000 documents: one at a time, all at once, and undoing that."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle, islice

import workbench
from benchmarks.timing import Bench, Figure, timed

_DOCUMENTS = 100_000
_PRESSES = 200


def measure(bench: Bench) -> Iterator[Figure]:
    with workbench.open(bench.folder / "fields.sqlite") as wb:
        wb.train("tweets", name="run", model="multinomial-nb")
        lines = filter(str.strip, bench.text.read_text("utf-8").split("\n"))
        texts = (f"{line[:500]} {n}" for n, line in enumerate(islice(cycle(lines), _DOCUMENTS)))
        wb.add("c", documents=list(texts))
        applying = partial(wb.apply, "run", "c", field="guess")
        yield _figure("set a field of 100,000 documents", lambda: wb.set_field("c", "kind", "any"))
        yield _figure("undo that", lambda: wb.undo("c"))
        yield _figure("apply a run to them", applying)
        yield _figure("apply it again, with nothing new", applying)
        documents = count(wb.documents("c").rows[0]["document"], _DOCUMENTS // _PRESSES)
        yield _figure(
            "label one of them", lambda: wb.relabel(next(documents), "x", new=True), _PRESSES
        )
        yield _figure("undo one label", lambda: wb.undo("c"), _PRESSES)


def _figure(name: str, work: Callable[[], object], repeats: int = 1) -> Figure:
    start = time.process_time()
    seconds = timed(work, repeats)
    cpu = (time.process_time() - start) / repeats
    return Figure(name, seconds, note=f"CPU {cpu * 1000:,.1f} ms")
