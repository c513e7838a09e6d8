"""The word counts that data/pack_counts.py prepares."""

from workbench_data import lexicons


def read_counts(name: str) -> dict[str, int]:
    """Each line holds a count and then every entry that has it."""
    counts: dict[str, int] = {}
    for line in lexicons.lines(name):
        count, *entries = line.split("\t")
        counts |= dict.fromkeys(entries, int(count))
    return counts
