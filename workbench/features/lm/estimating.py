"""What the commands that estimate a model share: their options, and what they say of it."""

from typing import Annotated, Any

from workbench.commands.about import MORE, About
from workbench.corpus import free_memory
from workbench_analysis.lm.pruning import MOST_NGRAMS, Thresholds, bytes_for_an_ngram, described
from workbench_analysis.lm.smoothing import FIXED_DISCOUNTS, HIGHEST_ORDER, Estimate
from workbench_analysis.lm.vocabulary import MARKS

Order = Annotated[
    int, About("Words in each n-gram.", least=1, most=HIGHEST_ORDER, label="Words in each n-gram")
]
Prune = Annotated[
    str | None,
    About(
        "Leave out n-grams seen at most so often, with a count for each order, such as 0,0,1. "
        f"Default: as little as leaves {MOST_NGRAMS:,} n-grams.",
        label="Prune",
        unset="only if it must",
        fold=MORE,
    ),
]


def most_ngrams(order: int, thresholds: Thresholds | None) -> int:
    """With a user's own thresholds, how many are left is known only once they are counted."""
    if thresholds is None:
        return MOST_NGRAMS
    return free_memory.free_bytes() // bytes_for_an_ngram(order)


def size_of(made: Estimate) -> dict[str, Any]:
    return {
        **({"prune": ",".join(map(str, made.thresholds))} if any(made.thresholds) else {}),
        "training_tokens": made.tokens,
        "vocabulary": len(made.model.vocabulary) - len(MARKS),
    }


def estimate_notices(made: Estimate, prune: str | None) -> list[str]:
    notices = []
    if made.fixed_discounts:
        notices.append(
            f"The text is too small or too repetitive to estimate discounts for order "
            f"{', '.join(map(str, made.fixed_discounts))}, so counts of 1, 2 and more are "
            f"discounted by {', '.join(map(str, FIXED_DISCOUNTS))} there."
        )
    if prune is None and any(made.thresholds):
        notices.append(
            f"The text has {sum(made.seen):,} different n-grams, too many to keep, so the "
            f"{described(made.thresholds)} were pruned. --prune chooses otherwise."
        )
    return notices
