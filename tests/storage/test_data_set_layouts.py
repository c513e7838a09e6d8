"""Files as APIs and well-known data sets lay them out."""

import json

import pytest

from tests.storage.test_formats import read
from workbench import WorkbenchError

TEXTS = ["The soup was hot today.", "We waited an hour for chips."]
RECORDS = [{"id": n, "text": text} for n, text in enumerate(TEXTS)]


def texts(path, **options):
    return [document.text for document in read(path, **options)[0]]


@pytest.mark.parametrize(
    "value",
    [
        {"data": {"posts": RECORDS}, "status": "ok"},
        {"kind": "Listing", "data": {"children": [{"data": {"selftext": t}} for t in TEXTS]}},
        {"took": 3, "hits": {"total": {"value": 2}, "hits": [{"_source": r} for r in RECORDS]}},
        {"columns": ["text", "n"], "index": [0, 1], "data": [[text, 1] for text in TEXTS]},
        {"a": {"text": TEXTS[0], "notes": [{"by": "x"}]}, "b": {"text": TEXTS[1]}},
    ],
)
def test_rows_within_objects(write, value):
    assert texts(write("a.json", json.dumps(value))) == TEXTS


def test_splits_of_pairs(write):
    value = {"train": [[TEXTS[0], "food"]], "oos_test": [[TEXTS[1], "wait"]]}
    documents, _ = read(write("a.json", json.dumps(value)))
    assert [(d.label, d.split) for d in documents] == [("food", "train"), ("wait", "test")]


def test_a_list_of_tokens_yields_to_the_text(write):
    rows = (json.dumps({"review": text, "tokens": ["soup"]}) for text in TEXTS)
    assert texts(write("a.jsonl", "\n".join(rows))) == TEXTS


@pytest.mark.parametrize("sign", [";", "@", ", "])
def test_lines_that_end_in_a_label(write, sign):
    lines = [f"{text}{sign}{label}" for text, label in zip(TEXTS, ["joy", "anger"], strict=True)]
    documents, _ = read(write("a.txt", "\n".join(lines * 4)))
    assert [(d.text, d.label) for d in documents[:2]] == [(TEXTS[0], "joy"), (TEXTS[1], "anger")]
    assert len(texts(write("song.txt", "Sing it out loud, boys\n" * 8))) == 1


def test_escapes_that_a_whole_column_has(write):
    rows = ['1,"Hot soup.\\n\\nIt #39;s  quot;fine quot; here"', '2,"Cold tea.\\nNo milk"']
    assert texts(write("a.csv", "\n".join(["label,text", *rows])))[1] == "Cold tea.\nNo milk"
    assert texts(write("a.csv", "\n".join(["label,text", *rows])))[0].endswith(
        """It's  "fine" here"""
    )
    assert texts(write("b.csv", "text\nSee C:\\new\nSee D:\\next\n"))[0] == "See C:\\new"


def test_row_names_without_a_header_of_their_own(write):
    rows = (f'"{n}"\t"{text}"\t"a"' for n, text in enumerate(TEXTS, 1))
    assert texts(write("a.tsv", "\n".join(['"text"\t"label"', *rows]))) == TEXTS


def test_a_column_that_numbers_sentences_is_no_text(write):
    table = "Sentence #,Word,Tag\nSentence: 1,Ferries,N\n,sail,V\n,far,A\nSentence: 2,Go,V\n,on,A\n"
    with pytest.raises(WorkbenchError, match="several columns that may be the text"):
        read(write("a.csv", table))


def test_side_files_are_no_documents(wb, write, tmp_path):
    for name in ("imdb.vocab", "train/urls_pos.txt", "train/pos/0_9.txt", "train/unsup/0_0.txt"):
        write(f"imdb/{name}", f"words of {name}")
    summary = wb.add("imdb", tmp_path / "imdb").summary
    assert (summary["documents"], summary["labels"]) == (2, {"pos": 1})
    write("contest/train.csv", "text,target\nhot soup,1\n")
    write("contest/test.csv", "text\ncold tea\n")
    write("contest/sample_submission.csv", "id,target\n1,0\n")
    assert wb.add("contest", tmp_path / "contest").summary["documents"] == 2


def test_words_before_a_colon_are_not_always_a_speaker(write):
    lines = ["Listen: he said no.", "Remember: it is hot."]
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{line}\n" for n, line in enumerate(lines, 1))
    assert texts(write("a.srt", "\n".join(cues))) == ["\n".join(lines)]


def test_mail_headers_in_cells_get_a_notice(wb, write):
    cell = '"Message-ID: <1@a>\nDate: Monday\nFrom: ann@example.org\n\nHello there."'
    result = wb.add("c", write("a.csv", f"file,message\none,{cell}\n"))
    assert any("begin with mail headers" in notice for notice in result.notices)
