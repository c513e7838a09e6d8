"""What annotation tools, Twitter and data sets write as JSON."""

import csv
import io
import json
import sys
import zipfile

import numpy as np
import pytest

from tests.storage.reading import read, spans, texts
from workbench_data.errors import WorkbenchError

zstd = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def choice(*choices, name="topic"):
    return {"from_name": name, "to_name": "text", "type": "choices", "value": {"choices": choices}}


def task(number, *annotations, **more):
    done = [
        {"completed_by": who, **(a if isinstance(a, dict) else {"result": a})}
        for who, a in enumerate(annotations, 1)
    ]
    return {"id": number, "data": {"review": f"Hull {number}"}, "annotations": done, **more}


def test_label_studio_takes_the_annotators_verdict(write):
    tea, cake = [choice("tea")], [choice("cake")]
    place = {"from_name": "ner", "value": {"start": 0, "end": 4, "labels": ["LOC"]}}
    tasks = [
        task(1, cake, tea, tea, created_at="2024-04-30T09:00:00Z"),
        task(2, tea, cake),
        task(3, {"result": cake, "was_cancelled": True}, [*tea, place]),
        task(4, predictions=[{"result": tea}]),
        task(5, tea, tea, {"result": cake, "ground_truth": True}),
        task(6, [choice("tea", "cake")]),
    ]
    documents, reading = read(write("a.json", json.dumps(tasks, indent=1)))
    assert [d.label for d in documents] == ["tea", None, "tea", None, "cake", '["tea", "cake"]']
    assert (documents[0].date, documents[0].fields["label_by_1"]) == (None, "cake")
    assert spans(documents[2]) == [("span", "Hull")]
    assert "differ on 'topic': 3" in reading.layout.notices[0]
    assert "only predictions" in reading.layout.notices[1]


def test_label_studio_with_several_questions_keeps_each(write):
    path = write("a.json", json.dumps([task(1, [choice("tea"), choice("rude", name="tone")])]))
    (document,), _ = read(path, label="tone")
    assert (document.label, document.fields["topic"]) == ("rude", "tea")


@pytest.mark.parametrize("name", ["min.json", "a.csv", "a.tsv"])
def test_label_studios_flat_exports_have_each_task_once(write, name):
    both = {"choices": ["tea", "cake"]}
    answers = [(1, "tea"), (1, "cake"), (1, "tea"), (2, both), (3, None)]
    rows = [
        {"text": f"Hull, no {number}", "id": number}
        | {"topic": answer, "annotator": answer and n + 1, "annotation_id": answer and n + 1}
        | {"created_at": "2024-04-30T09:00:00Z", "lead_time": 1.5}
        for n, (number, answer) in enumerate(answers)
    ]
    table = io.StringIO()
    writer = csv.DictWriter(table, sorted(rows[0]), delimiter="\t" if "tsv" in name else ",")
    writer.writeheader()
    writer.writerows(row | {"topic": json.dumps(both)} if row["id"] == 2 else row for row in rows)
    documents, _ = read(write(name, json.dumps(rows) if "json" in name else table.getvalue()))
    assert [(d.label, d.date) for d in documents] == [
        ("tea", None),
        ('["tea", "cake"]', None),
        (None, None),
    ]


OFFSETS = {"id": 1, "label": "LOC", "start_offset": 3, "end_offset": 7}


@pytest.mark.parametrize(
    ("row", "label"),
    [
        ({"text": "To Hull", "label": [[3, 7, "LOC"]], "Comments": []}, None),
        ({"data": "To Hull", "id": 1, "label": [[3, 7, "LOC"]]}, None),
        ({"text": "To Hull", "entities": [OFFSETS], "relations": []}, None),
        ({"text": "To Hull", "annotations": [OFFSETS], "meta": {}}, None),
        ({"text": "To Hull", "spans": [{"start": 3, "end": 7, "label": "LOC"}]}, None),
        ({"text": "To Hull", "entities": [[3, 7, "LOC"]], "cats": ["travel"]}, "travel"),
    ],
)
def test_labelled_spans_are_no_label(write, row, label):
    (document,), _ = read(write("a.jsonl", lines(row)))
    assert (document.text, document.label) == ("To Hull", label)
    assert (spans(document), document.fields["spans"]) == ([("span", "Hull")], "LOC")


def test_lists_of_tokens_are_given_tokens(write):
    row = {"id": "0", "tokens": ["Hull", "sleeps", "."], "ner_tags": ["B-LOC", "O", "O"]}
    (document,), _ = read(write("a.jsonl", lines(row | {"pos_tags": ["NNP", "VBZ", "."]})))
    assert (document.text, document.label, document.fields) == ("Hull sleeps .", None, {"id": 0})
    assert (document.tagged[0][0], document.layers) == (("Hull", "NNP"), {"ent": row["ner_tags"]})


@pytest.mark.parametrize(
    "cell",
    [
        '["It\'s", "wet"]',
        "[\"It's\", 'wet']",
        "[\"It's\"\n 'wet']",
        '{"type": "text", "text": "It\'s wet"}',
        "[{'role': 'user', 'content': \"It's wet\"}]",
    ],
)
def test_the_syntax_in_a_text_cell_is_not_counted(write, cell):
    table = io.StringIO()
    csv.writer(table).writerows([["text", "label"], [cell, "a"], ["[deleted]", "b"]])
    assert texts(write("a.csv", table.getvalue())) == ["It's wet", "[deleted]"]


CUT, WHOLE = "RT @pier: The ferry leav…", "The ferry leaves at nine &amp; ten"
RETWEET = {"id": "2", "text": CUT, "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
PAGE = {"data": [RETWEET], "includes": {"tweets": [{"id": "1", "text": WHOLE}]}}
V1 = {"id_str": "2", "text": CUT, "retweeted_status": {"extended_tweet": {"full_text": WHOLE}}}
FLAT = RETWEET | {"referenced_tweets": [{"type": "retweeted", "id": "1", "text": WHOLE}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v1.jsonl", lines(V1)),
        ("page.jsonl", lines(PAGE)),
        ("page.json", json.dumps(PAGE, indent=2)),
        ("stream.jsonl", lines(PAGE | {"data": RETWEET})),
        ("flattened.jsonl", lines(FLAT)),
    ],
)
def test_retweets_are_whole(write, name, content):
    path = write(name, content)
    assert texts(path) == ["RT @pier: The ferry leaves at nine & ten"]
    assert texts(path, verbatim=True) == [CUT]


def test_a_retweet_that_cannot_be_made_whole_is_noticed(write):
    assert "retweets end in …" in read(write("a.jsonl", lines(RETWEET)))[1].layout.notices[0]


def tweet(number, text):
    return {
        "id_str": str(number),
        "full_text": text,
        "created_at": f"Sat Apr 22 10:00:0{number} +0000 2023",
    }


def part(name, *values):
    return f"window.YTD.{name} = {json.dumps(values)}"


LONG = "A long walk by the river, and then a long way home"
NOTE = {"createdAt": "2023-04-22T10:00:02.000Z", "core": {"text": LONG}}
ARCHIVES = {
    "today": {
        "Your archive.html": "<html>Your archive</html>",
        "assets/js/main.js": "var a = 1",
        "data/tweets.js": part("tweets.part0", {"tweet": tweet(1, "Tea")}),
        "data/tweets-part1.js": part("tweets.part1", {"tweet": tweet(2, f"{LONG[:40]}…")}),
        "data/note-tweet.js": part("note_tweet.part0", {"noteTweet": NOTE}),
        "data/deleted-tweets.js": part("deleted_tweets.part0", {"tweet": tweet(3, "Secret")}),
        "data/twitter-circle-tweet.js": part("twitter_circle_tweet.part0", tweet(4, "Secret")),
        "data/direct_messages_media/letter.txt": "Secret",
    },
    "2019": {
        "tweet.js": part("tweet.part0", tweet(1, "Tea"), tweet(2, LONG)),
        "direct-message.js": part("direct_message.part0", {"text": "Secret"}),
    },
    "2013": {
        "index.html": "<html>Your archive</html>",
        "tweets.csv": "tweet_id,text\n1,Tea\n",
        "data/js/user_details.js": 'var user_details = {"bio": "Secret"}',
        "data/js/tweets/2013_01.js": "Grailbird.data.tweets_2013_01 = \n"
        + json.dumps([tweet(1, "Tea"), tweet(2, LONG)]),
    },
}


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize("layout", ARCHIVES)
def test_a_twitter_archive_gives_its_tweets_alone(wb, write, tmp_path, layout, is_zipped):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, content in ARCHIVES[layout].items():
            archive.writestr(name, content)
            write(f"a/{name}", content)
    wb.add("mine", tmp_path / ("a.zip" if is_zipped else "a"))
    wb.export("mine", tmp_path / "out.jsonl")
    documents, _ = read(tmp_path / "out.jsonl")
    assert {(d.text, d.label) for d in documents} == {("Tea", None), (LONG, None)}


def test_a_private_part_is_read_only_on_request(write):
    path = write("like.js", part("like.part0", {"like": {"fullText": "Not mine"}}))
    with pytest.raises(WorkbenchError, match="not its public tweets"):
        read(path)
    assert texts(path, text="like_fullText") == ["Not mine"]


def test_zstd_with_the_long_window_of_reddits_dumps(write):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    comment = {"body": "Tea, surely", "created_utc": 1420070400}
    packed = packer.compress(lines(comment, comment).encode()) + packer.flush()
    documents, _ = read(write("RC_2015-01.zst", packed))
    assert [(d.text, d.date) for d in documents] == [("Tea, surely", "2015-01-01")] * 2
    for damaged in (packed[:-4], packed[:6] + bytes(range(200, 255))):
        with pytest.raises(WorkbenchError, match="damaged or cut short"):
            read(write("a.jsonl.zst", damaged))


def test_zstd_keeps_to_the_expansion_limit(write, monkeypatch):
    monkeypatch.setattr("workbench_storage.formats.limits.EXPANSION_FLOOR", 10_000)
    with pytest.raises(WorkbenchError, match="expands to more than"):
        read(write("a.txt.zst", zstd.compress(b"tea\n" * 1_000_000)))


def test_names_as_macos_zips_them(write):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("r/ne??gatif/1.txt", "Cold")
        archive.writestr("r/positif/1.txt", "Warm")
    documents, _ = read(write("a.zip", buffer.getvalue().replace(b"e??", "e\u0301".encode())))
    assert [d.label for d in documents] == ["n\u00e9gatif", "positif"]
    (document,), _ = read(write("b/ne\u0301gatif/cafe\u0301.txt", "Cold").parents[1])
    assert (document.label, document.fields["title"]) == ("n\u00e9gatif", "caf\u00e9")


@pytest.mark.parametrize("end", [b"\n", b""])
def test_binary_word2vec(wb, write, end):
    # The second number's bytes hold a space and a line feed.
    vectors = {"tea": [1, 0.50015461], "café": [0.9, 0.6], "rock": [-1, 0]}
    rows = (f"{w} ".encode() + np.array(v, "<f4").tobytes() + end for w, v in vectors.items())
    content = b"3 2\n" + b"".join(rows)
    wb.import_vectors(write("v.bin.zst", zstd.compress(content)), name="v")
    assert [row["word"] for row in wb.similar("v", "tea").rows] == ["café", "rock"]
    assert wb.import_vectors(write("v.w2v", content), name="top", top=2).summary["words"] == 2
    with pytest.raises(WorkbenchError, match="promises 3 vectors, but the file holds 2"):
        wb.import_vectors(write("cut.bin", content[:-3]), name="cut")
    with pytest.raises(WorkbenchError, match="fastText model"):
        wb.import_vectors(write("model.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0"), name="model")
