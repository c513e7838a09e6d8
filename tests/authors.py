"""Made-up authors, each with rates of their own for the same words, and the textbook's Delta."""

import random
from collections import Counter
from math import sqrt
from statistics import fmean, stdev

_TEXT = "the of and to a in that it is was he she upon on by while whilst there enough also"
WORDS = _TEXT.split()
AUTHORS = ("Ash", "Birch", "Cedar")


def text_by(author, seed, length=2100):
    habits, chance = random.Random(author), random.Random(f"{author}{seed}")
    weights = [habits.uniform(0.3, 2) / rank for rank, _ in enumerate(WORDS, 1)]
    words = chance.choices(WORDS, weights, k=length)
    words[:3] = [f"name{'xyz'[seed % 3]}"] * 3
    return " ".join(word + ", 1811." * (at % 9 == 8) for at, word in enumerate(words))


def books(each=(3, 3, 3)):
    return [
        {"text": text_by(author, number), "label": author, "title": f"{author} {number}"}
        for author, count in zip(AUTHORS, each, strict=True)
        for number in range(count)
    ]


DISPUTED = {"text": text_by("Birch", 9).replace(" upon", ""), "title": "Disputed"}


def plain_z(reference, mfw, culling=0, stop=()):
    """The words, and the way from a text to its z-scores."""

    def counted(text):
        return Counter(word for word in text.replace(",", "").split() if word.isalpha())

    counts = list(map(counted, reference))
    totals = sum(counts, Counter())
    words = [w for w in totals if 100 * sum(w in c for c in counts) >= culling * len(counts)]
    words = sorted(set(words) - set(stop), key=lambda word: (-totals[word], word))[:mfw]
    rates = {word: [count[word] / count.total() for count in counts] for word in words}

    def z(text):
        own = counted(text)
        return [
            (own[word] / own.total() - fmean(each)) / stdev(each) if stdev(each) else 0
            for word, each in rates.items()
        ]

    return words, z


def plain_delta(first, second, distance="burrows"):
    pairs = list(zip(first, second, strict=True))
    if distance == "burrows":
        return fmean(abs(a - b) for a, b in pairs)
    lengths = sqrt(sum(a * a for a in first) * sum(b * b for b in second))
    return 1 - sum(a * b for a, b in pairs) / lengths
