"""Conditions and groups by regions, against the same text cut out by hand."""

import random
import re
import sqlite3
from ast import literal_eval
from collections import Counter
from contextlib import closing
from importlib import import_module

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import NullPool, create_engine

from workbench.corpus import chunking, loading
from workbench.corpus.texts import texts_of
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError

SPEAKERS = ("Ann", "Bo", "Cy")


def play(title, acts):
    """Each act is a list of (speaker, words); words without a speaker are no one's."""
    text, regions = "", []
    for number, speeches in enumerate(acts, 1):
        opening = len(text)
        for speaker, words in speeches:
            if speaker:
                span = len(text), len(text) + len(words)
                regions.append(Region("speech", *span, {"speaker": speaker}))
            text += f"{words} "
        regions.append(Region("act", opening, len(text), {"number": number, "title": f"A{number}"}))
    return Document(text, fields={"title": title}, regions=regions)


@pytest.fixture
def plays(load):
    first = [[("Ann", "good morning"), ("Bo", "good night,"), ("Ann", "night falls")]]
    second = [[(None, "a hall"), ("Bo", "good day")], [("Ann", "so good"), ("Bo", "so so")]]
    return load("plays", [play("One", first), "no regions are good", play("Two", second)])


def counts(result):
    return {row["ngram"]: row["count"] for row in result.rows}


def test_a_condition_on_regions_keeps_only_their_words(wb, plays):
    assert counts(wb.freq(plays, where="title=One and speaker=Ann")) == dict.fromkeys(
        ("good", "morning", "night", "falls"), 1
    )
    assert counts(wb.freq(plays, where="act=2 and not speaker=Ann")) == {"so": 2}
    assert counts(wb.freq(plays, where="speech=false and act_title=A1")) == {"a": 1, "hall": 1}


def test_nothing_runs_across_what_is_left_out(wb, plays):
    assert "morning night" not in counts(wb.freq(plays, n=2, where="speaker=Ann"))
    assert wb.kwic(plays, "morning night", where="speaker=Ann").summary["hits"] == 0
    assert wb.kwic(plays, "night, so", where="speaker=Bo or act=2").summary["hits"] == 0


def test_a_line_has_its_whole_context(wb, plays):
    [line] = wb.kwic(plays, "night", where="speaker=Ann").rows
    assert (line["left"], line["right"]) == ("good morning good night,", "falls")


@pytest.mark.parametrize("by", ["speaker", "act", "speech", "title,act", "act,speaker"])
def test_each_group_opens_what_it_counted(wb, plays, by):
    rows = list(wb.spread(plays, "good|so|(so so)|(morning good)", by=by).rows)
    assert sum(row["tokens"] for row in rows) == wb.study.corpus(plays).tokens
    for row in rows:
        opened = wb.study.run(row.opens).summary
        assert (opened["hits"], opened["documents"]) == (row["hits"], row["documents"])


def test_groups_by_a_region(wb, plays):
    found = {row["group"]: row["hits"] for row in wb.spread(plays, "good", by="speaker").rows}
    assert found == {"Ann": 2, "Bo": 2, None: 1}
    crossed = wb.spread(plays, "so", by="title,act", where="title=Two").rows
    assert [(row["group"], row["hits"]) for row in crossed] == [("Two · 1", 0), ("Two · 2", 3)]


def test_the_innermost_region_gives_the_value(wb, load):
    nested = [Region("section", 0, 5, {"number": 1}), Region("section", 2, 3, {"number": 2})]
    load("nested", [Document("a b c d", regions=nested)])
    assert counts(wb.freq("nested", where="section=1")) == {"a": 1, "c": 1}


def test_a_documents_own_field_keeps_its_name(wb, load):
    load(
        "both", [Document("a b", fields={"page": 7}, regions=[Region("page", 0, 1, {"number": 1})])]
    )
    assert counts(wb.freq("both", where="page=7")) == {"a": 1, "b": 1}
    assert counts(wb.freq("both", where="region_page=1")) == {"a": 1}


def test_regions_follow_new_tokens(wb, plays):
    wb.retokenize(plays, tokenizer="whitespace", yes=True)
    assert counts(wb.freq(plays, where="title=One and speaker=Bo")) == {"good": 1, "night,": 1}


def test_the_text_of_a_selection(wb, plays):
    texts = texts_of(wb.study.select(plays, "speaker=Ann"))
    assert list(texts) == ["good morning\n\nnight falls", "so good"]


def test_an_unknown_field_is_told_from_those_of_regions(wb, plays):
    with pytest.raises(WorkbenchError, match="speaker"):
        wb.freq(plays, where="speeker=Ann")


@pytest.mark.parametrize("seed", range(3))
def test_chunks_and_blocks_make_no_difference(wb, load, monkeypatch, seed):
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 100)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 90)
    chance = random.Random(seed)

    def speech():
        words = chance.choices(["red", "green", "blue", "grey"], k=chance.randint(1, 5))
        return chance.choice([*SPEAKERS, None]), " ".join(words)

    works = [[[speech() for _ in range(4)] for _ in range(chance.randint(0, 3))] for _ in range(12)]
    load("random", [play(f"T{at % 3}", acts) for at, acts in enumerate(works)])
    expected = Counter(
        " ".join(pair)
        for at, acts in enumerate(works)
        for number, act in enumerate(acts, 1)
        for speaker, words in act
        if speaker == "Bo" or (speaker and number == 2 and at % 3)
        for pair in zip(words.split(), words.split()[1:], strict=False)
    )
    where = "speaker=Bo or (speech=true and act=2 and title!=T0)"
    assert counts(wb.freq("random", n=2, where=where)) == expected


@pytest.mark.parametrize(
    ("where", "meant"), [("title=Two and speaker=ann", "speaker=Ann"), ("title=Onee", "title=One")]
)
def test_a_value_that_is_nearly_right_is_offered(wb, plays, where, meant):
    with pytest.raises(WorkbenchError, match=f"Did you mean {meant}"):
        wb.freq(plays, where=where)


def test_two_speakers_share_no_text(wb, plays):
    assert not wb.keywords(plays, where="speaker=Ann", against="speaker=Bo").notices
    [notice] = wb.keywords(plays, where="speaker=Ann", against="act=2").notices
    assert "1 of the same documents" in notice


def test_regions_that_were_stored_without_their_tokens_get_them(wb, plays):
    path, columns = wb.study.store.path, "SELECT first_token, end_token FROM regions"
    with closing(sqlite3.connect(path)) as connection:
        placed, kinds = connection.execute(columns).fetchall(), wb.study.corpus(plays).regions
        connection.executescript(
            """ALTER TABLE regions DROP COLUMN first_token;
            ALTER TABLE regions DROP COLUMN end_token;
            ALTER TABLE corpora DROP COLUMN regions"""
        )
    migration = import_module("workbench_migrations.versions.0013_region_tokens")
    with (
        create_engine(f"sqlite:///{path}", poolclass=NullPool).begin() as connection,
        Operations.context(MigrationContext.configure(connection)),
    ):
        migration.upgrade()
        assert connection.exec_driver_sql(columns).all() == placed
    assert wb.study.corpus(plays).regions == kinds


def test_the_reader_marks_only_the_hits_that_were_listed(wb, plays):
    first = wb.kwic(plays, "good", where="speaker=Bo").rows[0]
    [opened] = wb.study.run(first.opens).rows
    assert [span.start for span in opened["text"].spans] == [first["start"]]


def test_keywords_step_through_the_speakers_of_one_play(wb, plays):
    result = wb.keywords(plays, where="title=Two and speaker=Ann")
    for label in ("next group", "previous"):
        [step] = [action for action in result.actions if action.label == label]
        assert step.call(result.rows[0]).value("where") == "title=Two and speaker=Bo"


def test_a_word_that_is_only_in_asides_is_said_to_be(wb, load):
    exit_ = Region("stage", 9, 9, aside="Exeunt all.")
    load("staged", [Document("Farewell.", regions=[exit_]), "All gone."])
    assert "aside" not in wb.kwic("staged", "all", where="document=1").empty
    assert "exeunt is in 1 aside" in wb.kwic("staged", "exeunt").empty
    assert "aside" not in wb.kwic("staged", "exe").empty


def test_a_transcript_is_told_how_to_get_its_speakers(wb, write):
    talk = write("talk.txt", "Interviewer: Why?\nP01: Because.\n" * 3)
    [notice] = wb.add("talk", talk).notices
    pattern = literal_eval(re.search(r'region=(".*?")', notice)[1])
    assert not wb.add("spoken", talk, region=[pattern]).notices
    assert counts(wb.freq("spoken", where="speaker=P01")) == {"because": 3, ".": 3}


def test_a_lemma_with_a_sign_in_it_gets_a_hint(wb, load):
    load("fused", [Document("du", tagged=[[("du", "ADP")]], layers={"lemma": ["de+le"]})])
    assert '[lemma=="de+le"]' in wb.kwic("fused", '[lemma="de+le"]').empty
