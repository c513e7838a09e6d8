"""Every answer is the same however a corpus is cut into chunks."""

import random
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench.corpus import cache, chunking, loading, texts
from workbench.corpus.cache import Cache
from workbench_analysis.counts import ngrams, piles
from workbench_analysis.stream import TAG, TokenStream
from workbench_data.documents import Document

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
