"""The index of rare words, and first pages, change how soon an answer comes and nothing else."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import cycle

import pytest

from workbench import WorkbenchError
from workbench.cli import main
from workbench.commands.parser import parse_command
from workbench.corpus import chunking, free_memory, loading, search, word_index
from workbench.corpus.cache import Cache
from workbench_analysis import threads
from workbench_data.documents import Document, Region
from workbench_storage import blocks, vocabulary

COMMON = ["the", "The", "a", "dog", "ran", ","]
RARE = ["waiter", "Waiter", "waitress", "café", "chef", "don't", "left", "leaves", "soup"]


def review(chance, number):
    """Some are empty, and soup is common for a while."""
    weights = [12] * len(COMMON) + [1] * (len(RARE) - 1) + [40 if 60 <= number < 80 else 1]
    sentences = [
        " ".join(chance.choices(COMMON + RARE, weights, k=chance.randint(1, 8)))
        for _ in range(chance.randint(0, 3))
    ]
    regions = [Region("quote", 0, len(sentences[0]))] if sentences and number % 3 else []
    label = "xy"[number // 30 % 2] if number % 7 else "z"
    return Document("\n\n".join(sentences), label, regions=regions)


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 6)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 150)
    monkeypatch.setattr(word_index, "_TOKENS_FOR_A_RARE_USE", 18)
    monkeypatch.setattr(word_index, "_PLACES_IN_A_PART", 4)
    monkeypatch.setattr(vocabulary, "_MOST_UNPACKED", 0)
    monkeypatch.setattr(vocabulary, "_TYPES_AT_A_TIME", 3)


@pytest.fixture
def corpus(load, small_chunks):
    chance = random.Random(0)
    return load("c", [review(chance, number) for number in range(180)])


def run(wb, line, **options):
    return replace(wb.study, cache=Cache()).run(parse_command(line), **options)


def answer(wb, line):
    result = run(wb, line)
    return result.summary, list(result.rows), list(result.notices), result.empty


def as_one_chunk(wb, line):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunking, "TOKENS_IN_A_CHUNK", 10**6)
        return answer(wb, line)


def indexed(wb):
    return [row["id"] for row in wb.sql("SELECT id FROM indexed_runs")]


QUERIES = """
waiter
Waiter --case
soup
wait*
cafe --ignore-accents
"don't"
'the waiter|chef' --sort left
'waiter|café {0,6} chef|soup|left'
'<s> waiter'
'[word="waiter"] []* "dog"'
'"the"? [word="wait.*" & word!="waitress"] </s>'
'[word="chef" | lemma="run"]'
'[word="chef"] [lemma="run|dog"]'
'[lemma="leave"]'
'"the" [lemma="leaf|waiter" & word!="waiter"]'
'"waiter" within <quote/>'
'<quote> [] "waiter|chef|café"'
'"waiter|chef|café" <quote>'
'<s/> containing "chef"'
'[word!="the|a|dog|ran|,"]' --sort match,R1
the --near waiter --first 700
"""


def test_answers_are_those_of_a_scan(wb, corpus):
    assert len(indexed(wb)) > 5
    conditions = cycle(["--where label=x", "--where quote=true"])
    for query, condition in zip(QUERIES.strip().splitlines(), conditions, strict=False):
        for where in "", condition:
            line = f"kwic c {query} {where}"
            expected = as_one_chunk(wb, line)
            assert answer(wb, line) == expected, line
            assert expected[1] or where, line


@pytest.mark.parametrize("query", ["zebra", "'the zebra'", "'\"WAITER\"' --case"])
def test_no_hits_have_the_same_advice(wb, corpus, query):
    assert answer(wb, f"kwic c {query}") == as_one_chunk(wb, f"kwic c {query}")


@pytest.fixture
def chunks_read(monkeypatch):
    runs, read = [], blocks.read_tokens
    monkeypatch.setattr(blocks, "read_tokens", lambda *given: runs.append(given[2]) or read(*given))
    return runs


@pytest.mark.parametrize(
    "query, most", [("chef", 1), ("'dog|a chef'", 1), ("""'[lemma="chef"]'""", 1), ("zebra", 0)]
)
def test_a_rare_word_reads_only_the_last_chunk(wb, corpus, chunks_read, query, most):
    answer(wb, f"kwic c {query}")
    assert len(set(chunks_read)) <= most


def test_a_line_opens_with_only_its_own_chunk_searched(wb, corpus, chunks_read):
    for where in "", "--where quote=true":
        for line in run(wb, f"kwic c the {where}").rows[::37]:
            command = str(line.opens)
            expected = as_one_chunk(wb, command)
            chunks_read.clear()
            assert answer(wb, command) == expected and expected[0]["hits"]
            assert len(chunks_read) == 1


def test_it_follows_appends_edits_and_removals(wb, write, small_chunks):
    chance = random.Random(1)

    def lines(count):
        return [" ".join(review(chance, 0).text.split()) or "a" for _ in range(count)]

    def add(name, texts, **options):
        rows = "".join(f"{name}{n}\t{text}\n" for n, text in enumerate(texts))
        wb.add("c", [write(f"{name}.tsv", f"id\ttext\n{rows}")], **options)

    def is_right():
        line = "kwic c 'waiter|zebra {0,2} dog|the'"
        return wb.check().summary["ok"] and answer(wb, line) == as_one_chunk(wb, line)

    add("a", lines(12))
    assert not indexed(wb)
    add("b", texts := lines(90))
    first = indexed(wb)
    add("c", ["a zebra dog", *lines(60)])
    assert first and indexed(wb)[: len(first)] == first != indexed(wb) and is_right()
    add("b", [*texts[:50], "waiter the secret", *texts[51:]], replace=True, yes=True)
    assert indexed(wb)[0] == first[0] and is_right()
    wb.remove("c", source="b.tsv", yes=True)
    assert is_right() and b"secret" not in wb.study.store.path.read_bytes()
    assert len(wb.sql("SELECT corpus_id FROM packed_vocabularies")) == 1
    wb.retokenize("c", tokenizer="whitespace", yes=True)
    assert indexed(wb) and is_right()
    wb.remove("c", yes=True)
    assert not len(wb.sql("SELECT part FROM word_places"))


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE word_places SET places = zeroblob(length(places)) WHERE run_id = 2",
        "DELETE FROM word_places WHERE run_id = 2 AND part = 1",
        "UPDATE indexed_runs SET common_words = x'' WHERE id = 2",
    ],
)
def test_check_finds_a_damaged_index(wb, corpus, damage):
    with closing(sqlite3.connect(wb.study.store.path, isolation_level=None)) as other:
        other.execute(damage)
    assert wb.check().rows[0]["faults"] == ["the index of words differs from the tokens"]


@pytest.mark.parametrize("options", ["", "--where label=y", "--near chef", "--only R1=dog"])
def test_a_partial_result_is_the_start_of_the_whole(wb, corpus, options):
    first, whole = run(wb, f"kwic c the {options}", first_rows=30), run(wb, f"kwic c the {options}")
    assert first.is_partial and not whole.is_partial and "hits" not in first.summary
    assert 0 < len(first) < len(whole) and list(first) == whole.rows[: len(first)]


@pytest.mark.parametrize("line", ["the --sort R1", "the --sample 5", "the --scheme s", "chef"])
def test_some_results_are_never_partial(wb, corpus, line):
    assert not run(wb, f"kwic c {line}", first_rows=2).is_partial


def test_a_table_is_printed_before_its_total(wb, corpus, capsys):
    def printed(*options):
        assert not main(["--store", str(wb.study.store.path), "kwic", "c", "the", *options])
        return capsys.readouterr().out

    hits = len(run(wb, "kwic c the"))
    table, summary = printed().split("\n\n")
    assert table.endswith(f"20 of {hits} rows") and summary.split()[:2] == ["hits", str(hits)]
    assert len(table.splitlines()) == 22
    every = printed("--format", "csv").splitlines()
    assert printed("--format", "csv", "--limit", "7").splitlines() == every[:8]
    assert f'"hits":{hits}' in printed("--format", "json", "--limit", "7")


def test_long_array_work_gives_the_same_lines(wb, corpus, monkeypatch):
    line = "kwic c the --where label=x --only 'R1!=a' --sort label,right"
    expected = answer(wb, line)
    monkeypatch.setattr(threads, "_ITEMS_WORTH_A_THREAD", 0)
    assert answer(wb, line) == expected


def test_too_many_hits_are_refused_after_one_chunk(wb, corpus, chunks_read, monkeypatch):
    monkeypatch.setattr(search, "_BYTES_FOR_A_HIT", 10**6)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 10**8)
    with pytest.raises(WorkbenchError, match=r"hits needs about.*--sample"):
        run(wb, "kwic c the")
    assert len(chunks_read) == 1
