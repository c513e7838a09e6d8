import math
import re
from itertools import pairwise, product

import pytest

from workbench_analysis.hashtags import search, split_hashtag
from workbench_analysis.hashtags.maxmatch import brown_log_probability, forward_match, reverse_match
from workbench_analysis.hashtags.word_model import bundled_model


@pytest.mark.parametrize(
    ("match", "pieces", "log_probability"),
    [
        (forward_match, "# 1 st sunday ofo c tobe r", -92.6941),
        (reverse_match, "# 1 st sunday of october", -58.6938),
        (forward_match, "# cleans ide walk", -50.7196),
        (reverse_match, "# clean sidewalk", -34.6814),
        (forward_match, "# going out", -28.3807),
        (reverse_match, "# go in gout", -38.5200),
    ],
)
def test_maxmatch_and_its_scores(match, pieces, log_probability):
    assert match(pieces.replace(" ", "")) == pieces.split()
    assert brown_log_probability(pieces.split()) == pytest.approx(log_probability, abs=5e-5)


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("#newrecords", "new records"),
        ("#1stsundayofoctober", "1st sunday of october"),
        ("#NowHere", "now here"),
        ("#nowhere", "nowhere"),
        ("#NASALaunch2030", "nasa launch 2030"),
        ("#rainy_day", "rainy day"),
        ("#CaféNoir", "café noir"),
        ("#東京", "東京"),
        ("#", ""),
    ],
)
def test_best_split(tag, words):
    assert split_hashtag(tag) == words.split()


@pytest.mark.parametrize("text", ["goingout", "atoneside", "xqzthecat", "isitanote"])
def test_no_other_split_scores_higher(text):
    model = bundled_model()

    def score(words):
        alone = [model.beginnings(word)[-1] for word in words]
        later = map(model.after, words, words[1:], alone[1:])
        odds = search._ELSEWHERE * len(words)
        return sum(map(math.log, [alone[0], *later, model.ending(words[-1])])) + odds

    def split_at(cuts):
        edges = [0, *(at for at, cut in enumerate(cuts, 1) if cut), len(text)]
        return [text[start:stop] for start, stop in pairwise(edges)]

    every = map(split_at, product([False, True], repeat=len(text) - 1))
    assert split_hashtag(text) == max(every, key=score)


def test_a_users_own_words_count():
    own = bundled_model().with_words({"inthe": 20_000, "zone": 5_000})
    assert split_hashtag("inthezone") == ["in", "the", "zone"]
    assert search.best_split("inthezone", own) == ["inthe", "zone"]


def test_accuracy_on_hashtags_that_people_split(shared):
    def plain(words):
        return re.sub(r"[^\w ]|_", "", words.lower()).split()

    lines = (shared / "test-data/gold/hashtags.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    right = sum(split_hashtag(tag) in map(plain, accepted) for tag, *accepted in rows)
    assert right / len(rows) >= 0.82
