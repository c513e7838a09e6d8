"""Whatever the workbench exports and can read comes back unchanged."""

import csv
import io
import random

import pytest

from tests.storage.test_formats import read
from workbench.models.stored_model import find_model
from workbench.results import exports
from workbench_data.documents import Document
from workbench_data.progress import silent
from workbench_storage.documents import read_documents
from workbench_storage.formats.word_counts import read_word_counts

FORMS = ["csv", "tsv", "json", "jsonl", "xlsx", "parquet", "raw.csv", "raw.tsv", "printed"]
PIECES = [
    *"=+-@'\"\t\r\n ,;|＝\\\x01\x1b\x7f\x85\xa0\u2028\ufeff\ufffe😀é<&",
    *("\r\n", "''", "'=", "SUM(A1)", "_x000D_", "_x005F", "http://a.org", "<r>", "</r>", "word"),
]
LOOKALIKES = [
    *("+", "-", "'+", "NA", "n/a", "null", "None", "1.0", "1", "007", "-5", "+5", "2,0", "1e-07"),
    *("True", "true", "1,200.5", "1234567890123456789", '"a"', "[1]", "val", "text", "2014-03-09"),
]
VALUES = [0, -3, 10**15 - 1, 0.1 + 0.2, -1e-12, 1e22, 2.5, True, False]
NAMES = [
    *("sentiment", "stars", "review", "review_id", "id", "id_str", "created_at", "year", "set"),
    *("source", "column_source", "column_document", "Label", "TEXT", "column_2", "group", "file"),
    *("=name", "'=name", " two  words ", "a\nb", "a,b", "^.*$", "*", "rows", "summary", "data"),
]


def awkward_text(choose):
    while True:
        text = "".join(choose.choices(PIECES, k=choose.randint(1, 5)))
        text = choose.choice([text, text, choose.choice(LOOKALIKES)])
        if text.strip():
            return text


def awkward_documents(choose):
    texts = [awkward_text(choose) for _ in range(4)]
    pools = {
        "label": list({text.casefold().strip(): text for text in LOOKALIKES + texts}.values()),
        "date": ["2014", "2014-03", "2014-03-09", "1850-03-09T17:30:00"],
        "split": ["train", "test", "validation", "1.0"],
    }
    pools = {role: [*pool, None] for role, pool in pools.items() if choose.random() < 0.5}
    kinds = [VALUES, VALUES[:-2], VALUES[-2:], LOOKALIKES, [*texts, *VALUES, *LOOKALIKES]]
    fields = {name: choose.choice(kinds) for name in choose.sample(NAMES, choose.randint(0, 4))}
    keys = choose.choice([None, "00{}", "-{}x", "123456789012345678{}", "{}.0", " '={}"])
    return [
        Document(
            awkward_text(choose),
            key=keys.format(number) if keys else None,
            fields={n: choose.choice(pool) for n, pool in fields.items() if choose.random() < 0.8},
            **{role: choose.choice(pool) for role, pool in pools.items()},
        )
        for number in range(choose.choice([1, 2, 25]))
    ]


def held(wb, corpus):
    found = read_documents(wb.study.store, wb.study.select(corpus).document_ids).values()
    return [
        (d.text, d.label, d.date, d.split, d.key, {n: repr(v) for n, v in d.fields.items()})
        for d in sorted(found, key=lambda document: document.id)
    ]


def exported(wb, corpus, form, folder):
    path = folder / f"{corpus}.{form}"
    if form == "printed":
        exports.write(wb.export(corpus), printed := io.StringIO(newline=""), "csv")
        path.write_bytes(printed.getvalue().encode())
    else:
        wb.export(corpus, path, raw=form.startswith("raw"))
    return path


@pytest.mark.parametrize("seed", range(8))
def test_awkward_documents_come_back_from_every_format(wb, load, tmp_path, seed):
    expected = held(wb, corpus := load("spam", awkward_documents(random.Random(seed))))
    # Each format reads what the one before it gave, so that junk would pile up.
    for form in FORMS:
        path = exported(wb, corpus, form, tmp_path)
        wb.add(corpus := f"from-{form}", path)
        assert held(wb, corpus) == expected, form


@pytest.mark.parametrize("form", FORMS)
def test_ids_and_labels_under_any_name_come_back(wb, write, tmp_path, form):
    table = "ref,mood,words,said\n007,Up,3,so it is\n008,up,n/a,and so on\n"
    wb.add("a", write("in.csv", table), id="ref", label="mood", text="said", label_case=True)
    wb.add("b", exported(wb, "a", form, tmp_path))
    assert held(wb, "b") == held(wb, "a")
    assert [(row["key"], row["label"]) for row in wb.export("b").rows] == [
        ("007", "Up"),
        ("008", "up"),
    ]


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[1:] for row in csv.reader(file)][1:]


def test_formulas_are_guarded_unless_raw_text_is_asked_for(wb, load, tmp_path):
    texts = ["=1+1", "'=1+1", " @ann", "\tx", "'tis", "-5"]
    load("c", texts)
    guarded = ["'=1+1", "''=1+1", "' @ann", "'\tx", "'tis", "-5"]
    assert cells(exported(wb, "c", "csv", tmp_path)) == [[text] for text in guarded]
    assert cells(exported(wb, "c", "raw.csv", tmp_path)) == [[text] for text in texts]


@pytest.mark.parametrize(
    "table",
    [
        "\ufefftext,label\r\n'=so,'+\r\n",
        "\ufeffdocument,label,text\r1,'+,'=so\r",
        '"document","label","text"\r\n"1","\'+","\'=so"\r\n',
        "document,label,text\n1,'+,'=so\n",
        "\ufeffdocument,label,text\r\nletter,'+,'=so\r\n",
        "\ufeffdocument,label,text\r\n1,'+,'=so\r\n2,-,@ann\r\n",
    ],
)
def test_apostrophes_stay_in_other_people_s_tables(write, table):
    first = read(write("a.csv", table))[0][0]
    assert (first.text, first.label) == ("'=so", "'+")


def test_a_document_column_that_groups_rows_is_kept(write):
    documents, _ = read(write("a.csv", "document,text\r\n1,a b\r\n1,c d\r\n"))
    assert [document.fields for document in documents] == [{"column_document": 1}] * 2


def test_an_export_of_the_first_release_is_read_back(write):
    table = "\ufeffdocument,text,review_id,stars\r\n7,'@ann hi,'-r1,5\r\n8,  so,r2,1\r\n"
    assert [(d.text, d.key, d.label, d.fields) for d in read(write("a.csv", table))[0]] == [
        ("@ann hi", "-r1", "5", {"review_id": "-r1", "stars": 5}),
        ("  so", "r2", "1", {"review_id": "r2", "stars": 1}),
    ]


def test_an_export_that_was_edited_in_a_spreadsheet_is_read_back(write):
    table = "document;label;text;price\r\n9;'+;'=café;4,5\r\n3;-;'@ann;2\r\n;'+;typed in;n/a\r\n"
    documents, _ = read(write("a.csv", table.encode("cp1252")), encoding="cp1252")
    assert [(d.text, d.label, d.fields) for d in documents] == [
        ("=café", "+", {"price": 4.5}),
        ("@ann", "-", {"price": 2}),
        ("typed in", "+", {}),
    ]


@pytest.mark.parametrize("form", ["csv", "raw.csv", "json", "jsonl"])
def test_exports_may_be_joined_end_to_end(wb, load, write, tmp_path, form):
    parts = [exported(wb, load(name, [f"={name}"]), form, tmp_path) for name in "ab"]
    joined = write(f"joined.{form}", b"".join(part.read_bytes() for part in parts))
    assert [(d.text, d.fields) for d in read(joined)[0]] == [("=a", {}), ("=b", {})]


def test_options_still_choose_an_export_s_columns(wb, load, tmp_path):
    load("c", [Document("a b", "x", fields={"stars": 5})])
    (document,), _ = read(exported(wb, "c", "csv", tmp_path), label="stars", id="document")
    assert (document.label, document.key) == ("5", "1")
    assert document.fields == {"column_label": "x", "stars": 5}


@pytest.mark.parametrize("labels", [("+", "-"), ("'+", "+"), ("1.0", "1"), ("NA", "=")])
def test_predictions_can_be_imported_again(wb, load, tmp_path, labels):
    words = ("good", "bad")
    load("c", [Document(f"{words[n % 2]} film {n}", labels[n % 2]) for n in range(40)])
    wb.train("c", name="own", model="multinomial-nb")
    made = wb.predictions("own")
    for form in FORMS[:-1]:
        exports.save(made, path := tmp_path / f"a.{form}", raw=form.startswith("raw"))
        wb.import_predictions("c", path, name="outside", replace=True)
        assert [(row["document"], row["predicted"]) for row in wb.predictions("outside").rows] == [
            (row["document"], row["predicted"]) for row in made.rows
        ], form


@pytest.mark.parametrize("form", FORMS[:-1])
def test_a_frequency_list_comes_back_as_word_counts(wb, load, tmp_path, form):
    listed = wb.freq(load("c", ['@ann said - - so , = "2,0" and 1.0 and null + 007']))
    exports.save(listed, path := tmp_path / f"a.{form}", raw=form.startswith("raw"))
    assert read_word_counts(path, None, silent) == {r["ngram"]: r["count"] for r in listed.rows}


@pytest.mark.parametrize("name", ["a.txt", "a.vecs"])
def test_vectors_of_awkward_words_come_back(wb, load, tmp_path, name):
    load("c", ["= @ann 5 - 2 ' # 1e5 nan \x01 é \" , +"] * 3)
    wb.embed("c", name="own", min_count=1, dims=2, punctuation=True)
    wb.export_vectors("own", tmp_path / name)
    wb.import_vectors(tmp_path / name, name="outside")
    own, outside = (find_model(wb.study, "space", space).arrays for space in ("own", "outside"))
    assert len(own["words"]) > 10
    assert list(outside["words"]) == list(own["words"])
    assert outside["vectors"].tolist() == own["vectors"].tolist()
