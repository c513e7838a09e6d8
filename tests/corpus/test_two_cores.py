"""A load that shares its tokenising stores just what one process would."""

import random
import sqlite3
from contextlib import closing

import pytest

from workbench.corpus import loading
from workbench_analysis import processes
from workbench_analysis.text import batches
from workbench_data.documents import Document, Region


def documents():
    chance = random.Random(4)
    words = [f"{stem}{n}" for n in range(90) for stem in ("w", "W", "é", "it's-")]
    for n in range(150):
        text = " ".join(chance.choices([*words, ".", "don't", "\n\n"], k=12))
        if n % 40 == 39:
            yield Document("own words", tagged=[[("own", "A"), (f"words{n}", "N")]])
        else:
            yield Document(f"Go. {text}", regions=[Region("quote", 4, len(text))])


def stored(wb, corpus):
    queries = (
        "SELECT id, token, folded_id, cased_id FROM vocabulary WHERE corpus_id = ?",
        "SELECT ids, sentence_lengths, document_lengths FROM blocks WHERE corpus_id = ?",
        "SELECT words, text FROM documents WHERE corpus_id = ?",
    )
    with closing(sqlite3.connect(wb.study.store.path)) as connection:
        rows = [connection.execute(q, [wb.study.corpus(corpus).id]).fetchall() for q in queries]
    return rows, list(wb.freq(corpus, where="quote=true").rows)


@pytest.mark.parametrize("tokenizer", ["default", r"pattern:\w+"])
def test_it_makes_no_difference_which_process_cuts_a_batch(wb, load, monkeypatch, tokenizer):
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 400)
    load("alone", documents(), tokenizer)
    chance, lent = random.Random(1), []

    def has_room(helper):
        helper._greeting.result()
        lent.append(chance.random() < 0.5)
        return lent[-1]

    monkeypatch.setattr(batches, "_CHARACTERS_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(processes, "thread_count", lambda: 2)
    monkeypatch.setattr(processes._Helper, "has_room", has_room)
    load("shared", documents(), tokenizer)
    assert set(lent) == {True, False}
    assert stored(wb, "shared") == stored(wb, "alone")
    wb.retokenize("shared", tokenizer="basic")
    wb.retokenize("alone", tokenizer="basic")
    assert stored(wb, "shared") == stored(wb, "alone") and wb.check().summary["ok"]
