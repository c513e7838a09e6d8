"""Lists of lemmas and tags, and of one part of speech, against plain counts of the same tokens."""

import math
import random
from collections import Counter
from itertools import pairwise

import pytest

from tests.features.explore.tagged_text import Token, random_sentences, tagged_document
from workbench.results.keys import Key
from workbench_analysis.text.language import ENGLISH
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

EVERY_WAY = [
    (attribute, pos) for attribute in ("word", "lemma", "pos", "tag") for pos in (None, "VERB")
]


@pytest.fixture
def texts(load):
    """The sentences of the labels x and y."""
    rng, documents, sentences = random.Random(0), [], {"x": [], "y": []}
    for number in range(12):
        own, label = random_sentences(rng, 4), "xy"[number % 2]
        sentences[label] += own
        documents.append(tagged_document(own, label=label, date=str(2000 + number % 2)))
    load("c", documents)
    return sentences


def value(token, attribute):
    own = getattr(token, attribute)
    return ENGLISH.fold(own) if attribute in ("word", "lemma") else own


def plain_counts(sentences, attribute, pos, n=1):
    runs = (s[start : start + n] for s in sentences for start in range(len(s) - n + 1))
    kept = (run for run in runs if all(pos in (None, token.pos) for token in run))
    return Counter(" ".join(value(token, attribute) for token in run) for run in kept)


def by_name(result):
    return {row["ngram"]: row for row in result.rows}


def counts(result, column="count"):
    return {row["ngram"]: row[column] for row in result.rows}


@pytest.mark.parametrize(("attribute", "pos"), EVERY_WAY)
def test_counts_change_and_totals_do_not(wb, texts, attribute, pos):
    ours, theirs = texts["x"], texts["y"]
    options = {"attribute": attribute, "pos": pos, "where": "label=x"}
    words, pairs = (plain_counts(ours, attribute, pos, n) for n in (1, 2))
    tokens, slots = (plain_counts(ours, "word", None, n).total() for n in (1, 2))
    assert counts(wb.freq("c", **options)) == counts(wb.zipf("c", **options)) == words
    rates = counts(wb.freq("c", n=2, **options), "per_million")
    assert rates == {pair: pytest.approx(1e6 * count / slots) for pair, count in pairs.items()}

    def pmi(pair):
        chance = math.prod(words[word] / tokens for word in pair.split())
        return pytest.approx(math.log2(pairs[pair] / slots / chance))

    scores = counts(wb.collocations("c", min_count=1, **options), "score")
    assert scores == {pair: pmi(pair) for pair in pairs}

    result, others = wb.keywords("c", **options), plain_counts(theirs, attribute, pos)
    sizes = tokens, sum(map(len, theirs))
    assert (result.summary["target_size"], result.summary["reference_size"]) == sizes
    assert {row["ngram"]: (row["count"], row["ref_count"]) for row in result.rows} == {
        word: (count, others[word])
        for word, count in words.items()
        if count / sizes[0] > others[word] / sizes[1]
    }


@pytest.mark.parametrize(("attribute", "pos"), EVERY_WAY)
def test_collocates_of_a_word_or_its_lemma(wb, texts, attribute, pos):
    sentences = texts["x"] + texts["y"]

    def is_hit(token):
        return token.lemma == "marry" if attribute == "lemma" else token.word == "marries"

    hits = sum(is_hit(token) for sentence in sentences for token in sentence)
    after = [[b] for s in sentences for a, b in pairwise(s) if is_hit(a) and not is_hit(b)]
    near, whole = plain_counts(after, attribute, pos), plain_counts(sentences, attribute, pos)
    result = wb.collocates(
        "c", "marries", attribute=attribute, pos=pos, left=0, right=1, min_count=1
    )
    assert counts(result, "score") == {
        word: pytest.approx(14 + math.log2(2 * count / (hits + whole[word])))
        for word, count in near.items()
    }
    assert any("the lemma 'marry'" in notice for notice in result.notices) == (attribute == "lemma")


def test_a_part_of_speech_goes_by_any_of_its_names(wb, texts):
    for typed in "adj", "Adjective", "adjectives":
        assert wb.freq("c", pos=typed).rows == wb.freq("c", pos="ADJ").rows
    assert "ADJ lemmas" in wb.freq("c", pos="adj", attribute="lemma").headline
    assert not wb.freq("c", pos="interjection").rows
    with pytest.raises(WorkbenchError, match=r"no part of speech 'JJ'.*ADJ \(adjective\)"):
        wb.freq("c", pos="JJ")


def test_what_is_hidden_among_lemmas_and_tags(wb, texts):
    def hidden(attribute, **options):
        every, rest = (counts(wb.freq("c", attribute=attribute, **o)) for o in ({}, options))
        assert all(every[name] == count for name, count in rest.items())
        return every.keys() - rest.keys()

    assert hidden("lemma", punctuation=False) == {".", "(", '"'}
    assert hidden("tag", punctuation=False) == {".", "-LRB-", "''"}
    assert hidden("pos", punctuation=False) == {"PUNCT"}
    assert hidden("lemma", stop_words=False) == {"the", "be", "her"}
    assert hidden("lemma", stop_list=["is", "marry"]) == {"be", "marry"}
    assert hidden("pos", stop_words=False) == {"DET", "AUX", "PRON"}
    assert hidden("tag", stop_words=False) == {"DT", "PRP$"}
    assert hidden("tag", stop_list=["nn"]) == {"NN"}


def test_trends_of_lemmas_tags_and_a_part_of_speech(wb, texts):
    sentences = texts["x"] + texts["y"]
    lemmas, verbs = (plain_counts(sentences, "lemma", pos) for pos in (None, "VERB"))
    classes, tags = (plain_counts(sentences, name, None) for name in ("pos", "tag"))

    def hits(*queries, **options):
        return wb.trends("c", *queries, **options).summary["hits"]

    assert hits("Marries", "mar*|be", attribute="lemma") == {
        "Marries": lemmas["marry"],
        "mar*|be": lemmas["marry"] + lemmas["married"] + lemmas["be"],
    }
    assert hits("married", attribute="lemma", pos="ADJ") == {"married": lemmas["married"]}
    assert hits("saw", pos="verb") == {"saw": verbs["see"]}
    pairs = plain_counts(sentences, "pos", None, 2)
    assert hits("adjective noun", attribute="pos") == {"adjective noun": pairs["ADJ NOUN"]}
    assert hits("NN*", "prp$", attribute="tag") == {
        "NN*": tags["NN"] + tags["NNP"],
        "prp$": tags["PRP$"],
    }
    assert hits('[word="marries"]', attribute="lemma") == {
        '[word="marries"]': hits("marries")["marries"]
    }
    assert hits(pos="ADJ") == {"ADJ": classes["ADJ"]}
    assert hits(attribute="lemma", pos="VERB") == verbs
    commonest = hits(attribute="pos")
    assert len(commonest) == 5 and "PUNCT" not in commonest
    assert commonest.items() <= classes.items()
    with pytest.raises(WorkbenchError, match="plain words"):
        hits("a {0,2} b", pos="ADJ")
    with pytest.raises(WorkbenchError, match="counts documents"):
        hits(field="label", pos="ADJ")


def test_the_profile_of_a_lemma(wb, texts):
    for row in wb.freq("c", attribute="lemma", punctuation=False).rows[:3]:
        assert wb.profile("c", row.word, attribute="lemma").summary["hits"] == row["count"]
    for row in wb.freq("c", attribute="tag", n=2).rows[:3]:
        assert wb.profile("c", row.word).summary["hits"] == row["count"]
    nouns = counts(wb.freq("c", pos="NOUN"))
    assert wb.profile("c", "saw", pos="noun").summary["hits"] == nouns["saw"]


def test_keys_step_through_what_is_counted(wb, texts):
    def stepped(result, key, name, steps):
        for _ in range(steps):
            result = wb.study.run(next(a.call for a in result.actions if a.key is key))
            yield result.call.value(name)

    for result in wb.freq("c"), wb.keywords("c"), wb.collocates("c", "saw"), wb.trends("c", "saw"):
        assert list(stepped(result, Key.ATTRIBUTE, "attribute", 3)) == ["lemma", "pos", "tag"]
        classes = list(stepped(result, Key.PART_OF_SPEECH, "pos", 7))
        assert classes == ["NOUN", "VERB", "ADJ", "ADV", "PROPN", None, "NOUN"]


def test_plain_english_needs_no_setting_up(wb, load):
    load("c", ["The old dogs were barking. A dog barked at the older children."])
    assert counts(wb.freq("c", attribute="lemma", pos="noun")) == {"dog": 2, "child": 1}
    assert counts(wb.freq("c", attribute="tag", pos="ADJ")) == {"JJ": 1, "JJR": 1}


def test_another_language_has_lemmas_but_no_tags(wb):
    wb.add("c", documents=["Les chats sont noirs. Le chat était noir."], language="fr")
    result = wb.freq("c", attribute="lemma", punctuation=False, stop_words=False)
    assert counts(result) == {"chat": 2, "noir": 2}
    keys = {action.key: action.call for action in result.actions}
    assert Key.PART_OF_SPEECH not in keys and keys[Key.ATTRIBUTE].value("attribute") == "word"
    with pytest.raises(WorkbenchError, match="only English"):
        wb.freq("c", pos="NOUN")


def test_two_corpora_are_matched_by_name(wb, load, texts, tmp_path):
    others = random_sentences(random.Random(1), 30)[::-1]
    load("other", [tagged_document([[Token("Zed", "Zed", "X", "FW")], *others])])
    for attribute in "lemma", "tag":
        theirs = plain_counts(others, attribute, None)
        result = wb.keywords("c", "other", attribute=attribute)
        assert result.rows and counts(result, "ref_count").items() <= theirs.items()
        wb.freq("other", attribute=attribute).save(path := tmp_path / f"{attribute}.csv")
        listed = counts(wb.keywords("c", counts=path, attribute=attribute), "ref_count")
        assert listed and listed.items() <= theirs.items()
    with pytest.raises(WorkbenchError, match="which part of speech"):
        wb.keywords("c", counts=path, pos="ADJ")


def test_different_tag_sets_are_refused(wb, load, texts):
    sentences = [[t._replace(tag=t.pos[0] + "x") for t in s] for s in texts["x"]]
    load("other", [tagged_document(sentences)])
    with pytest.raises(WorkbenchError, match="different sets of tags"):
        wb.keywords("c", "other", attribute="tag")
    assert wb.keywords("c", "other", attribute="pos").rows


def test_untagged_text_is_left_out_of_totals(wb, load, texts):
    wb.add("d", documents=["Le chat dort sur le lit."], language="fr")
    load("d", [tagged_document(texts["x"], label="x"), tagged_document(texts["y"], label="y")])
    load("d", [Document("saw the chat", "y")])
    for options in {"attribute": "tag"}, {"pos": "VERB"}:
        partly, wholly = (wb.freq(name, by="label", **options) for name in "dc")
        assert by_name(partly) == by_name(wholly) and "Left out" in partly.notices[0]
        for ask in (
            lambda name, o: wb.collocations(name, min_count=1, **o),
            lambda name, o: wb.collocates(name, "saw", min_count=1, **o),
            lambda name, o: wb.keywords(name, where="label=x", by="label", **o),
        ):
            partly, wholly = ask("d", options), ask("c", options)
            assert by_name(partly) == by_name(wholly) and "out" in partly.notices[0]
