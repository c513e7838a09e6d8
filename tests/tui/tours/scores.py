"""The pages that judge a run further: ordered classes, thresholds and learning curves."""

import random

from tests.tui.tours import Stop

MOODS = ["awful", "poor", "fair", "good", "great"]
THINGS = ["soup", "bread", "waiter", "terrace", "bill", "music", "coffee", "queue"]
SETUP = [
    "train cafes --name stars --model multinomial-nb",
    "train cafes --name cross --model multinomial-nb --map '1,2=cross 3,4,5=calm'",
]


def rated(count, name=lambda rank: rank + 1):
    """Texts whose words are those of their rating, or of one near it."""
    chance = random.Random(0)
    for number in range(count):
        rank = number % 5
        moods = [MOODS[min(max(round(chance.gauss(rank, 1.2)), 0), 4)] for _ in range(3)]
        phrases = (f"{mood}{chance.randrange(8)} {chance.choice(THINGS)}" for mood in moods)
        yield {"text": ", ".join(phrases), "label": name(rank)}


def prepare(bench, folder):
    bench.add("cafes", documents=list(rated(1000)))


STOPS = [
    Stop("run-stars", "scores stars", shows="weighted κ"),
    Stop("threshold", "threshold cross --precision 0.9", "right right", "true negatives"),
    Stop("threshold-stored", "threshold stars --label 5", "3 ctrl+s", "stored: 0."),
    Stop("threshold-missed", "threshold cross", "down enter", "probability"),
    Stop("learning-curve", "learning-curve stars", shows="points of accuracy"),
    Stop("confidence-plot", "reliability stars", shows="chance explains"),
]
