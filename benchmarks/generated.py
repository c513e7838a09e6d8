"""Any amount of Yelp-shaped JSON Lines whose vocabulary and n-grams keep growing as Yelp's do.

Each review is a walk through the bundled film reviews. It often hops to another use of the word it
is at, which makes new trigrams, and now and then leaps anywhere, which makes new bigrams. Both land
in a good film's review the more often the more stars it has, so its stars can be learnt, but not
for certain. A few words are drawn from an endless Zipf distribution, which makes new words.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson

from workbench_analysis.arrays import Ints
from workbench_analysis.stream import intern
from workbench_analysis.text.tokenizers import get_tokenizer
from workbench_data.corpora import BUNDLED

_HOP, _LEAP, _NEW_WORD, _ZIPF = 0.45, 0.06, 0.025, 1.2
_SHARES_OF_STARS = (0.15, 0.08, 0.10, 0.21, 0.46)
_REVIEWS_AT_A_TIME = 10_000
_USERS, _BUSINESSES, _YEARS = 1_987_897, 150_343, 17
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
_ENDS, _ATTACHED = {".", "!", "?"}, {".", "!", "?", ",", "n't", "'s"}


def write_reviews(path: Path, tokens: int, mean_length: int = 129, first: int = 0) -> None:
    """Reviews are numbered from `first`, and another `first` gives other reviews."""
    chance, walker, written = np.random.default_rng(first), _Walker(), 0
    with path.open("wb") as file:
        for number, (text, length, stars) in enumerate(walker.reviews(chance, mean_length), first):
            if written >= tokens:
                break
            file.write(orjson.dumps(_review(number, text, stars), option=orjson.OPT_APPEND_NEWLINE))
            written += length


def _review(number: int, text: str, stars: int) -> dict[str, object]:
    day = f"{2005 + number % _YEARS}-{1 + number % 12:02}-{1 + number // 12 % 28:02}"
    return {
        "review_id": f"r{number:021}",
        "user_id": f"u{number * 7919 % _USERS:021}",
        "business_id": f"b{number % _BUSINESSES:021}",
        "stars": float(stars),
        "useful": number % 5,
        "funny": number % 3,
        "cool": number % 2,
        "text": text,
        "date": f"{day} {number % 23:02}:{number % 59:02}:{number % 53:02}",
    }


def _made_up(number: int) -> str:
    return (_made_up(number // 70) if number >= 70 else " q") + _SYLLABLES[number % 70]


class _Walker:
    def __init__(self) -> None:
        real = list(BUNDLED["movie-reviews"].documents())
        stream = get_tokenizer("default").encode([review.text for review in real])
        is_good = np.repeat([each.label == "pos" for each in real], np.diff(stream.document_bounds))
        self._ids, self._keys = stream.ids, 2 * stream.ids + is_good
        self._by_key, self._by_verdict = np.argsort(self._keys), np.argsort(is_good)
        self._uses = np.bincount(self._keys, minlength=2 * len(stream.words))
        self._first_use = np.cumsum(self._uses) - self._uses
        self._verdict_bounds = np.cumsum([0, *np.bincount(is_good)])
        spelled = [word if word in _ATTACHED else f" {word}" for word in stream.words]
        self._spelled = np.array(
            [spelled, [word[:2].upper() + word[2:] for word in spelled]], object
        )
        self._is_end = np.array([word in _ENDS for word in stream.words])

    def reviews(
        self, chance: np.random.Generator, mean_length: int
    ) -> Iterator[tuple[str, int, int]]:
        """Each text, with its tokens and its stars, without end."""
        while True:
            stars = chance.choice(5, _REVIEWS_AT_A_TIME, p=_SHARES_OF_STARS) + 1
            lengths = chance.integers(mean_length // 4, 7 * mean_length // 4 + 1, len(stars))
            words = self._words(chance, self._walks(chance, (stars - 1) / 4, int(lengths.max())))
            for row, length, given in zip(words, lengths.tolist(), stars.tolist(), strict=True):
                yield "".join(row[:length]).strip(), length, given

    def _walks(self, chance: np.random.Generator, liking: np.ndarray, length: int) -> Ints:
        steps, at = [], None
        for _ in range(length):
            verdict = (chance.random(len(liking)) < liking).astype(int)
            bounds = self._verdict_bounds
            anywhere = self._by_verdict[chance.integers(bounds[verdict], bounds[verdict + 1])]
            if at is not None:
                keys, luck = 2 * self._ids[at] + verdict, chance.random(len(at))
                keys = np.where(self._uses[keys] > 0, keys, self._keys[at])
                other = self._by_key[self._first_use[keys] + chance.integers(self._uses[keys])]
                onward = (np.where(luck < _HOP, other, at) + 1) % len(self._ids)
                anywhere = np.where(luck > 1 - _LEAP, anywhere, onward)
            steps.append(self._ids[at := anywhere])
        return np.array(steps).T

    def _words(self, chance: np.random.Generator, ids: Ints) -> list[list[str]]:
        opens_sentence = np.roll(self._is_end[ids], 1, axis=1)
        opens_sentence[:, 0] = True
        words = self._spelled[opens_sentence.astype(int), ids]
        is_new = chance.random(ids.shape) < _NEW_WORD
        places, drawn = intern(chance.zipf(_ZIPF, is_new.sum()).tolist())
        words[is_new] = np.array([_made_up(n % 70**5) for n in drawn], object)[places]
        return words.tolist()
