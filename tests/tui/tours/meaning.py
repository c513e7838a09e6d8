"""Search, maps and labelling with an encoder."""

from tests.features.labels.test_labelling_by_meaning import CLASSES, KINDS
from tests.features.vectors.test_by_meaning import DIARY
from tests.tui.tours import Stop


def prepare(bench, folder):
    bench.add("diary", documents=[*KINDS, DIARY])


STOPS = [
    Stop("meaning-search", "search diary 'profit on a loan' --encoder", shows="… The bank"),
    Stop("meaning-passage", "search diary profit --encoder", "enter", shows="┃"),
    Stop("meaning-map", "map diary --k 3 --encoder", shows="●"),
    Stop("meaning-label", f"label diary --classes {CLASSES} --encoder", shows="classes' names"),
]
