"""Fields that rules and models fill, and what is then done with them."""

from tests.tui.tours import Stop

SETUP = [
    "copy tweets posts --sample 600",
    "train posts --name moods --model bernoulli-nb",
    "apply moods posts --field mood",
    "set-field posts topic music --query 'song*|album*'",
    "set-field posts date 2019",
    *(f"set-field posts date {2020 + n} --where 'words>{8 + 4 * n}'" for n in range(4)),
]

STOPS = [
    Stop("label-a-search", "kwic posts love", "ctrl+l", "This reaches"),
    Stop("label-a-cluster", "cluster posts --k 3", "ctrl+l", "--cluster"),
    Stop("set", "set-field posts topic love --query love", shows="undo"),
    Stop("apply-form", "apply", shows="Write the field"),
    Stop("origins", "fields posts", shows="given by"),
    Stop("changes", "changes posts", shows="set-field"),
    Stop("shares", "trends posts --field mood", shows="Guessed by"),
    Stop("agreement", "agreement posts label mood", shows="disagreements"),
    Stop("a-pair-of-labels", "agreement posts label mood", "enter", "label all"),
]
