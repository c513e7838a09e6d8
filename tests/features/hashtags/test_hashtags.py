import json

import pytest

from workbench_data.errors import WorkbenchError


def test_segment_takes_hashtags_and_a_file(wb, tmp_path):
    (tmp_path / "tags.txt").write_text("CleanSidewalk\n\n")
    rows = wb.segment("#goingout", file=tmp_path / "tags.txt", method="reverse").rows
    assert [tuple(row.values()) for row in rows] == [
        ("#goingout", "go in gout", pytest.approx(-38.5200, abs=1e-4)),
        ("CleanSidewalk", "clean sidewalk", pytest.approx(-34.6814, abs=1e-4)),
    ]


@pytest.mark.parametrize("tokenizer", ["default", "tweet", "nltk"])
def test_a_corpus_lists_its_hashtags_and_their_capitals_help(wb, load, tokenizer):
    load("c", ["#nowhere and #nowhere, we are #1", "So #NowHere #goingout"], tokenizer)
    rows = [(row["hashtag"], row["count"], row["words"]) for row in wb.hashtags("c").rows]
    assert rows == [("#nowhere", 3, "now here"), ("#goingout", 1, "going out")]


def test_a_corpus_lends_its_words(wb, load):
    load("c", ["inthe zone " * 5000])
    assert wb.segment("inthezone").rows[0]["words"] != "inthe zone"
    assert wb.segment("inthezone", corpus="c").rows[0]["words"] == "inthe zone"


def test_disagreements_name_the_winner(wb, load):
    result = wb.maxmatch(load("c", ["#goingout #cleansidewalk #newrecord"]))
    winners = [(row["hashtag"], row["winner"]) for row in result.rows]
    assert winners == [("#cleansidewalk", "reverse"), ("#goingout", "forward")]


def test_maxmatch_on_geotagged_tweets(wb, load, shared):
    tweets = json.loads((shared / "test-data/geotagged-tweets.json").read_text("utf-8"))
    summary = wb.maxmatch(load("geo", list(tweets), "tweet")).summary
    names = ("hashtags", "disagreements", "reverse_wins", "forward_wins", "ties")
    assert [summary[name] for name in names] == [425, 124, 66, 57, 1]


@pytest.mark.parametrize("hashtags", [[], ["a" * 2000]])
def test_no_hashtag_or_an_endless_one_is_refused(wb, hashtags):
    with pytest.raises(WorkbenchError):
        wb.segment(hashtags)
