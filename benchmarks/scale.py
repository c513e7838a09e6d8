"""100 million tokens of generated reviews, beside 10 million and 1 million. Needs 5 GB of disk."""

from collections.abc import Iterator

import workbench
from benchmarks.driving import WORKLOAD, key_times, shell_figures
from benchmarks.generated import write_reviews
from benchmarks.interfaces import launch_figure
from benchmarks.timing import Bench, Figure, cli

MILLIONS = (1, 10, 100)


def measure(bench: Bench) -> Iterator[Figure]:
    stores, each_token = {}, {}
    for millions in MILLIONS:
        source, store = bench.folder / "reviews.json", bench.folder / f"{millions}.sqlite"
        write_reviews(source, millions * 10**6)
        seconds, peak = cli(store, "add", "c", source, "--label", "stars")
        stores[millions], each_token[millions] = store, seconds / millions
        with workbench.open(store) as opened:
            sizes = " / ".join(f"{len(opened.freq('c', n=n).rows):,}" for n in (1, 2, 3))
            text = opened.sql("SELECT sum(length(CAST(text AS BLOB))) AS n FROM documents").rows[0][
                "n"
            ]
        size = store.stat().st_size
        note = f"{sizes} 1-3-grams; store {size / 1e6:,.0f} MB, {size / text:.2f}x the text"
        yield Figure(f"add {millions}M tokens", seconds, megabytes=peak, note=note)
    yield Figure(
        "add: each million tokens of 100M", each_token[100], "of 10M", each_token[10], 1 / 1.5
    )

    yield launch_figure("100M tokens", stores[100])
    for command in ("kwic c the", "freq c"):
        small, large = key_times(stores[1], command), key_times(stores[100], command)
        for key in small:
            yield Figure(
                f"100M: the key {key} in `{command}`", large[key], "on 1M", small[key], 0.5
            )
    workload = [command.format(common="the", rare="waiter") for command in WORKLOAD]
    yield from shell_figures("10M", stores[10], workload)
    yield from shell_figures("100M", stores[100], workload)
