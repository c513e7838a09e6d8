"""Any amount of Yelp-shaped JSON Lines whose vocabulary and n-grams keep growing.

Each review is a walk through the bundled film reviews that now and then jumps to another use of the
word it is at, in a review of the same rating, which makes new trigrams. A few words are drawn
from an endless Zipf distribution, which makes new words and bigrams.
"""

import json
from pathlib import Path

import numpy as np

from workbench_analysis.stream import intern
from workbench_analysis.text.tokenizers import get_tokenizer
from workbench_data.corpora import BUNDLED

_JUMP, _NEW_WORD, _ZIPF = 0.5, 0.025, 1.15
_REVIEWS_AT_A_TIME = 10_000
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


def _made_up(number: int) -> str:
    return (_made_up(number // 70) if number >= 70 else " q") + _SYLLABLES[number % 70]


def write_reviews(path: Path, tokens: int, mean_length: int = 140) -> None:
    real = list(BUNDLED["movie-reviews"].documents())
    stream = get_tokenizer("default").encode([review.text for review in real])
    stars = np.array([5 if review.label == "pos" else 1 for review in real])
    keys = stream.ids * 8 + np.repeat(stars, np.diff(stream.document_bounds))
    by_key, uses = np.argsort(keys, kind="stable"), np.bincount(keys)
    first_use = np.cumsum(uses) - uses
    attached = {".", ",", "!", "?", "n't", "'s"}
    spelled = np.array([word if word in attached else f" {word}" for word in stream.words], object)

    bounds = stream.document_bounds
    chance, written, number = np.random.default_rng(0), 0, 0
    with path.open("w", encoding="utf-8") as file:
        while written < tokens:
            picked = chance.integers(len(real), size=_REVIEWS_AT_A_TIME)
            lengths = chance.integers(mean_length // 4, 7 * mean_length // 4 + 1, len(picked))
            at, steps = chance.integers(bounds[picked], bounds[picked + 1]), []
            for _ in range(lengths.max()):
                steps.append(stream.ids[at])
                other = by_key[first_use[keys[at]] + chance.integers(uses[keys[at]])]
                at = (np.where(chance.random(len(at)) < _JUMP, other, at) + 1) % len(stream)
            words = spelled[np.array(steps).T]
            is_new = chance.random(words.shape) < _NEW_WORD
            ids, drawn = intern(chance.zipf(_ZIPF, is_new.sum()).tolist())
            words[is_new] = np.array([_made_up(n % 70**5) for n in drawn], object)[ids]
            for row, length, source in zip(words, lengths.tolist(), picked.tolist(), strict=True):
                if written >= tokens:
                    break
                review = {
                    "review_id": f"r{number:021}",
                    "user_id": f"u{number * 7919 % 200_003:021}",
                    "business_id": f"b{number % 15_013:021}",
                    "stars": float(stars[source]),
                    "useful": number % 5,
                    "text": "".join(row[:length]).strip(),
                    "date": f"{2005 + number % 17}-{1 + number % 12:02}-{1 + number % 28:02}",
                }
                file.write(json.dumps(review) + "\n")
                written, number = written + length, number + 1
