"""Each format, and the ways people really save it."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
from collections import Counter
from contextlib import ExitStack
from datetime import date

import pytest

from tests.storage.marked_up import zipped
from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.dates import parse_date
from workbench_storage.formats.files import find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.reader import FileReader
from workbench_storage.formats.readers.text.parallel import without_companions
from workbench_storage.formats.values import as_field

PAIRS = [("The café was good, really", "pos"), ('A "special" that was cold', "neg")]
CSV = 'text,label\n"The café was good, really",pos\n"A ""special"" that was cold",neg\n'
RECORDS = [{"text": text, "label": label} for text, label in PAIRS]


def read(path, **options):
    """The documents behind a path, and the last file's reading."""
    options = ReadOptions(**options)
    documents = []
    with ExitStack() as stack:
        for file in without_companions(find_files(path, stack).files, options):
            reading = FileReader(file, options)
            documents += reading.documents()
    return documents, reading


def pairs(path, **options):
    return [(document.text, document.label) for document in read(path, **options)[0]]


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content.encode())
            archive.addfile(entry, io.BytesIO(content.encode()))
    return buffer.getvalue()


SAVED_AS = {
    "clean.csv": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "unicode.txt": CSV.replace('",', '"\t').replace("t,l", "t\tl").encode("utf-16"),
    "semicolons.csv": CSV.replace('",', '";').replace("text,label", "Text;Label"),
    "declared.csv": "sep=|\ntext|label\n" + "".join(f"{text}|{y}\n" for text, y in PAIRS),
    "titled.csv": "Spring survey,\n,\n" + CSV + ",\n\n",
    "spaced.csv": CSV.replace("text,label", " TEXT , Label ").replace(",pos", ", pos "),
    "joined.csv": CSV.replace("pos\n", "pos\ntext,label\n"),
    "headless.csv": CSV.partition("\n")[2],
    "other-names.csv": CSV.replace("text,label", "opinion,class"),
    "raw.tsv": "".join(f"{text}\t{label}\n" for text, label in PAIRS),
    "raw.txt": "".join(f"{text}\t{label}\n" for text, label in PAIRS),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "reviews": RECORDS}),
    "mapping.json": json.dumps(dict(PAIRS)),
    "classes.json": json.dumps({label: [text] for text, label in PAIRS}),
    "columns.json": json.dumps({"text": [t for t, _ in PAIRS], "label": ["pos", "neg"]}),
    "by-name.json": json.dumps(dict(zip("ab", RECORDS, strict=True))),
    "rows.json": json.dumps(PAIRS),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "pretty.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "cooking.train": "".join(f"__label__{label} {text}\n" for text, label in PAIRS),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.csv.bz2": bz2.compress(CSV.encode()),
    "a.csv.xz": lzma.compress(CSV.encode()),
    "a.zip": zipped({"data/a.csv": CSV, "data/README.txt": "About", "__MACOSX/._a.csv": "x"}),
    "a.tgz": tarred({"a.csv": CSV}),
    "nested.zip": zipped({"a.tar.gz": tarred({"a.csv": CSV})}),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_the_same_documents_however_they_were_saved(write, name):
    assert pairs(write(name, SAVED_AS[name])) == PAIRS


@pytest.mark.parametrize(
    ("unit", "texts"),
    [
        ("file", ["One\x85line.\nTwo.\n\nThree."]),
        ("paragraph", ["One\x85line.\nTwo.", "Three."]),
        ("line", ["One\x85line.", "Two.", "Three."]),
    ],
)
def test_units_of_plain_text(write, unit, texts):
    path = write("a.txt", "One\x85line.\r\nTwo.\r\n\r\nThree.\r\n")
    assert [text for text, _ in pairs(path, unit=unit)] == texts


@pytest.mark.parametrize(
    "prose",
    [
        "\tAn indented paragraph.\n\tAnother one.\n",
        "[Enter Ghost]\nWho is there?\n",
        "https://a.org/x\nhttps://b.org/y\nhttps://c.org/z\n",
        "Well, yes\nOh, no\n",
    ],
)
def test_prose_is_not_taken_for_another_format(write, prose):
    assert read(write("a.txt", prose))[1].report["format"] == "text"


def test_folders_give_labels_and_splits(write, tmp_path):
    for name in ("train/warm/1.txt", "train/cold/1.txt", "test/warm/2.txt", "README", ".hidden"):
        write(f"set/{name}", "Some words.")
    found = [(d.fields["file"], d.label, d.split) for d in read(tmp_path / "set")[0]]
    assert found == [
        ("test/warm/2.txt", "warm", "test"),
        ("train/cold/1.txt", "cold", "train"),
        ("train/warm/1.txt", "warm", "train"),
    ]


def test_a_file_for_each_class(write, tmp_path):
    write("set/sport.txt", "a goal\na save\n")
    write("set/news.txt", "a vote\n")
    assert [label for _, label in pairs(tmp_path / "set", unit="line")] == ["news", *["sport"] * 2]
    assert pairs(write("x.pos", "fine\nfine\n")) == [("fine", "pos")] * 2


def test_a_header_of_unknown_names_is_no_document(write):
    path = write("a.csv", "msg,tag\nhello there,a\nbye now,b\n")
    assert pairs(path, text="1", label="2") == [("hello there", "a"), ("bye now", "b")]


def test_one_label_for_a_whole_file(write):
    path = write("a.txt", "Some words.")
    assert pairs(path, label_as="mine") == [("Some words.", "mine")]
    with pytest.raises(WorkbenchError, match="--label-as"):
        read(path, label="mine")


def test_parallel_labels_stay_aligned_across_a_blank_line(write, tmp_path):
    write("set/r.txt", "good\n\nbad\n")
    write("set/r.cats", "5\n3\n1\n")
    write("set/r.ttsplit", "0\n0\n1\n")
    found = [(d.text, d.label, d.split) for d in read(tmp_path / "set")[0]]
    assert found == [("good", "5", "train"), ("bad", "1", "test")]
    write("set/r.cats", "5\n1\n")
    with pytest.raises(WorkbenchError, match=r"3 lines, but r\.cats has 2"):
        read(tmp_path / "set/r.txt")


def test_tagged_text_keeps_its_tokens(write):
    (slashed,), _ = read(write("a.pos.txt", "The/DT 1/2/CD cup/NN\nGo/VB !/.\n"))
    assert slashed.tagged == [
        [("The", "DT"), ("1/2", "CD"), ("cup", "NN")],
        [("Go", "VB"), ("!", ".")],
    ]
    word = "{}\t{}\t_\t{}" + "\t_" * 6 + "\n"
    sentence = (
        word.format("1-2", "don't", "_")
        + word.format(1, "do", "AUX")
        + word.format(2, "n't", "PART")
    )
    documents, _ = read(
        write("a.conllu", f"# newdoc id = a\n{sentence}\n{sentence}\n# newdoc\n{sentence}")
    )
    assert [len(d.tagged) for d in documents] == [2, 1]
    assert documents[1].tagged == [[("do", "AUX"), ("n't", "PART")]]


def test_parquet_even_when_compressed(write):
    import polars as pl

    buffer = io.BytesIO()
    pl.DataFrame([record | {"day": date(2020, 2, 1)} for record in RECORDS]).write_parquet(buffer)
    for path in (
        write("a.parquet", buffer.getvalue()),
        write("a.gz", gzip.compress(buffer.getvalue())),
    ):
        assert [(d.text, d.label, d.date) for d in read(path)[0]] == [
            (*p, "2020-02-01") for p in PAIRS
        ]


def test_a_workbook_with_a_title(write):
    rows = [
        ["Survey"],
        [],
        ["Text", "Label"],
        *[[text.replace('"', "&quot;"), y] for text, y in PAIRS],
    ]
    cells = "".join(
        f'<row r="{n}">'
        + "".join(
            f'<c r="{c}{n}" t="inlineStr"><is><t>{v}</t></is></c>'
            for c, v in zip("AB", row, strict=False)
        )
        + "</row>"
        for n, row in enumerate(rows, 1)
    )
    relation = '<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}" Target="{}"/></Relationships>'  # noqa: E501
    workbook = {
        "_rels/.rels": relation.format("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": '<workbook><sheets><sheet name="S" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relation.format("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    assert pairs(write("a.xlsx", zipped(workbook))) == PAIRS
    stray = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    workbook["xl/worksheets/sheet1.xml"] = f"<sheetData>{cells}{stray}</sheetData>"
    with pytest.raises(WorkbenchError, match="XFD1048576"):
        read(write("a.xlsx", zipped(workbook)))


def test_tweets_of_both_versions(write):
    first = {"id_str": "7", "text": "cut…", "extended_tweet": {"full_text": "tea &amp; cake"}}
    first |= {"created_at": "Fri Jul 24 08:23:36 +0000 2015", "user": {"screen_name": "ann"}}
    (tweet,), _ = read(write("v1.json", json.dumps(first) + "\n"))
    assert (tweet.text, tweet.key, tweet.date) == ("tea & cake", "7", "2015-07-24T08:23:36")
    page = {
        "data": [
            {"id": str(n), "text": "hi", "author_id": "1", "conversation_id": "2"} for n in (8, 9)
        ],
        "includes": {
            "users": [{"id": "1", "username": "bo"}],
            "tweets": [{"id": "3", "text": "x"}],
        },
    }
    tweets, _ = read(write("v2.jsonl", json.dumps(page) + '\n{"meta": {"result_count": 0}}\n'))
    assert [(t.key, t.fields["user_username"]) for t in tweets] == [("8", "bo"), ("9", "bo")]


def test_other_columns_are_kept_with_numbers_as_numbers(write):
    (document,), _ = read(
        write("a.csv", "id;review;stars;price;zip;words\n1;Good food;5.0;4,5;02134;x\n")
    )
    assert (document.label, document.key) == ("5", None)
    assert document.fields == {
        "id": 1,
        "stars": 5,
        "price": 4.5,
        "zip": "02134",
        "column_words": "x",
    }


@pytest.mark.parametrize(
    ("cell", "value"), [("1,200.5", "1,200.5"), ("1.10", "1.10"), ("1.1", 1.1), ("n/a", None)]
)
def test_numbers_as_people_type_them(cell, value):
    assert as_field(cell) == value


def test_ids_that_a_spreadsheet_destroyed_are_no_ids(write):
    documents, _ = read(write("a.csv", "review_id,text\n#NAME?,a b\n6.24E+17,c d\nr1,e f\n"))
    assert [document.key for document in documents] == [None, None, "r1"]


def test_ambiguous_columns_are_named_with_the_flag(write):
    path = write("a.csv", "liked,disliked\nthe soup was hot,the wait was long\nthe view,the bill\n")
    with pytest.raises(WorkbenchError, match=r"1 'liked', 2 'disliked'.*--text"):
        read(path)
    assert pairs(path, text="Disliked") == [("the wait was long", None), ("the bill", None)]


@pytest.mark.parametrize(
    ("spelling", "iso"),
    [
        ("2014", "2014"),
        ("March 2014", "2014-03"),
        ("9 Mar 2014", "2014-03-09"),
        ("March 9th, 2014 5:30 PM", "2014-03-09T17:30:00"),
        ("2014/3/9", "2014-03-09"),
        ("09.03.14", "2014-03-09"),
        ("9/3/2014 17:30", "2014-03-09T17:30:00"),
        ("20140309", "2014-03-09"),
        ("41707", "2014-03-09"),
        (1394386200, "2014-03-09T17:30:00"),
        ("2014-03-09T17:30:00.000+09:00", "2014-03-09T17:30:00"),
        ("N/A", None),
    ],
)
def test_date_spellings(spelling, iso):
    assert parse_date(spelling, "dmy") == iso


def test_day_and_month_are_never_guessed(write):
    rows = "text,date\n" + "so so,01/02/2024\n" * 1500
    with pytest.raises(WorkbenchError, match="--date-order"):
        read(write("a.csv", rows))
    assert read(write("a.csv", rows), date_order="mdy")[0][0].date == "2024-01-02"
    assert read(write("a.csv", rows + "late,13/02/2024\n"))[0][0].date == "2024-02-01"
    with pytest.raises(WorkbenchError, match=r"line 1503: '02/13/2024' is not a day-month"):
        read(write("a.csv", rows + "late,13/02/2024\nmixed,02/13/2024\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,label\none a,x\n"open,y\ntwo b,z\n'),
        ("a.csv", "text,label\none a,x\nthree, cells,y\ntwo b,z\n"),
        ("a.csv", "text,label\none a,x\nno label\ntwo b,z\n"),
        ("a.jsonl", '{"text": "one a"}\n\n{"text": \n{"text": "two b"}\n'),
    ],
)
def test_a_malformed_row_stops_the_load_or_is_listed(write, name, content):
    path = write(name, content)
    with pytest.raises(WorkbenchError, match=rf"{name}, line 3: .*--skip-malformed"):
        read(path)
    documents, reading = read(path, skip_malformed=True)
    assert [document.text for document in documents] == ["one a", "two b"]
    assert [line for line, _ in reading.malformed] == [3]


def test_broken_json_names_its_line(write):
    with pytest.raises(WorkbenchError, match="line 3"):
        read(write("a.json", '[\n{"text": "a"},\n{"text": oops}\n]'))


def test_json_as_python_writes_it(write):
    (document,), _ = read(write("a.jsonl", '{"text": "cut \\ud83d", "score": NaN}'))
    assert (document.text, document.fields) == ("cut \ufffd", {})


def test_a_json_array_is_read_across_chunks(write):
    records = [{"text": f"é {n} " * (n % 900), "n": n} for n in range(1, 900)] * 2
    assert [d.text for d in read(write("a.json", json.dumps(records)))[0]] == [
        r["text"] for r in records
    ]


def test_rows_without_text_are_counted_and_keep_their_place(write):
    documents, reading = read(write("a.csv", "text,label\na b,x\n ,y\nc d,z\n"))
    assert ([document.position for document in documents], reading.without_text) == ([0, 2], 1)


def test_gutenberg_matter_is_left_out(write):
    book = (
        "The Project Gutenberg eBook of Tides\n\nTitle: Tides\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK TIDES ***\n\nProduced by Someone\n\n"
        "It rose.\n<<THIS ELECTRONIC VERSION IS\nLICENSED.>>\nIt fell.\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK TIDES ***\nThe licence.\n"
    )
    (document,), reading = read(write("pg1.txt", book))
    assert document.text.split() == ["It", "rose.", "It", "fell."]
    assert document.fields == {"title": "Tides"}
    assert "Gutenberg" in reading.report["left_out"]


def test_the_encoding_is_reported_and_can_be_overridden(write):
    path = write("a.txt", "one\nThe café was très bon.".encode("cp1252"))
    assert read(path)[1].report["encoding"] == "cp1252"
    assert "cafй" in pairs(path, encoding="cp1251")[0][0]
    with pytest.raises(WorkbenchError, match="line 2: this is not utf-8"):
        read(path, encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt.gz", gzip.compress(b"a b\n" * 500_000), "expands to more than"),
        ("a.zip", zipped({"a.txt": b"a b\n" * 500_000}), "expands to more than"),
        (
            "b.zip",
            zipped({"c": zipped({"d": zipped({"e": zipped({"f.txt": "x"})})})}),
            "3 archives",
        ),
        ("a.txt", "a b\n" * 50_000, "--unit line"),
        ("a.pos", "a " * 100_000, "a line of more than"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.jsonl", '{"a":' * 100 + "1" + "}" * 100, "nested"),
        ("cut.gz", gzip.compress(CSV.encode())[:-12], "cut short"),
        ("cut.zip", zipped({"a.csv": CSV})[:-30], "cut short"),
        ("a.xlsx", "not a workbook", "not a workbook"),
        ("a.parquet", "not a table", "not a whole Parquet"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\0", "not a text file"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(write, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 10_000)
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 150_000)
    with pytest.raises(WorkbenchError, match=cause):
        read(write(name, content))


COUNTRIES = dict.fromkeys(["au", "ca", "gb", "id", "my", "ph", "us", "za"], 100)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("geotagged-tweets.json", COUNTRIES | {"sg": 93, "de": 50}),
        ("user-files/spam.csv", {"ham": 4825, "spam": 747}),
        ("user-files/imdb_labelled.txt", {"0": 500, "1": 500}),
        ("user-files/yelp_labelled.txt", {"0": 500, "1": 500}),
        ("user-files/rt-polarity.pos", {"pos": 5331}),
        ("user-files/rt-polarity.neg", {"neg": 5331}),
        ("user-files/sentiment140_noheader.csv", {"0": 177, "2": 139, "4": 182}),
        ("user-files/tweeteval_emotion_test_text.txt", {"0": 558, "1": 358, "2": 123, "3": 382}),
        ("user-files/waimai_10k.csv", {"0": 7987, "1": 4000}),
        ("user-files/twitter_v2_brexit.jsonl", {None: 100}),
    ],
)
def test_real_files_give_their_labels(shared, name, labels):
    assert Counter(label for _, label in pairs(shared / "test-data" / name)) == labels


def test_real_files_of_other_kinds(shared):
    folder = shared / "test-data"
    cooking, _ = read(folder / "user-files/cooking.valid")
    assert len(cooking) == 3000
    assert len({label for d in cooking for label in d.fields["labels"].split()}) == 629
    answers, reading = read(
        folder / "user-files/survey_responses.xlsx", text="What additional databases"
    )
    assert (len(answers), reading.without_text) == (87, 210 - 87)
    assert len(pairs(folder / "user-files/google-ngram-excerpt.tsv")) == 60
    reviews, _ = read(folder / "yelp/reviews.jsonl.gz")
    assert (len(reviews), sum(review.date < "2014" for review in reviews)) == (17_664, 12_459)
    array, _ = read(folder / "yelp/review-array.json")
    assert (len(array), array[0].date) == (752, "2016-05-28")
    (works,), _ = read(folder / "books/t8.shakespeare.txt.gz")
    assert "electronic" not in works.text.lower()
    assert works.text.startswith("1609")
