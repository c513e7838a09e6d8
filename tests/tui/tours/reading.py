"""Reading a play."""

from tests.tui.tours import Stop

SETUP = ["add shakespeare"]
STOPS = [
    Stop("reader-play", "read shakespeare 7 --query nunnery", shows="act 3, scene 1 · Hamlet"),
    Stop("reader-scene", "read shakespeare 7", "} }", shows="act 1, scene 2"),
    Stop("reader-contents", "read shakespeare 7", "J", shows="The platform"),
]
