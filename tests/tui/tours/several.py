"""A run that gives a document several labels."""

from tests.diners import with_diners
from tests.tui.tours import Stop


def prepare(bench, folder):
    with_diners(bench)


STOPS = [
    Stop("several-run", "scores tags", shows="micro F1"),
    Stop("several-one-label", "scores tags", "tab tab enter", "not food"),
    Stop("several-mistakes", "errors tags", shows="needs"),
    Stop("several-what-if", "predict tags 'tasty soup, rude waiter'", shows="says food, service"),
    Stop("several-explain", "explain tags 'tasty soup'", "greater_than_sign", "not said"),
]
