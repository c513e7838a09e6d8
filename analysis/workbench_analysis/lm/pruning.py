"""Which n-grams a model leaves out: for each order, those seen no more often than a threshold."""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from workbench_data.errors import WorkbenchError

Thresholds = tuple[int, ...]
"""One for each order, from the unigrams up."""

MOST_NGRAMS = 100_000_000
"""Of two words or more, unless thresholds are given. So many can be estimated within 8 GB."""
_NGRAMS_IN_100M = (0, 5e6, 30e6, 80e6, 150e6)
_MOST_BYTES_FOR_COUNTING = 350_000_000
_SHARE_OF_COMMONEST = 0.07


def ladder(order: int) -> Iterator[Thresholds]:
    """Ever more pruning, the longest n-grams first: 0 0 0, 0 0 1, 0 1 1, 0 1 2, 0 2 2, ..."""
    for rung in count():
        yield (0, *((rung + above) // (order - 1) for above in range(order - 1)))


def read_thresholds(text: str, order: int) -> Thresholds:
    """As KenLM's --prune has them: the last stands for any higher orders too."""
    remedy = "Give a count for each order, such as 0,0,1, or just 0 to keep everything."
    pieces = text.replace(",", " ").split()
    if not pieces or not all(piece.isdecimal() and len(piece) < 10 for piece in pieces):
        raise WorkbenchError(f"--prune takes counts, and {text!r} is not a list of them.", remedy)
    given = list(map(int, pieces))
    if len(given) > order:
        raise WorkbenchError(
            f"A model of order {order} has no {len(given)}-grams to prune.", remedy
        )
    if given[0]:
        raise WorkbenchError("Single words are never pruned, so the first count is 0.", remedy)
    if any(higher < lower for lower, higher in pairwise(given)):
        raise WorkbenchError(
            "The counts of --prune cannot fall: an n-gram that is kept needs its shorter parts.",
            remedy,
        )
    return (*given, *[given[-1]] * (order - len(given)))


def described(thresholds: Sequence[int]) -> str:
    """Such as "2-grams seen once and 3-grams seen up to 2 times"."""
    *others, last = (
        f"{n}-grams seen {'once' if most == 1 else f'up to {most:,} times'}"
        for n, most in enumerate(thresholds, 1)
        if most
    )
    return f"{', '.join(others)} and {last}" if others else last


def bytes_for_an_ngram(order: int) -> int:
    """At the peak of estimating a model of this order."""
    return 6 * order + 4


def estimating_bytes(tokens: int, order: int, thresholds: Thresholds | None) -> int:
    """For counting, and for as many n-grams as so many tokens of reviews leave."""
    ngrams = min(_NGRAMS_IN_100M[order - 1] * (tokens / 1e8) ** 0.8, tokens * (order - 1))
    if thresholds is None:
        ngrams = min(ngrams, MOST_NGRAMS)
    else:
        ngrams /= 1 + 3 * thresholds[-1]
    counting = min(tokens * 10 * order, _MOST_BYTES_FOR_COUNTING * order)
    # The n-grams after the commonest word are counted together. Over three words take more keys.
    commonest = tokens * _SHARE_OF_COMMONEST * (0, 12, 12, 55, 65)[order - 1]
    return int(counting + commonest + ngrams * bytes_for_an_ngram(order))
