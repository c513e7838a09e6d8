"""Real corpora, whose pages are fuller than small files make them. The README shows these."""

from tests.tui.tours import Stop

SETUP = ["add speeches", "add movie-sentences", "train movie-sentences --name first"]
STOPS = [
    Stop("speeches-overview", "overview speeches", shows="Common phrases"),
    Stop("speeches-profile", "profile speeches freedom", shows="freedom"),
    Stop("films-run", "scores first", shows="confusion matrix"),
    Stop("films-mistakes", "errors first", shows="towards"),
]
