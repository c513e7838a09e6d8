"""A corpus's tags."""

from tests.tui.tours import Stop

SETUP = ["copy tweets few-tweets --sample 300"]
STOPS = [
    Stop("tags", "annotate few-tweets", shows="built-in tagger"),
    Stop("lines", "annotate few-tweets", "down enter", '[pos="'),
    Stop("form", "annotate few-tweets", "o", "spaCy pipeline"),
]
