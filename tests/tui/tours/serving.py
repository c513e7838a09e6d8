"""Using a classifier: on other documents and files, and as a model file."""

import random

from tests.reviews import BLAME, PRAISE, THINGS
from tests.tui.tours import Stop

SETUP = [
    "train films --name first",
    "evaluate first series --name on-series",
    "export-model first first.model",
    "import-model first.model --name brought",
]


def reviews(things, count):
    chance = random.Random(count)
    for number in range(count):
        own, other = (PRAISE, BLAME) if number % 2 else (BLAME, PRAISE)
        words = (
            chance.choice([*own * 8, *other]),
            chance.choice(things),
            chance.choice([*own * 2, *other]),
        )
        text = "A {} {}, and {} after {} minutes".format(*words, number)
        yield {"text": text, "label": "pos" if number % 2 else "neg"}


def prepare(bench, folder):
    bench.add("films", documents=list(reviews(THINGS, 300)))
    bench.add("series", documents=list(reviews(["pilot", "episode", "cast", "cast"], 200)))
    (folder / "new.csv").write_text("shop,review\nnorth,A warm story\nsouth,\neast,So dull\n")


STOPS = [
    Stop("evaluation", "scores on-series", shows="drifted"),
    Stop("evaluation-mistakes", "errors on-series", shows="towards"),
    Stop("evaluate-form", "evaluate first", shows="True labels in"),
    Stop("drift", "drift on-series", shows="unknown"),
    Stop("drift-lines", "drift on-series", "enter", "times, in"),
    Stop("exported", "export-model first again.model --overwrite", shows="load_model"),
    Stop("imported", "import-model first.model --name again --replace", shows="phrases"),
    Stop("file-predictions", "predict brought --file new.csv", shows="north"),
    Stop("imported-at-home", None, "slash b r o u", "scores on a corpus"),
]
