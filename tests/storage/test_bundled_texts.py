"""The packed plays, novels and speeches hold their authors' words, with sound regions."""

import re
from collections import Counter, defaultdict
from functools import cache

import pytest

from workbench_data.corpora import BUNDLED


@cache
def works(name):
    return list(BUNDLED[name].documents())


def of_kind(work, kind):
    return [region for region in work.regions if region.kind == kind]


def plays():
    return [work for work in works("shakespeare") if work.fields["genre"] != "poem"]


def test_every_word_of_a_play_is_in_a_speech():
    genres = Counter(work.fields["genre"] for work in works("shakespeare"))
    assert genres == {"comedy": 16, "history": 10, "tragedy": 11, "poem": 5}
    for play in plays():
        speeches = [play.text[speech.start : speech.stop] for speech in of_kind(play, "speech")]
        assert all(speeches) and " ".join(speeches).split() == play.text.split()
        assert not re.search(r"(?i)[\[\]{}_@]|\bexeunt\b|\bre-enter\b|&\w{2,};", play.text)


def test_acts_scenes_and_sonnets_count_on():
    for play in plays():
        acts = of_kind(play, "act")
        expected = [1, 2, 5] if play.fields["title"] == "Cymbeline" else [1, 2, 3, 4, 5]
        assert [act.fields["number"] for act in acts] == expected
        for act in acts:
            scenes = [s for s in of_kind(play, "scene") if act.start <= s.start < act.stop]
            assert [s.fields["number"] for s in scenes] == list(range(1, len(scenes) + 1))
    sonnets = [s for work in works("shakespeare") for s in of_kind(work, "sonnet")]
    assert [sonnet.fields["number"] for sonnet in sonnets] == list(range(1, 155))


@pytest.mark.parametrize(
    ("title", "speaker", "lines"),
    [
        ("Hamlet", "Hamlet", ["To be, or not to be"]),
        ("Hamlet", "Claudius", ["my offence is rank"]),
        ("Hamlet", "Ophelia", ["There's rosemary"]),
        ("Richard III", "Richard III", ["winter of our discontent", "my kingdom for a horse"]),
        ("Henry IV Part 2", "Prince Hal", ["golden care", "I know thee not, old man"]),
        ("Coriolanus", "Coriolanus", ["you dissentious rogues", "common cry of curs"]),
        ("Tempest", "Ariel", ["Full fathom five"]),
    ],
)
def test_a_character_keeps_one_name(title, speaker, lines):
    [play] = [play for play in plays() if play.fields["title"] == title]
    speeches = [s for s in of_kind(play, "speech") if s.fields["speaker"] == speaker]
    said = " ".join(play.text[speech.start : speech.stop] for speech in speeches)
    assert [line for line in lines if line not in said] == []


def test_the_novels():
    novels = works("austen")
    assert [len(of_kind(novel, "chapter")) for novel in novels] == [50, 61, 48, 55, 31, 24]
    assert sum(novel.text.count("must marry") for novel in novels) == 5
    for novel in novels:
        assert not re.search(r"_|CHAPTER|Chapter \d|Jane Austen|\[", novel.text)
        quoted = sum(novel.text.count('"', q.start, q.stop) for q in of_kind(novel, "quote"))
        assert quoted == novel.text.count('"')


def test_the_speeches():
    years = defaultdict(list)
    for speech in works("speeches"):
        years[speech.fields["president"]].append(int(speech.date))
        assert speech.fields["title"] == f"{speech.fields['president']} {speech.date}"
        assert not re.search(r"Applause|Laughter|THE PRESIDENT|House photo|[\[\]>\\]", speech.text)
    assert years["Theodore Roosevelt"] == [1905] and years["John Quincy Adams"] == [1825]
    assert all(max(own) - min(own) <= 12 for own in years.values())
