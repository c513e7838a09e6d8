"""Labs, and the steps of a script."""

from tests.tui.tours import Stop

STOPS = [
    Stop("labs", "lab", shows="Where was this tweet written?"),
    Stop("lab-contents", "lab austen-collocations", "j", "Without the rule for punctuation"),
    Stop("lesson", "lab austen-collocations", "enter ]", "raining?"),
    Stop("lesson-trellis", "lab movie-sentiment --step 25", shows="forward(1, hot)"),
    Stop("lab-files", "lab movie-sentiment", "a", "Shakespeare's works"),
    Stop("history", "history", shows="lab movie-sentiment"),
]
