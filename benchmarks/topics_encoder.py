"""The figures of `topics` with the default encoder, which is downloaded and then reads Brown."""

from collections.abc import Iterator

from benchmarks.timing import Bench, Figure, Skipped
from benchmarks.topics import trials
from workbench.pretrained.identity import has_extra


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    if not has_extra():
        yield Skipped("topics with an encoder", "the extra [neural] is not installed")
        return
    for trial in trials(bench, ["brown"]):
        yield from trial.with_encoder()
