"""Every answer is the same however a corpus is cut into chunks."""

import random
import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench.corpus import cache, chunking, free_memory, loading, texts
from workbench.corpus.cache import Cache
from workbench.features.compare import comparison
from workbench.features.explore import frequency_table
from workbench_analysis.counts import dispersion, ngrams, piles
from workbench_analysis.stream import TAG, TokenStream
from workbench_data.documents import Document
from workbench_storage import documents

TAGS = {"a": "DET", "good": "ADJ", "Good": "ADJ", "dog": "NOUN", "ran": "VERB", ",": "."}


def random_document(chance, number):
    """Some are empty, some have no tags, and labels come in runs that leave out whole chunks."""
    sentences = [
        chance.choices(list(TAGS), k=chance.randint(1, 9)) for _ in range(chance.randint(0, 3))
    ]
    tagged = [[(word, TAGS[word]) for word in sentence] for sentence in sentences]
    text = "\n\n".join(map(" ".join, sentences))
    label = "xy"[number // 25 % 2] if number % 7 else "z"
    return Document(text, label, f"{2000 + number % 4}", tagged=tagged if number % 9 else None)


@pytest.fixture
def shrink(monkeypatch):
    def shrink(tokens):
        monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", tokens)
        monkeypatch.setattr(ngrams, "_TOKENS_AT_A_TIME", tokens)
        monkeypatch.setattr(ngrams, "_TOKENS_IN_A_PILE", tokens)

    return shrink


@pytest.fixture
def corpus(wb, load, monkeypatch):
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 4)
    monkeypatch.setattr(texts, "FEW_DOCUMENTS", 3)
    chance = random.Random(0)
    return load("c", [random_document(chance, number) for number in range(90)])


def answer(wb, line):
    result = replace(wb.study, cache=Cache()).run(parse_command(line))
    return result.summary, list(result.rows), list(result.notices)


@pytest.mark.parametrize("where", [None, "label=x", "label=z"])
def test_chunks_join_up_into_the_stream(wb, corpus, shrink, where):
    whole = wb.study.select(corpus, where).stream(case=True, layers=[TAG])
    shrink(60)
    selection = replace(wb.study, cache=Cache()).select(corpus, where)
    chunks = selection.chunks(case=True, layers=[TAG])
    starts, parts = zip(*chunks.each(), strict=True)
    assert len(parts) > 3 and all(part.document_count for part in parts)
    assert list(starts) == np.cumsum([0, *map(len, parts[:-1])]).tolist()
    for joined in TokenStream.joined(parts), selection.stream(case=True, layers=[TAG]):
        for name in "ids", "sentence_bounds", "document_bounds":
            assert getattr(joined, name).tolist() == getattr(whole, name).tolist()
        assert joined.layers[TAG].ids.tolist() == whole.layers[TAG].ids.tolist()
    assert selection.document_bounds.tolist() == whole.document_bounds.tolist()


LINES = """
freq c --case
freq c --n 3 --documents --no-punctuation
freq c --n 5 --min-count 2
freq c --n 2 --sentence-marks --first 57
freq c --n 2 --sentence-marks
freq c --n 2 --attribute tag --by date --first 200
collocations c --n 3 --min-count 2
collocates c 'good <NOUN>' --min-count 1
kwic c 'a {0,3} dog|<VERB>' --sort L1,R2
kwic c '<s> go*' --near ran --first 61
kwic c '</s>' --sample 9 --sort left
spread c '<ADJ>' --by date
dispersion c 'good dog' --by date
trends c dog '<DET>'
profile c dog
style c --by date --first 90 --window 5
measures c --first 150
"""


@pytest.mark.parametrize("line", LINES.strip().splitlines())
def test_answers_do_not_depend_on_chunks(wb, corpus, shrink, line):
    lines = [line, f"{line} --where label=x"]
    expected = [answer(wb, each) for each in lines]
    assert expected[0][1]
    for tokens in 1, 70:
        shrink(tokens)
        assert [answer(wb, each) for each in lines] == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["lm c --name m --test-every 3 --prune 0,0,1 --replace", "lm-ngrams m", "surprises m"],
        ["lm c --name m --order 4 --smoothing add-k --where label=x --replace", "surprises m c"],
        ["embed c --name e --preset textbook --boundaries --replace", "vectors e --stage counts"],
        ["embed-documents c --name d --replace", "search c dog"],
    ],
)
def test_models_do_not_depend_on_chunks(wb, corpus, shrink, lines):
    expected = [answer(wb, line)[1] for line in lines]
    shrink(70)
    assert [answer(wb, line)[1] for line in lines] == expected


def test_perplexity_does_not_depend_on_chunks(wb, corpus, shrink):
    wb.lm(corpus, name="m", where="label=x")
    expected = answer(wb, "perplexity m c")[0]
    shrink(70)
    assert answer(wb, "perplexity m c")[0] == pytest.approx(expected)


def test_stored_counts_made_in_chunks_equal_a_count_of_the_whole(wb, load, shrink, monkeypatch):
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 2)
    shrink(20)
    chance = random.Random(1)
    load("c", [random_document(chance, number) for number in range(90)])
    load("c", [random_document(chance, number) for number in range(7)])
    assert wb.sql("SELECT count(*) AS n FROM segments").rows[0]["n"] == 2
    assert wb.check().summary["ok"]
    shrink(10**6)
    assert wb.check().summary["ok"]


def test_counting_takes_more_piles_than_a_byte_can_number(shrink):
    words = [f"w{number}" for number in range(700)]
    shrink(1)
    counted = ngrams.count_ngrams(TokenStream.from_documents([[words]]), 2)
    assert counted.grams.tolist() == [[number, number + 1] for number in range(699)]


def test_a_full_disk_is_explained(wb, corpus, shrink, monkeypatch):
    class Full:
        def writelines(self, _):
            raise OSError(28, "No space left on device")

        tell = close = int

    shrink(60)
    monkeypatch.setattr(piles.tempfile, "TemporaryFile", lambda **_: Full())
    with pytest.raises(WorkbenchError, match="needs room on the disk"):
        answer(wb, "freq c --n 4")


def test_chunks_of_a_corpus_that_has_since_changed_are_refused(wb, write):
    wb.add("c", write("a.csv", "text,label\none two,a\nthree,b\n"))
    chunks = wb.study.select("c").chunks()
    wb.add("c", write("a.csv", "text,label\nthree,b\n"), replace=True)
    with pytest.raises(WorkbenchError, match="changed while"):
        chunks.counts()


def test_memory_follows_the_answer(wb, load, shrink, monkeypatch):
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 4)
    load("c", [" ".join(f"w{n % 100}" for n in range(4000))] * 250 + ["a rare word"])
    shrink(16_000)
    monkeypatch.setattr(cache, "_MOST_BYTES", 100_000)
    for line in "kwic c rare --sort right", "freq c --n 2 --case", "spread c 'rare word'":
        answer(wb, line)  # Imports take memory too.
        tracemalloc.start()
        answer(wb, line)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        whole_stream = 4 * 1_000_000
        assert peak < whole_stream / 2, line


@pytest.mark.parametrize("by", ["label", "date", "label,date", "document"])
def test_counts_that_wait_on_disk_for_their_parts_add_up(wb, corpus, shrink, monkeypatch, by):
    line = f"freq c --n 2 --by {by} --sort dp"
    expected = answer(wb, line)
    shrink(40)
    monkeypatch.setattr(dispersion, "_MOST_WAITING", 30)
    assert answer(wb, line) == expected


@pytest.mark.parametrize(
    "line",
    [
        "freq c --n 3 --case --documents",
        "freq c --n 4 --min-count 2 --max-count 3",
        "freq c --n 4 --max-count 1 --sort range",
        "zipf c --n 4",
    ],
)
def test_a_list_too_long_to_keep_is_the_same_list(wb, corpus, shrink, monkeypatch, line):
    expected = answer(wb, line)
    shrink(50)
    monkeypatch.setattr(frequency_table, "_MOST_KEPT", 20)
    assert answer(wb, line) == expected
    assert wb.study.run(parse_command(line)).rows[:3] == expected[1][:3]


def test_the_head_of_a_list_needs_no_room_for_the_rest(wb, load, monkeypatch, tmp_path):
    load("c", [f"a b c d w{number}" for number in range(6000)])
    monkeypatch.setattr(frequency_table, "_MOST_KEPT", 20)
    result = wb.freq("c", n=4)
    monkeypatch.setattr(free_memory, "SURELY_FREE", 0)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 100_000)
    assert len(result) == 6001 and result.rows[0]["ngram"] == "a b c d"
    with pytest.raises(WorkbenchError, match="6,001 different 4-grams needs about"):
        result.save(tmp_path / "all.csv")


@pytest.mark.parametrize("direction", ["more", "less"])
@pytest.mark.parametrize("sides", ["c --where label=x", "c d"])
def test_keywords_of_too_many_ngrams_lack_only_the_rarest(
    wb, load, corpus, shrink, monkeypatch, sides, direction
):
    chance = random.Random(2)
    load("d", ["ran dog ran cat", *(random_document(chance, number) for number in range(60))])
    line = f"keywords {sides} --n 3 --direction {direction}"
    shrink(50)
    summary, rows, _ = answer(wb, line)
    monkeypatch.setattr(comparison, "_MOST_NGRAMS", 30)
    cut_summary, cut_rows, [notice] = answer(wb, line)
    floor = int(re.search(r"at least (\d+) times", notice)[1])
    own = "count" if direction == "more" else "ref_count"
    assert cut_rows and cut_rows == [row for row in rows if row[own] >= floor]
    assert cut_summary == summary | {"total": len(cut_rows)}


@pytest.mark.parametrize(
    "line", ["freq c --where n=1", "collocates c dog", "fields c", "fields c n", "fields c label"]
)
def test_each_batch_and_chunk_is_a_place_to_cancel(wb, load, shrink, monkeypatch, line):
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 4)
    load("c", [Document("a dog ran", f"l{n % 20}", fields={"n": n % 2}) for n in range(80)])
    expected, reports = answer(wb, line), []
    shrink(12)
    monkeypatch.setattr(documents, "_VALUES_AT_A_TIME", 4)
    wb.study = replace(wb.study, progress=lambda *report: reports.append(report))
    assert answer(wb, line) == expected
    assert len(reports) >= 19
