"""Remarks on restaurants, each with one or two labels."""

import random

WORDS = {
    "food": ["soup", "bread", "tasty", "salty"],
    "price": ["bill", "cheap", "dear", "cost"],
    "service": ["waiter", "rude", "slow", "polite"],
    "the room": ["noisy", "cosy", "dark", "chairs"],
}
SPLITS = ["test", "train", "dev", "train"]
FILLERS = ["we", "went", "there", "again", "today", "with", "friends", "and", "it", "was"]


def remarks(count=200):
    """Every seventh has a word of a label that it lacks, and every ninth lacks the words of one."""
    chance = random.Random(0)
    for number in range(count):
        labels = set(chance.choices(list(WORDS), [4, 2, 3, 1], k=2))
        meant = sorted(labels)[number % 9 == 0 :]
        words = [word for label in meant for word in chance.sample(WORDS[label], 2)]
        if number % 7 == 0:
            words += chance.sample(WORDS[chance.choice(list(WORDS))], 2)
        text = " ".join([*chance.sample(FILLERS, 3), *words])
        yield {"text": text, "label": sorted(labels), "split": SPLITS[number % 4]}


def with_diners(bench):
    """Adds the corpus `diners`, and its run `tags`, which gives the last remark an extra label."""
    last = {"text": "tasty soup and a cheap bill", "label": ["food"], "split": "test"}
    bench.add("diners", documents=[*remarks(), last])
    bench.train("diners", name="tags", char_ngrams="none")
    return bench
