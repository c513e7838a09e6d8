"""Seven million generated reviews in 8 GB, beside a tenth of them and 10 million tokens.

It needs Linux, 30 GB of disk and about 30 minutes.
"""

import json
import statistics
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import workbench
from benchmarks.capped import Capped
from benchmarks.driving import key_times
from benchmarks.generated import write_reviews
from benchmarks.interfaces import launch_figure
from benchmarks.timing import Bench, Figure
from workbench.commands.parser import split_command

SMALL, TENTH, WHOLE = 10, 90, 900
"""Millions of tokens."""
Stores = dict[int, Path]

_TOKENS_IN_A_DAY, _DAYS = 200_000, 12
_NEARLY_LINEAR = 1 / 1.5
_PART = "--where 'stars<=2'"
PASSES = (
    "kwic c the --format json --limit 20",
    f"freq c {_PART}",
    f"freq c --n 3 {_PART}",
    f"collocations c {_PART}",
    f"keywords c {_PART}",
    f"trends c good waiter {_PART}",
    "train c --name bayes --model multinomial-nb",
    "train c --name default",
    "errors default",
    "apply default c",
    "embed c --name space",
    "lm c --name trigrams",
)


def measure(bench: Bench) -> Iterator[Figure]:
    stores = {size: bench.folder / f"{size}M.sqlite" for size in (SMALL, TENTH, WHOLE)}
    yield from adding(stores)
    yield from first_pages(stores)
    for command in PASSES:
        yield beside_a_tenth(stores, command)
    yield from appending(stores)


def adding(stores: Stores) -> Iterator[Figure]:
    for size, store in stores.items():
        write_reviews(store.with_suffix(".json"), size * 10**6)
    small = _median([_add(stores[SMALL]) for _ in "abcde"])
    tenth, whole = _add(stores[TENTH]), _add(stores[WHOLE], is_killed=True)
    with workbench.open(stores[WHOLE]) as opened:
        [[text]] = map(dict.values, opened.sql("SELECT sum(length(text)) FROM documents"))
        types = " / ".join(f"{len(opened.freq('c', n=n)):,}" for n in (1, 2, 3))
    note = f"{types} 1-3-grams; the store is {stores[WHOLE].stat().st_size / text:.2f}x the text"
    for size, run in ((SMALL, small), (TENTH, tenth)):
        peer, seconds = f"{WHOLE // size} times that of {size}M", run.seconds * WHOLE / size
        yield _figure("add, killed once and resumed", whole, peer, seconds, _NEARLY_LINEAR, note)


def _add(store: Path, *, is_killed: bool = False) -> Capped:
    """To a new store."""
    store.unlink(missing_ok=True)
    words = ("add", "c", store.with_suffix(".json"), "--label", "stars")
    runs = [Capped.run(store, *words, kill_at=("Loading", 0.5))] if is_killed else []
    runs.append(Capped.run(store, *words))
    return replace(
        max(runs, key=lambda run: run.silence),
        seconds=sum(run.seconds for run in runs),
        megabytes=max(run.megabytes for run in runs),
    )


def first_pages(stores: Stores) -> Iterator[Figure]:
    for command in ("kwic c waiter", "kwic c the --format csv --limit 20", "freq c --n 3"):
        small, whole = (
            _median([_run(stores[s], command) for _ in "abcde"]) for s in (SMALL, WHOLE)
        )
        yield _figure(f"`{command}`", whole, f"at {SMALL}M", small.seconds, 1 / 3)
    yield launch_figure(f"{WHOLE}M tokens", stores[WHOLE])
    for command in ("kwic c waiter", "freq c"):
        small_keys, whole_keys = (key_times(stores[size], command) for size in (SMALL, WHOLE))
        for key, seconds in whole_keys.items():
            yield Figure(f"{key} in `{command}`", seconds, f"at {SMALL}M", small_keys[key], 0.5)


def beside_a_tenth(stores: Stores, command: str) -> Figure:
    if trains := command.startswith("train"):
        command += " --format json"
    tenth, whole = (_run(stores[size], command) for size in (TENTH, WHOLE))
    note = ""
    if trains:
        accuracies = (json.loads(run.output)["summary"]["accuracy"] for run in (whole, tenth))
        note = "accuracy {:.2%} against {:.2%}".format(*accuracies)
    peer = "ten times that of a tenth"
    return _figure(f"`{command}`", whole, peer, 10 * tenth.seconds, _NEARLY_LINEAR, note)


def appending(stores: Stores) -> Iterator[Figure]:
    *days, last = (stores[SMALL].with_name(f"day-{day}.json") for day in range(_DAYS + 1))
    for day, path in enumerate([*days, last]):
        write_reviews(path, _TOKENS_IN_A_DAY, first=8_000_000 + 10_000 * day)
    small, whole = (
        [Capped.run(stores[size], "add", "c", path, "--label", "stars") for path in days]
        for size in (SMALL, WHOLE)
    )
    note = f"the slowest of {_DAYS} days took {max(run.seconds for run in whole):.2f} s"
    seconds = _median(small).seconds
    yield _figure("add a day's reviews", _median(whole), f"at {SMALL}M", seconds, 1 / 1.5, note)
    for when in ("those days", "one more"):
        for command in ("freq c", "freq c --n 2", "freq c --n 3"):
            yield _figure(f"`{command}` after {when}", _run(stores[WHOLE], command))
        Capped.run(stores[WHOLE], "add", "c", last, "--label", "stars")


def _run(store: Path, command: str) -> Capped:
    return Capped.run(store, *split_command(command))


def _median(runs: list[Capped]) -> Capped:
    middle = statistics.median_low(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == middle)


def _figure(
    work: str,
    run: Capped,
    peer: str = "",
    peer_seconds: float | None = None,
    target: float | None = None,
    note: str = "",
) -> Figure:
    silence = f"silent for {run.silence:.2f} s after {run.silent_after}"
    notes = "; ".join(filter(None, (note, silence)))
    return Figure(work, run.seconds, peer, peer_seconds, target, run.megabytes, notes)
