"""A play and a novel, by their speakers and chapters."""

from tests.tui.tours import Stop

SETUP = ["add shakespeare", "add austen"]
HAMLET = "overview shakespeare --where title=Hamlet"
STOPS = [
    Stop("play-overview", HAMLET, shows="By speaker"),
    Stop("play-subcorpora", HAMLET, "W", shows="and speaker"),
    Stop("play-fields", "fields shakespeare", shows="speaker"),
    Stop("play-speakers", "fields shakespeare speaker --where title=Hamlet", shows="Claudius"),
    Stop("novel-chapters", "documents austen --each chapter", shows="passages in 6"),
    Stop("novel-trend", "overview austen --where title=Emma", "6", shows="by chapter"),
]
