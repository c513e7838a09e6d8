"""An upgrade works out how the first release's corpora and models were cut."""

import sqlite3
from contextlib import closing

import workbench
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.run import Run
from workbench.models.tagger import StoredTagger
from workbench_storage.corpora import all_corpora


def test_only_tagged_files_count_as_having_brought_their_tokens(released_store):
    with workbench.open(released_store) as bench:
        corpora = all_corpora(bench.study.store)
        assert {c.name: c.given_documents for c in corpora if c.layers or c.given_documents} == {
            "tagged": 60,
            "reviews": 0,
        }
        assert Run.open(bench.study, "bayes").tokenisation == Tokenisation()
        tagger = StoredTagger.open(bench.study, "hmm").tokenisation
        assert tagger == Tokenisation(given_tokens=True, case=True)


def test_a_run_on_tokens_with_their_clitics_learns_to_leave_them(released_store):
    with closing(sqlite3.connect(released_store)) as connection, connection:
        tagged = "(SELECT id FROM corpora WHERE name = 'tagged')"
        connection.execute(f"UPDATE models SET corpus_id = {tagged} WHERE name = 'bayes'")
        connection.execute("UPDATE vocabulary SET token = 'wasn''t' WHERE token = 'was'")
    with workbench.open(released_store) as bench:
        assert bench.pipeline("bayes", "I don't").rows[0]["words"] == "I don't"


def test_its_corpora_can_be_cut_again(released_store):
    with workbench.open(released_store) as bench:
        notes = list(bench.notes("reviews").rows)
        bench.retokenize("reviews", tokenizer="whitespace", yes=True)
        assert bench.kwic("reviews", "today.").rows[0]["match"] == "today."
        assert list(bench.notes("reviews").rows) == notes
        assert bench.check().summary["ok"]


def test_its_corpora_take_more_text_by_their_own_rules_until_cut_again(released_store):
    def hits(query):
        lines = bench.kwic("reviews", query)
        assert not lines.notices
        return lines.summary["hits"]

    with workbench.open(released_store) as bench:
        bench.add("reviews", documents=["The Straße is a STRASSE in 北京."])
        assert (hits("straße"), hits("strasse"), hits("北京"), hits("京")) == (1, 1, 1, 1)
        bench.retokenize("reviews", yes=True)
        assert (hits("straße"), hits("strasse"), hits("北京"), hits("京")) == (2, 2, 1, 0)
        assert bench.check().summary["ok"]


def test_cutting_again_recognises_the_language_that_it_never_had(released_store):
    text = "L'eau du puits est froide, et le vieux gardien la boit chaque matin avant de partir. "
    with workbench.open(released_store) as bench:
        bench.add("french", documents=[text * 2], language="en")
        with closing(sqlite3.connect(released_store)) as connection, connection:
            connection.execute("UPDATE corpora SET tokenizer_version = 1")
        assert bench.copy("french", "again").summary["language"] == "fr"
        assert bench.retokenize("french").summary["language"] == "fr"
