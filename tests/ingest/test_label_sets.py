"""Several labels to a document, and data sets whose classes are numbered."""

import csv
import io
import json

import polars as pl
import pytest

from tests.storage.test_formats import read
from workbench import WorkbenchError
from workbench_data.labels import each_label

SETS = [("food",), ("service",), ("food", "service"), ("service", "food"), ()]


def table(cells, name="label", delimiter=","):
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(
        [("text", name), *((f"review number {n}", cell) for n, cell in enumerate(cells))]
    )
    return out.getvalue()


def labels(path, **options):
    return [each_label(document.label) for document in read(path, **options)[0]]


@pytest.mark.parametrize(
    "spell",
    [
        *(separator.join for separator in ("#", "|", ",", ", ", "; ", " ", "+")),
        lambda s: str(list(s)),
        lambda s: json.dumps(s),
        str,
        lambda s: str(list(s)).replace(",", ""),
        lambda s: "{{{}}}".format(",".join(s)),
        lambda s: "c({})".format(", ".join(map(json.dumps, s))) if len(s) > 1 else "".join(s),
    ],
)
def test_every_spelling_gives_the_same_sets(write, spell):
    assert labels(write("a.csv", table(map(spell, SETS)))) == SETS


def test_lists_in_json_and_parquet(write, tmp_path):
    records = [{"text": "some words", "labels": list(each)} for each in SETS]
    pl.DataFrame(records).write_parquet(tmp_path / "a.parquet")
    assert labels(tmp_path / "a.parquet") == SETS
    assert labels(write("a.jsonl", "\n".join(map(json.dumps, records)))) == SETS
    vectors = write("b.csv", table(["[0, 1, 1]", "[1, 0, 0]", "[0, 0, 0]"]))
    assert labels(vectors) == [("1", "2"), ("0",), ()]


def test_a_column_for_each_label(write):
    path = write(
        "a.csv", "id,text,rude,spam,odd\nx,you fool,1,0,1\ny,buy now,0,1,0\nz,hi all,0,0,0\n"
    )
    assert labels(path) == [("rude", "odd"), ("spam",), ()]
    assert labels(path, label="Rude, spam") == [("rude",), ("spam",), ()]
    assert labels(path, label="none") == [(), (), ()]


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        (["Austen, Jane", "Bronte, Anne", "Bronte, Emily"], "label"),
        (["C#", "F#", "C"], "label"),
        (["Sci/Tech", "Sports", "very good", "good"], "labels"),
        (["food#price", "food#taste", "staff#speed"], "label"),
        (["[0,2]", "(2,4]", "(4,5]"], "label"),
        (["Yes", "No", "Yes, sometimes"], "label"),
        (["Science", "Fiction", "Science Fiction"], "label"),
        (["1", "5", "1/5", "5/5"], "rating"),
        (["[deleted]", "kept"], "label"),
        (["4,5", "3", "2,5"], "label"),
        (["1,3", "2,7", "1,7"], "label"),
        (["4,2", "3", "-1"], "label"),
        (["4,2", "3", "1,9"], "rating"),
    ],
)
def test_one_label_may_have_a_separator_in_it(write, cells, name):
    assert labels(write("a.csv", table(cells, name))) == [(cell,) for cell in cells]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_numbers_with_commas_are_sets(write, delimiter):
    path = write("a.csv", table(["3", "3,10", "3,1", "2,0"], delimiter=delimiter))
    assert labels(path) == [("3",), ("3", "10"), ("3", "1"), ("2", "0")]
    assert labels(path, label_separator="none")[1] == ("3,10",)


def test_the_first_set_may_come_late(write):
    cells = ["food", "service"] * 10_100 + ["food|service"]
    assert labels(write("a.csv", table(cells)))[-1] == ("food", "service")


def test_spans_are_no_labels(wb, write):
    result = wb.add("c", write("a.csv", table(['[[0, 6, "X"]]', "[]"])))
    assert result.summary["labels"] == {}
    assert any("marks parts of the texts" in notice for notice in result.notices)


@pytest.fixture
def tagged(wb, write):
    cells = ["food", "service", "food|service", "Service|Food", "food"] * 4
    assert wb.add("c", write("a.csv", table(cells))).summary["labels"] == {
        "food": 16,
        "service": 12,
    }
    return wb


@pytest.mark.parametrize(
    ("where", "count"),
    [
        ("label=food", 16),
        ("label!=food", 4),
        ("label=food and label=service", 8),
        ("""label='["food"]'""", 8),
        ("""label='["service", "food"]'""", 8),
    ],
)
def test_a_condition_picks_the_sets_that_have_a_label(tagged, tmp_path, where, count):
    assert len(tagged.documents("c", where=where).rows) == count
    assert tagged.add("part", tmp_path / "a.csv", where=where).summary["added"] == count


def test_each_set_is_one_group(tagged):
    assert [row["hits"] for row in tagged.spread("c", "review", by="label").rows] == [8, 8, 4]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_sets_come_back_from_an_export(tagged, tmp_path, suffix):
    tagged.export("c", path := tmp_path / f"out.{suffix}")
    assert tagged.add("again", path).summary["labels"] == {"food": 16, "service": 12}


def test_a_classifier_learns_the_first_only_on_request(tagged):
    assert "micro_f1" in tagged.train("c", name="sets", folds=2).summary
    tagged.train("c", name="run", first_label=True, folds=2)
    assert {row["label"] for row in tagged.parts("run").rows} == {"food", "service"}


def test_a_label_can_be_corrected_to_a_set(tagged):
    tagged.relabel(2, '["food", "service"]')
    assert len(tagged.documents("c", where="label=food").rows) == 17
    with pytest.raises(WorkbenchError, match="'price'"):
        tagged.relabel(1, '["food", "price"]')


def parts_and_labels(wb, corpus="c"):
    return sorted((row["split"], row["label"] or "") for row in wb.export(corpus).rows)


FEATURES = {"label": {"names": ["no", "yes"], "_type": "ClassLabel"}}
CARD = """---
dataset_info:
  features:
  - name: label
    dtype:
      class_label:
        names:
          '0': no
          '1': yes
---
# A data set
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (None, None),
        ("README.md", CARD),
        ("dataset_infos.json", json.dumps({"default": {"features": FEATURES}})),
    ],
)
def test_a_data_set_from_the_hub(wb, write, tmp_path, name, content):
    metadata = {} if name else {"huggingface": json.dumps({"info": {"features": FEATURES}})}
    for split, numbers in {"train": [0, 1], "validation": [1], "unsupervised": [-1]}.items():
        frame = pl.DataFrame({"text": [f"{split} text {n}" for n in numbers], "label": numbers})
        frame.write_parquet(
            write(f"hub/data/{split}-00000-of-00001.parquet", ""), metadata=metadata
        )
    if name:
        write(f"hub/{name}", content)
    wb.add("c", tmp_path / "hub")
    wanted = [("dev", "yes"), ("train", "no"), ("train", "yes"), ("unsupervised", "")]
    assert parts_and_labels(wb) == wanted


@pytest.mark.parametrize(
    ("name", "content", "first"),
    [
        ("mapping.txt", "0\tjoy\n1\tdeep sadness\n", 0),
        ("labels.txt", "joy\ndeep sadness\n", 0),
        ("classes.txt", "joy\ndeep sadness\n", 1),
        ("label_map.csv", "name,id\njoy,3\ndeep sadness,4\n", 3),
        ("label2id.json", '{"joy": 0, "deep sadness": 1}', 0),
    ],
)
def test_a_benchmark_with_a_mapping_file(wb, write, tmp_path, name, content, first):
    write(f"set/{name}", content)
    write("set/x_train_text.txt", "a happy line\na sad line\n")
    write("set/x_train_labels.txt", f"{first}\n{first + 1}\n")
    test = write("set/x_test.csv", f'text,label\nboth at once,"[{first}, {first + 1}]"\n')
    wb.add("c", tmp_path / "set")
    both = '["joy", "deep sadness"]'
    assert parts_and_labels(wb) == [("test", both), ("train", "deep sadness"), ("train", "joy")]
    assert labels(test, class_names="none") == [(str(first), str(first + 1))]


def test_a_lone_file_takes_a_split_only_beside_the_others(wb, write):
    write("labels.txt", "joy\nsadness\n")
    test = write("sst_test.csv", table([0, 1]))
    assert [(d.split, d.label) for d in read(test)[0]] == [(None, "0"), (None, "1")]
    write("sst_train.csv", table([1]))
    assert [(d.split, d.label) for d in read(test)[0]] == [("test", "joy"), ("test", "sadness")]


def test_minus_one_is_a_class_unless_labels_are_withheld(write):
    assert labels(write("train.csv", table([-1, 1]))) == [("-1",), ("1",)]
    assert labels(write("test.csv", table([-1, -1]))) == [(), ()]


def test_classes_can_be_named(write):
    path = write("a.csv", table([0, 1, 2]))
    assert labels(path, class_names="bad, fair, good") == [("bad",), ("fair",), ("good",)]
    with pytest.raises(WorkbenchError, match="does not name every class"):
        labels(path, class_names="bad,good")


def test_a_corpus_with_numbered_classes_keeps_them(wb, write):
    wb.add("c", write("train.csv", table([0, 1])))
    write("mapping.txt", "0 joy\n1 sadness\n")
    result = wb.add("c", write("test.csv", "text,label\nanother one,1\n"))
    assert result.summary["labels"] == {"0": 1, "1": 2}
