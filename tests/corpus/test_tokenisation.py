"""Typed text is cut as its corpus was, and a corpus can be cut again."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import workbench
from workbench.commands.parser import parse_command
from workbench.corpus import loading
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.lm import LanguageModel
from workbench.models.run import Run
from workbench_analysis.text.language import VERSION, Language
from workbench_data.errors import WorkbenchError

TAGGED = "I/P don't/V know/V Bob's/N cat/N ./.\nWe/P cannot/V see/V it/P ./.\n" * 6
ROWS = "id,text,label\n" + "".join(
    f'r{n},"Well-known cat{n}, isn\'t it {"good :)" if n % 2 else "bad..."}",{"ab"[n % 2]}\n'
    for n in range(40)
)


@pytest.fixture
def posts(wb, write):
    wb.add("c", write("rows.csv", ROWS))
    return wb


@pytest.fixture
def given(wb, write):
    for label in "ab":
        folder = write(f"given/{label}/text.txt", f"{TAGGED}{label}/N\n").parents[1]
    wb.add("given", folder, input_format="tagged", unit="line")
    return wb


def table(wb, query):
    with closing(sqlite3.connect(wb.study.store.path)) as connection:
        return connection.execute(query).fetchall()


def counts(wb, corpus, n=1):
    return {row["ngram"]: row["count"] for row in wb.freq(corpus, n=n).rows}


def test_every_kind_of_model_leaves_clitics_as_its_corpus_did(given):
    text = "I don't know, we cannot"
    given.train("given", name="run", model="multinomial-nb", test_where="document=1")
    given.lm("given", name="lm", test_every=0)
    given.tagger("given", name="tagger")
    given.embed_documents("given", name="space")
    assert given.explain("run", text).summary["unknown"] == [","]
    assert given.pipeline("run", text).rows[0]["words"] == "I don't know , we cannot"
    assert [row["word"] for row in given.tag("tagger", text).rows][1::4] == ["don't", "cannot"]
    lm = LanguageModel.open(given.study, "lm").tokenisation
    assert lm.typed(text).document(0) == ["i", "don't", "know", ",", "we", "cannot"]
    for space in (None, "space"):
        assert given.search("given", text, space=space).summary["ignored"] == []
    assert len(given.kwic("given", "it.").rows) == 12


def test_a_language_model_cuts_clitics_off_a_corpus_that_kept_them(given, load):
    given.lm(
        load("plain", ["I don't know Bob's cat. We cannot see it. a b"]), name="lm", test_every=0
    )
    assert given.perplexity("lm", "given").summary["unknown"] == 0


def test_tagging_a_corpus_changes_neither_its_keywords_nor_its_tokenisation(posts, given, load):
    load("other", ["It is what it is!"] * 30)
    before = posts.keywords("c", "other")
    rows, tokenisation = list(before.rows), Tokenisation.of_corpus(posts.study.select("c"))
    assert ":)" in str(rows)
    given.tagger("given", name="tagger")
    posts.tag_corpus("tagger", "c")
    after = posts.keywords("c", "other")
    assert (after.summary, after.notices, list(after.rows)) == (
        before.summary,
        before.notices,
        rows,
    )
    assert Tokenisation.of_corpus(posts.study.select("c")) == tokenisation


def test_a_classifiers_stop_list_has_the_clitics(posts):
    assert posts.preprocess("c", stop_words="nltk").rows[0]["words"] == "well-known cat0 , bad ..."


@pytest.mark.parametrize("tokenizer", ["whitespace", "tweet", "basic"])
def test_cutting_again_gives_what_a_fresh_load_would(wb, write, monkeypatch, tokenizer):
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 200)
    wb.add("c", write("rows.csv", ROWS))
    wb.add("fresh", write("rows.csv", ROWS), tokenizer=tokenizer)
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 330)
    assert wb.retokenize("c", tokenizer=tokenizer).summary["changed"] == 40
    for n in (1, 2, 3):
        assert counts(wb, "c", n) == counts(wb, "fresh", n)
    words = "SELECT token FROM vocabulary WHERE corpus_id = {} ORDER BY token"
    assert table(wb, words.format(1)) == table(wb, words.format(2))
    assert wb.check().summary["ok"]
    assert wb.retokenize("c", tokenizer=tokenizer).summary["changed"] == 0


def test_cutting_again_keeps_the_users_work(posts, write):
    posts.note(3, "odd")
    posts.relabel(4, "a")
    posts.train("c", name="run", model="multinomial-nb")
    kept = [
        f"SELECT * FROM {name}"
        for name in ("documents", "notes", "holdings", "splits", "model_arrays")
    ]
    before = [table(posts, query) for query in kept]
    explained = posts.explain("run", "isn't it good").summary
    assert "run" in posts.retokenize("c", tokenizer="whitespace").notices[0]
    assert [table(posts, query) for query in kept] == before
    assert posts.explain("run", "isn't it good").summary == explained
    assert Run.open(posts.study, "run").model.notices
    assert posts.add("c", write("rows.csv", ROWS)).summary["added"] == 0
    tested = [row["document"] for row in posts.predictions("run").rows]
    posts.refresh("run")
    assert [row["document"] for row in posts.predictions("run").rows] == tested
    assert posts.pipeline("run", "isn't it").rows[0]["words"] == "isn't it"


def test_a_later_deletion_erases_no_word_that_was_only_cut_otherwise(posts, write):
    posts.add("c", write("more.txt", "Confidential"))
    posts.lm("c", name="lm", test_every=0)
    posts.retokenize("c", tokenizer="whitespace")
    posts.remove("c", source="more.txt", yes=True)
    arrays = str(table(posts, "SELECT data FROM model_arrays WHERE dtype = 'json'"))
    assert "confidential" not in arrays
    assert arrays.count("<removed-") == 1


def test_it_asks_before_dropping_tags(posts, given):
    given.tagger("given", name="tagger")
    posts.tag_corpus("tagger", "c")
    with pytest.raises(WorkbenchError, match="drop the tags"):
        posts.retokenize("c", tokenizer="basic")
    assert posts.kwic("c", "<*>").rows
    posts.retokenize("c", tokenizer="basic", yes=True)
    assert posts.study.corpus("c").layers == []


def test_documents_keep_the_tokens_and_tags_that_they_came_with(posts, given, write):
    with pytest.raises(WorkbenchError, match="tokens of its own"):
        given.retokenize("given", tokenizer="basic")
    posts.add("c", write("tagged.txt", TAGGED), input_format="tagged")
    assert posts.retokenize("c", token_pattern=r"\w+").summary["changed"] == 40
    assert (counts(posts, "c")["isn"], len(posts.kwic("c", "don't<V>").rows)) == (40, 6)
    posts.remove("c", source="tagged.txt", yes=True)
    assert not Tokenisation.of_corpus(posts.study.select("c")).given_tokens


@pytest.mark.parametrize("stage", ["Cutting", "Counting"])
def test_an_interruption_leaves_the_old_tokens_or_the_new(posts, monkeypatch, stage):
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 200)
    posts.copy("c", "fresh", tokenizer="whitespace")
    expected = counts(posts, "c" if stage == "Cutting" else "fresh", 2)

    def interrupt(task, done, total):
        if task.startswith(stage) and done:
            raise KeyboardInterrupt

    call = parse_command("retokenize c --tokenizer whitespace")
    with pytest.raises(KeyboardInterrupt):
        replace(posts.study, progress=interrupt).run(call)
    assert counts(posts, "c", 2) == expected
    posts.study.run(call)
    assert counts(posts, "c", 2) == counts(posts, "fresh", 2)
    assert posts.check().summary["ok"]


def test_lines_are_not_drawn_from_tokens_that_have_been_replaced(posts):
    lines = posts.kwic("c", "it")
    posts.retokenize("c", tokenizer="whitespace")
    with pytest.raises(WorkbenchError, match="cut again"):
        lines.rows[0]


def set_version(wb, version):
    with closing(sqlite3.connect(wb.study.store.path)) as connection, connection:
        connection.execute("UPDATE corpora SET tokenizer_version = ?", [version])


def test_a_corpus_of_later_rules_says_so_and_takes_no_text_until_cut_again(posts, write):
    before = counts(posts, "c")
    set_version(posts, VERSION + 1)
    for result in (
        posts.freq("c"),
        posts.kwic("c", "it"),
        posts.profile("c", "it"),
        posts.corpora(),
    ):
        assert sum('`study.retokenize("c")`' in notice for notice in result.notices) == 1
    assert posts.add("c", write("rows.csv", ROWS)).summary["added"] == 0
    changed = ROWS.replace("r0,", "r100,").replace("cat0", "dog")
    for content in (changed, ROWS.replace("cat0", "dog")):
        with pytest.raises(WorkbenchError, match="newer version"):
            posts.add("c", write("rows.csv", content), replace=True, yes=True)
    assert counts(posts, "c") == before
    assert not posts.retokenize("c").notices
    assert posts.add("c", write("more.txt", "More.")).summary["added"] == 1
    assert not posts.freq("c").notices


def test_a_model_of_later_rules_says_so_until_both_are_remade(posts):
    set_version(posts, VERSION + 1)
    posts.lm("c", name="lm", test_every=10)
    assert "newer version" in str(posts.perplexity("lm").notices)
    posts.retokenize("c")
    posts.refresh("lm")
    assert not posts.perplexity("lm").notices


def test_the_language_is_passed_along(wb, load):
    loading.open_corpus(wb.study.store, "c", language=Language("fr"))
    wb.copy(load("c", ["Un chat."]), "again")
    wb.lm("again", name="lm", test_every=0)
    with workbench.open(wb.study.store.path) as later:
        assert LanguageModel.open(later.study, "lm").tokenisation.language == "fr"
