"""Topics are the subjects of a corpus, and each figure opens what it counted."""

import random
from dataclasses import replace
from itertools import chain

import pytest

from tests.subjects import IDLE, SIZES, SUBJECTS, book, sentence, subject_documents
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError


@pytest.fixture
def found(wb, load):
    load("c", subject_documents())
    wb.topics("c", name="t")
    return wb


def subjects_of(result, words=6):
    """For each topic, the subject that has all of its first words."""
    return [
        next(
            (name for name, own in SUBJECTS.items() if set(row["words"][:words]) <= set(own)), None
        )
        for row in result.rows
    ]


def column(wb, name, corpus="c"):
    return [row.get(name) for row in wb.export(corpus).rows]


def test_clear_subjects_are_found_and_counted_without_being_told_how_many(found):
    topics = found.topic_list("t")
    assert subjects_of(topics) == ["food", "sport", "weather"]
    assert [row["topic"] for row in topics] == [1, 2, 3]
    assert [row["share"] for row in topics] == pytest.approx([1 / 2, 1 / 3, 1 / 6])
    assert [row["share"] for row in found.topic_list("t", where="date>=2000")][2] == 0


def test_every_figure_opens_just_what_it_counted(wb, load):
    load("c", [replace(d, label="ab"[n % 2]) for n, d in enumerate(subject_documents())])
    load("c", [Document(book(sentences=40), "a", date="2004"), Document("The. And 3!", "b")])
    wb.topics("c", name="t", k=3)
    for where in (None, "date>1994"):
        for by in (None, "label", "year"):
            for row in wb.topic_shares("t", by=by, where=where):
                listed = len(wb.study.run(row.opens)) if row.opens else 0
                assert listed == row["passages"] == round(row["share"] * row["of"])
        for row in wb.topic("t", 2, where=where):
            assert row["count"] == (len(wb.study.run(row.opens)) if row.opens else 0)
    assert [row["text"] for row in wb.topic_passages("t", 0)] == ["The. And 3!"]
    lines = [len(wb.topic_lines("t", topic, "People")) for topic in (1, 2, 3)]
    assert all(lines) and sum(lines) == len(wb.kwic("c", "people"))


@pytest.mark.parametrize("encoder", [None, "default"])
def test_a_book_is_taken_in_passages_that_open_at_their_place(wb, load, network, encoder):
    load("c", [text := book()])
    topics = wb.topics("c", name="t", k=3, encoder=encoder)
    assert sorted(subjects_of(topics)) == list(SUBJECTS)
    passages = [row for topic in (1, 2, 3) for row in wb.topic_passages("t", topic)]
    passages.sort(key=lambda row: row["start"])
    assert "".join(text[row["start"] : row["end"]] for row in passages) == text
    assert encoder or all(row["text"].startswith("The ") for row in passages)
    assert wb.study.run(passages[5].opens).view.position == passages[5]["start"]
    course = wb.topic_shares("t", 1)
    assert {0, 1} <= {row["share"] for row in course}
    assert all(len(wb.study.run(r.opens)) == r["passages"] for r in course if r["passages"])


def test_the_heroes_of_novels_do_not_make_each_novel_a_topic(wb, load):
    casts = [("Ada", "Bob", "Cyd", "Dot"), ("Eve", "Fay", "Gus", "Hal"), ("Ian", "Jo", "Kit", "Lu")]
    chance = random.Random(0)

    def novel(cast, seed):
        pieces = book(seed, 150).split(" and ")
        return "".join(f"{piece} {' to '.join(chance.sample(cast, 3))} " for piece in pieces)

    load("c", [novel(cast, seed) for seed, cast in enumerate(casts)])
    assert sorted(subjects_of(wb.topics("c", name="t", k=3))) == list(SUBJECTS)


def test_numbers_handles_addresses_and_signatures_make_no_topic(wb, load):
    chance = random.Random(0)
    footers = [
        "This confidential message is intended solely for its named recipient; kindly delete it.",
        "Sent from my Pear telephone",
    ]
    noise = ["@anna @anna 2024 12.5 https://a.example/x", "@bert &amp; bert@b.example 1999 3rd"]
    texts = [
        f"{chance.choice(noise)} {d.text} {chance.choice(footers)}" for d in subject_documents()
    ]
    load("c", texts)
    topics = wb.topics("c", name="t", k=3)
    assert subjects_of(topics) == list(SUBJECTS)
    known = {*IDLE, *chain(*SUBJECTS.values())}
    assert all(row["word"] in known for topic in (1, 2, 3) for row in wb.topic("t", topic))
    assert [row["passages"] for row in topics] == list(SIZES.values())


def test_a_message_that_many_sent_is_no_boilerplate(wb, load):
    load(
        "c", [*subject_documents(), *["Please save our old village library from closure now"] * 25]
    )
    assert "library" in wb.topics("c", name="t", k=4).rows[1]["words"]


def test_another_language_loses_its_own_stop_words_and_any_that_are_named(wb):
    chance = random.Random(0)
    pools = ["soupe pain fromage beurre gâteau crème", "équipe match ballon arbitre stade joueur"]
    texts = [
        "C'est l'{} de la {} et cette {} est plus avec nous.".format(*chance.sample(p.split(), 3))
        for p in pools * 15
    ]
    wb.add("c", documents=texts, language="fr")
    words = [set(row["words"]) for row in wb.topics("c", name="t", without="Stade, pain")]
    assert sorted(words, key=sorted) == sorted(
        (set(pool.split()) - {"stade", "pain"} for pool in pools), key=sorted
    )


@pytest.mark.parametrize("encoder", [None, "default"])
def test_too_little_text_gets_a_result_or_a_reason(wb, load, network, encoder):
    def topics(texts, **options):
        name = load(f"c{len(wb.corpora())}", texts)
        return wb.topics(name, name=name, encoder=encoder, **options)

    same = topics(["Warm soup and bread"] * 40, k=3)
    assert [(sorted(r["words"]), r["share"]) for r in same] == [(["bread", "soup", "warm"], 1)]
    assert "so alike" in same.notices[0]
    assert "largely chance" in topics(["Warm soup"]).notices[0]
    unlike = topics(["Warm soup", "", "Heavy rain"])
    assert (len(unlike), unlike.summary["without_topic"]) == (2, 1)
    with pytest.raises(WorkbenchError, match=r"Cannot find 5 topics in 2 documents.*k=2"):
        topics(["Warm soup", "Heavy rain"], k=5)
    with pytest.raises(WorkbenchError, match="only stop words"):
        topics(["the and of", "12 34", ""])
    assert len(wb.models()) == 3


def test_names_and_merges_can_be_taken_back(found):
    found.name_topic("t", 2, "games")
    found.name_topic("t", 3, "skies")
    merged = found.merge_topics("t", ["skies", "games"])
    assert [(r["topic"], r["name"], r["share"]) for r in merged] == [
        (1, None, 0.5),
        (3, "skies", 0.5),
    ]
    assert {"team", "rain"} <= {row["word"] for row in found.topic("t", 2)}
    assert len(found.topic_passages("t", "skies")) == 30
    assert found.models().rows[0]["figures"].startswith("topics 2")
    for name, reason in (("games", "taken"), ("7", "number")):
        with pytest.raises(WorkbenchError, match=reason):
            found.name_topic("t", 1, name)
    with pytest.raises(WorkbenchError, match="two different"):
        found.merge_topics("t", [2, 3])
    assert [row["name"] for row in found.split_topic("t", "skies")] == [None, "games", "skies"]
    assert "It was 'games'" in found.name_topic("t", "games", "").notices[0]


def test_names_follow_their_topics_through_a_refresh_or_their_loss_is_told(found, load):
    found.name_topic("t", 3, "skies")
    found.merge_topics("t", [1, 2])
    load("c", subject_documents(1, {"weather": 50}))
    assert found.topic_list("t").stale
    again = found.refresh("t")
    assert [(row["topic"], row["name"], row["merged"]) for row in again] == [
        (1, "skies", []),
        (2, None, [3]),
    ]
    narrowed = found.topics("c", name="t", where="label!=weather", replace=True)
    assert "dropped: 'skies'" in " ".join(narrowed.notices)


def test_a_named_topic_that_is_found_in_parts_is_not_merged_again(found):
    for topic in (1, 2, 3):
        found.name_topic("t", topic, f"name {topic}")
    finer = found.topics("c", name="t", k=6, replace=True)
    assert len(finer.rows) == 6
    assert sorted(filter(None, (row["name"] for row in finer))) == ["name 1", "name 2", "name 3"]


@pytest.mark.parametrize("encoder", [None, "default"])
def test_apply_gives_old_and_new_documents_and_other_corpora_their_topics(
    wb, load, network, encoder
):
    load("c", subject_documents())
    wb.topics("c", name="t", encoder=encoder)
    wb.name_topic("t", 1, "meals")
    assert wb.apply("t", "c", field="topic").summary["changed"] == 60
    assert column(wb, "topic") == ["meals"] * 30 + [2] * 20 + [3] * 10
    assert all(0 < sureness <= 1 for sureness in column(wb, "topic_confidence"))
    load("c", ["Thunder, fog and rain."])
    assert wb.apply("t", "c", field="topic").summary["changed"] == 1
    assert column(wb, "topic")[-1] == 3 and not wb.topic_list("t", where="topic=3").rows[1]["share"]
    chance = random.Random(1)
    mixed = " ".join(sentence(each, chance) for each in ["sport"] * 60 + ["food"] * 30)
    load("other", ["Pizza from the oven", mixed, ""])
    wb.apply("t", "other", field="topic")
    assert column(wb, "topic", "other") == ["meals", 2, None]
    assert column(wb, "topic_confidence", "other")[1] < 0.75
    wb.set_field("other", "kind", "lunch", where="topic=meals")
    assert column(wb, "kind_given_by", "other")[0].startswith("rule")
    with pytest.raises(WorkbenchError, match="its own options"):
        wb.apply("t", "c", k=2)


def test_browsing_and_applying_encode_nothing_again(wb, load, network):
    load("c", subject_documents())
    wb.topics("c", name="t", encoder="default")
    network.read.clear()
    assert wb.topic("t", 1).rows and wb.apply("t", "c").summary["changed"] and not network.read


def test_deleted_text_leaves_the_counts_and_the_words(wb, write):
    for label in SUBJECTS:
        texts = (d.text for d in subject_documents() if d.label == label)
        wb.add("c", write(f"{label}.txt", "\n".join(texts)), unit="line")
    wb.topics("c", name="t")
    wb.remove("c", "weather.txt", yes=True)
    left = wb.topic_list("t")
    assert [row["share"] for row in left] == [0.6, 0.4, 0]
    assert not set(left.rows[2]["words"]) & set(SUBJECTS["weather"])
    assert b"thunder" not in wb.study.store.path.read_bytes()
    assert not wb.topic_passages("t", 3).rows and wb.topic("t", 3).summary["share"] == 0
    wb.rename("t", "u", yes=True)
    wb.remove("c", yes=True)
    assert wb.topic("u", 1).rows[0]["word"] in SUBJECTS["food"]
    with pytest.raises(WorkbenchError, match="have been removed"):
        wb.topic_passages("u", 1)


def test_passages_stay_in_place_when_the_corpus_is_cut_again(wb, load):
    load("c", [book(sentences=60)])
    wb.topics("c", name="t", k=3)
    before = list(wb.topic_passages("t", 1))
    wb.retokenize("c", tokenizer="whitespace", yes=True)
    assert list(wb.topic_passages("t", 1)) == before
    with pytest.raises(WorkbenchError, match="refresh"):
        wb.topic_lines("t", 1, "soup")


@pytest.mark.parametrize("encoder", [None, "default"])
def test_clusters_of_a_corpus_are_its_subjects_too(wb, load, network, encoder):
    load("c", subject_documents())
    clusters = wb.cluster("c", k=3, encoder=encoder)
    assert clusters.summary["purity"] == 1
    load("other", ["Pizza from the oven", "Thunder and fog"])
    wb.apply("c", "other", field="group", k=3, encoder=encoder)
    assert column(wb, "group", "other") == [clusters.rows[at]["cluster"] for at in (0, 2)]


def test_four_sections_of_news_are_found(wb, shared):
    wb.add("news", shared / "test-data" / "news.csv.gz")
    wb.topics("news", name="t", k=4)
    commonest = {}
    for row in wb.topic_shares("t", by="label"):
        commonest[row["topic"]] = max(commonest.get(row["topic"], 0), row["passages"])
    assert sum(commonest.values()) / 4600 > 0.78
    assert wb.cluster("news", k=4).summary["purity"] > 0.78
