"""A run with an encoder: its form, its scores and its reasons."""

from tests.reviews import THINGS
from tests.tui.tours import Stop
from tests.tui.tours.serving import reviews

SETUP = ["train films --name meant --model encoder"]


def prepare(bench, folder):
    bench.add("films", documents=list(reviews(THINGS, 200)))


STOPS = [
    Stop("encoder-form", "train films --model fine-tuned", shows="Most epochs"),
    Stop("encoder-scores", "scores meant", shows="encoder"),
    Stop("encoder-mistakes", "errors meant", shows="tints are estimates"),
    Stop("encoder-explain", "explain meant 'A superb story, an awful ending'", shows="context"),
    Stop("encoders", "encoders", shows="films"),
]
