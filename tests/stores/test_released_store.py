"""A store that the first release wrote opens whole, and answers as it did then."""

import json
from pathlib import Path

import pytest

import workbench
from workbench.commands.parser import parse_command
from workbench_storage.store import to_json

ANSWERS = json.loads((Path(__file__).parent / "first_release/answers.json").read_text())
# The one answer that was wrong: a corrected label stood beside a stale copy of its column.
ANSWERS["export reviews"]["rows"][4]["stars"] = 5
ANSWERS["fields reviews"]["rows"][7]["commonest"] = "5, 1"
# Document 6 has a correction to another field, which was shown as one to its label.
for answer in ANSWERS.values():
    for row in answer["rows"]:
        if row.get("document") == 6 and "corrected" in row:
            row["corrected"] = None
# Suspects have another judge now, which no longer depends on the stored run's weights.
del ANSWERS["suspects bayes"]["summary"]["total"], ANSWERS["suspects bayes"]["rows"][:]
# Keywords have another order unless the earlier one is asked for.
_KEYWORDS = "keywords reviews --where label=5"
ANSWERS[f"{_KEYWORDS} --measure log-likelihood"] = ANSWERS.pop(_KEYWORDS)
# Its context was counted in characters, which cut words in two.
for line in ANSWERS["usage bayes lovely"]["rows"]:
    del line["left"], line["right"]


def expected(old):
    """An old answer, with room for another processor's rounding."""
    if isinstance(old, dict):
        return {name: expected(value) for name, value in old.items()}
    if isinstance(old, list):
        return list(map(expected, old))
    return pytest.approx(old, rel=1e-4, abs=1e-6) if isinstance(old, float) else old


def fields_of(old, new):
    """A later release may add fields, but not lose or change one."""
    return {name: new[name] for name in old if name in new}


@pytest.mark.parametrize("mode", [0o600, 0o400], ids=["writable", "read-only"])
def test_it_answers_as_before(released_store, mode):
    released_store.chmod(mode)
    before = released_store.read_bytes()
    with workbench.open(released_store) as bench:
        for question, old in ANSWERS.items():
            result = bench.study.run(parse_command(question))
            summary, rows = json.loads(to_json([result.summary, result.rows[: len(old["rows"])]]))
            assert fields_of(old["summary"], summary) == expected(old["summary"]), question
            assert list(map(fields_of, old["rows"], rows)) == expected(old["rows"]), question
    if mode == 0o400:
        assert released_store.read_bytes() == before


@pytest.mark.parametrize(
    ("corpus", "files", "options"),
    [
        ("reviews", ["reviews.csv"], {"id": "id", "label": "stars"}),
        ("tagged", ["tagged.txt"], {"input_format": "tagged", "unit": "line"}),
        ("days", ["monday.csv", "tuesday.csv"], {"id": "id"}),
        ("piers", ["north.csv", "south.csv"], {"id": "id"}),
        ("log", ["log.csv", "log-longer.csv"], {}),
        ("filtered", ["mixed.csv"], {"where": "label=a"}),
        ("renamed", ["second-name.csv"], {}),
        ("letters", ["letters"], {"unit": "file"}),
        ("pruned", ["stays.csv"], {}),
    ],
)
def test_its_finished_files_add_nothing(released_store, released_files, corpus, files, options):
    with workbench.open(released_store) as bench:
        before = list(bench.export(corpus).rows), list(bench.notes(corpus).rows)
        for file in files:
            assert bench.add(corpus, released_files / file, **options).summary["added"] == 0
        assert (list(bench.export(corpus).rows), list(bench.notes(corpus).rows)) == before


def test_its_unfinished_load_carries_on(released_store, released_files):
    with workbench.open(released_store) as bench:
        assert bench.add("unfinished", released_files / "long.csv").summary["added"] == 30
        texts = [row["text"] for row in bench.export("unfinished").rows]
        assert [text.split(":")[0] for text in texts] == [f"Post {n}" for n in range(40)]
        assert bench.check("unfinished").summary["ok"]
