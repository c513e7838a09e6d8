"""Forms, the search for tasks, and the command line."""

from tests.tui.tours import Stop

SETUP = ["add cafes cafes.csv"]


def prepare(bench, folder):
    rows = (
        f"Soup {n} was {'cold' if n % 5 < 2 else 'hot'}.,{n % 5 + 1},T{n % 3}" for n in range(40)
    )
    (folder / "cafes.csv").write_text("\n".join(["text,stars,town", *rows]))


STOPS = [
    Stop("form-train", "train cafes --model knn", "up up up up", "Neighbours k"),
    Stop("form-fold", "train cafes", "down down enter down down space", "Keep capitals apart"),
    Stop("form-refused", "train cafes --where twon=T1", "enter", "Did you mean 'town'?"),
    Stop("form-add", "add", "x down c right down", "Text column"),
    Stop("form-join", "join cafes", "c right down", "Match by"),
    Stop("form-words", "freq cafes", "o down", "all documents"),
    Stop("find", None, "ctrl+p", "Start here"),
    Stop("find-typed", None, "ctrl+p b a y s", "Naive Bayes"),
]
