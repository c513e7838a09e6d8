"""Labelling, on its own screen and from a list."""

from tests.reviews import review_documents
from tests.tui.tours import Stop

KINDS = "food,service,price,decor,parking,noise,music,drinks,hygiene,delivery,booking,portions"


def prepare(bench, folder):
    documents = review_documents()
    bench.add("notes", documents=[each.text for each in documents])
    for _ in range(2):
        for row in bench.label("notes", field="mood").rows[:15]:
            bench.relabel(
                row["document"], documents[row["document"] - 1].label, field="mood", new=True
            )


STOPS = [
    Stop("label-first", "label notes", shows="No class yet"),
    Stop("label", "label notes --field mood", "enter enter", shows="←"),
    Stop("label-test", "label notes --field mood", "enter space enter", shows="drawn at random"),
    Stop("label-sets", f"label notes --field kind --several --classes {KINDS}", "2 5", "[x]"),
    Stop("label-in-a-list", "documents notes", "l", shows="n new class"),
]
