import pytest

from workbench_data.documents import Document

PRAISE = ["warm", "tender", "funny", "clever", "moving", "lovely"]
BLAME = ["dull", "boring", "silly", "flat", "tedious", "stale"]
THINGS = ["film", "story", "cast", "script", "ending"]
MISLABELLED = "A warm, tender and lovely [/b] \x1b[31m[Exit Ghost] film"


def review_documents():
    """Sixty easy reviews, then one whose label contradicts its words, then two easy ones."""
    documents = []
    for number in range(60):
        words, label = (PRAISE, "pos") if number % 2 else (BLAME, "neg")
        step = number // 2
        text = f"A {words[step % 6]} {THINGS[step % 5]}, and {words[(step + 1 + step // 6) % 6]}"
        fields = {"stars": 5 if number % 2 else 1 + step % 2, "votes": step}
        documents.append(Document(text, label, f"{2010 + number // 10}-01-01", fields=fields))
    last = [(MISLABELLED, "neg", 2), ("Stale and flat", "neg", 1), ("Clever and funny", "pos", 5)]
    return documents + [Document(t, k, "2016-01-01", fields={"stars": s}) for t, k, s in last]


@pytest.fixture
def reviews(wb, load):
    """A store with the corpus `reviews` and the run `nb`, whose one mistake is document 61."""
    load("reviews", review_documents())
    wb.train("reviews", name="nb", model="bernoulli-nb", test_last=5)
    return wb


@pytest.fixture
def add_rows(wb, tmp_path):
    """Puts {id: (text, label)} in a file of the corpus `c`, in place of what that file had."""

    def add_rows(rows, name="rows.csv"):
        lines = (f"r{key},{text},{label}\n" for key, (text, label) in rows.items())
        (tmp_path / name).write_text(f"id,text,label\n{''.join(lines)}")
        wb.add("c", tmp_path / name, id="id", replace=True, yes=True)

    return add_rows
