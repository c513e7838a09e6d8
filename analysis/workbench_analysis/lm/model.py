"""An n-gram model. Every smoothing is held in one interpolated form:

    P(w | h) = (count(h w) - D(count(h w))) / total(h) + backoff(h) · P(w | h')

where h' is h without its first word. A context that was never seen passes the lower order's
probability through unchanged, and below the unigrams lies a uniform `floor`. An n-gram that was
pruned has no count here: its count is still in total(h), and went to backoff(h).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.lm.trie import ABSENT, Level, locate
from workbench_analysis.lm.vocabulary import START, LmVocabulary


@dataclass(frozen=True)
class Order:
    """The n-grams of one length, with their part in the formula."""

    level: Level
    counts: Ints
    discounts: Floats
    """For counts of 0, 1, 2, and 3 or more."""
    totals: Floats
    """For each context. Infinite where the smoothing makes no use of the context."""
    backoffs: Floats

    def shares(self, ngrams: Ints | slice, contexts: Ints | int) -> Floats:
        """The formula's first term."""
        counts = self.counts[ngrams]
        shares: Floats = (counts - self.discounts.take(counts, mode="clip")) / self.totals[contexts]
        return shares


@dataclass(frozen=True)
class Link:
    """One order's step in the making of a probability."""

    context: list[str]
    count: int
    discount: float
    total: float
    """0 for a context never seen, and infinite for one that the smoothing passes over."""
    backoff: float
    lower: float
    probability: float


@dataclass(frozen=True)
class NgramModel:
    vocabulary: LmVocabulary
    orders: list[Order]
    floor: float

    @property
    def order(self) -> int:
        return len(self.orders)

    @cached_property
    def _unigrams(self) -> Floats:
        return self.distribution([])

    def probabilities(self, text: Ints) -> Floats:
        """P(token | the tokens before it in its sentence) through marked text; 1 for <s>."""
        probabilities = self._unigrams[text]
        ending_at = text  # The n-gram of the order below that ends at each place.
        for n, order in enumerate(self.orders[1:], 2):
            found, later = order.level.find(ending_at[:-1], text[1:]), probabilities[1:]
            mixed = later[found.order[found.starts]] * order.backoffs[found.contexts]
            if len(order.level):
                mixed += order.shares(found.ngrams, found.contexts) * (found.ngrams != ABSENT)
            later[found.order] = np.repeat(mixed, found.repeats)
            if n < self.order:
                ending_at = np.full(len(text), ABSENT, np.int32)
                ending_at[1:][found.order] = np.repeat(found.ngrams, found.repeats)
        probabilities[text == START] = 1
        return probabilities

    def described(self, n: int, ngrams: Ints) -> tuple[Ints, Floats]:
        """A row of words for each of these n-grams, and P(the last | the others).

        That is NaN where the smoothing passes over the context.
        """
        levels = [order.level for order in self.orders]
        own = levels[n - 1].contexts(ngrams)
        words = np.column_stack(
            [self.spell(n - 1, own), levels[n - 1].words[ngrams].astype(np.int32)]
        )
        probabilities = self._unigrams[words[:, -1]]
        for length, order in enumerate(self.orders[1:n], 2):
            contexts = own if length == n else locate(levels, words[:, -length:-1])
            endings = ngrams if length == n else order.level.children(contexts, words[:, -1])
            probabilities *= order.backoffs[contexts]
            probabilities += order.shares(endings, contexts)
        probabilities[np.isinf(self.orders[n - 1].totals[own])] = np.nan
        return words, probabilities

    def contexts(self, history: Sequence[int]) -> list[int]:
        """The empty context, then each longer ending of the history that the model has seen."""
        contexts = [0]
        for length in range(1, min(len(history), self.order - 1) + 1):
            context = 0
            for order, word in zip(self.orders, history[-length:], strict=False):
                context = order.level.child(context, word)
                if context == ABSENT:
                    return contexts
            contexts.append(context)
        return contexts

    def distribution(self, history: Sequence[int]) -> Floats:
        """P(w | history) for every word w."""
        probabilities = np.full(len(self.vocabulary), self.floor)
        probabilities[START] = 0
        for order, context in zip(self.orders, self.contexts(history), strict=False):
            followers = order.level.after(context)
            probabilities *= order.backoffs[context]
            probabilities[order.level.words[followers]] += order.shares(followers, context)
        return probabilities

    def chain(self, history: Sequence[int], word: int) -> list[Link]:
        """How P(word | history) is built, from the unigram up."""
        contexts = self.contexts(history)
        links: list[Link] = []
        lower = self.floor
        for length, order in enumerate(self.orders[: len(history) + 1]):
            words = [self.vocabulary.words[before] for before in history[len(history) - length :]]
            if length >= len(contexts) or not order.level.is_followed(contexts[length]):
                links.append(Link(words, 0, 0.0, 0.0, 1.0, lower, lower))
                continue
            context = contexts[length]
            ngram = order.level.child(context, word)
            count = 0 if ngram == ABSENT else int(order.counts[ngram])
            discount = float(order.discounts[min(count, 3)])
            total, backoff = float(order.totals[context]), float(order.backoffs[context])
            probability = (count - discount) / total + backoff * lower
            links.append(Link(words, count, discount, total, backoff, lower, probability))
            lower = probability
        return links

    def spell(self, n: int, ngrams: Ints) -> Ints:
        """A row of words for each of these n-grams."""
        words = np.empty((len(ngrams), n), np.int32, order="F")
        for place in reversed(range(n)):
            level = self.orders[place].level
            words[:, place], ngrams = level.words[ngrams], level.contexts(ngrams)
        return words

    def pack(self) -> dict[str, Any]:
        """All but its order and floor, as plain arrays."""
        arrays: dict[str, Any] = {"vocabulary": self.vocabulary.words}
        for n, order in enumerate(self.orders, 1):
            arrays |= {
                f"bounds{n}": order.level.bounds,
                f"words{n}": _narrowed(order.level.words),
                f"counts{n}": _narrowed(order.counts),
                f"discounts{n}": order.discounts,
                f"totals{n}": order.totals,
                f"backoffs{n}": order.backoffs,
            }
        return arrays

    @classmethod
    def unpack(cls, order: int, floor: float, arrays: Mapping[str, Any]) -> Self:
        vocabulary = LmVocabulary(arrays["vocabulary"])
        orders = [
            Order(
                Level(arrays[f"bounds{n}"], arrays[f"words{n}"], len(vocabulary)),
                *(arrays[f"{part}{n}"] for part in ("counts", "discounts", "totals", "backoffs")),
            )
            for n in range(1, order + 1)
        ]
        return cls(vocabulary, orders, floor)


def _narrowed(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(int(values.max(initial=0))), copy=False)
