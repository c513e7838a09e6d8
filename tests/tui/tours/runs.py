"""A run's pages, with two classes and with many that have long names."""

import random

from tests.reviews import review_documents
from tests.tui.tours import Stop

DESKS = [
    f"{area} / {matter}"
    for area in ("Credit card or prepaid card", "Mortgage", "Checking or savings account")
    for matter in (
        "opening", "closing", "fees", "interest", "fraud", "late payment", "statements",
        "customer service", "advertising", "wrong information",
    )
]  # fmt: skip
SETUP = [
    "train reviews --name nb --model bernoulli-nb --test-last 5",
    "train reviews --name sums --preset tweet-frequencies --test-last 5",
    "train desks --name thirty --model multinomial-nb",
    "train desks --name ten --model multinomial-nb --where area=0 --test 0.3",
    "train desks --name rough --model multinomial-nb --alpha 0.001",
]


def complaints():
    chance = random.Random(0)
    words = " ".join(DESKS).lower().replace("/", "").split()
    for number in range(900):
        desk = DESKS[number % 30]
        own = chance.sample(desk.lower().replace("/", "").split(), 2)
        text = " ".join(["I write about", *own, "and", *chance.sample(words, 2)])
        yield {"text": text, "label": desk, "area": number % 30 // 10}


def prepare(bench, folder):
    reviews = [{"text": each.text, "label": each.label} for each in review_documents()]
    bench.add("reviews", documents=reviews)
    bench.add("desks", documents=list(complaints()))


STOPS = [
    Stop("run", "scores nb", shows="baseline"),
    Stop("run-ten", "scores ten", "tab", "confusion matrix"),
    Stop("run-thirty", "scores thirty", "tab tab", "words for it"),
    Stop("confusion", "confusion thirty", shows="commonest mistakes"),
    Stop("confidence", "reliability thirty", shows="right"),
    Stop("mistakes", "errors thirty", shows="towards"),
    Stop("mistakes-matrix", "errors ten", "tab", "true\\said"),
    Stop("what-if", "predict thirty 'mortgage fees'", shows="towards"),
    Stop("weights", "weights ten", shows="for "),
    Stop("usage", "usage thirty fees", shows="fees"),
    Stop("tuning", "tune thirty", shows="train with α"),
    Stop("run-comparison", "compare rough thirty", shows="macro F1"),
    Stop("slices", "slices thirty --false-discovery 1", shows="error rate"),
    Stop("explain", "explain sums 'a warm but dull film'", shows="z = θ·x"),
    Stop("pipeline", "pipeline sums 'RT @ann A warm film!'", shows="vocabulary"),
    Stop("feature-matrix", "feature-matrix sums", shows="sum(pos)"),
    Stop("theta", "theta nb", shows="bias"),
]
