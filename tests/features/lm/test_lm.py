import json
import math
import subprocess
import sys

import pytest

from workbench.corpus import chunking, free_memory
from workbench.features.lm import estimating, exchange
from workbench.results.tables import as_text
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]


@pytest.fixture
def sam(wb, load):
    load("sam", SAM)
    wb.lm("sam", name="plain", order=2, smoothing="none")
    wb.lm("sam", name="smooth")
    return wb


@pytest.mark.parametrize(
    ("order", "perplexity", "known"),
    [(2, 331.2822, 280.6363), (3, 293.2615, 247.7606), (5, 287.4526, 242.7982)],
)
def test_brown_has_kenlms_perplexities(bundled, order, perplexity, known):
    result = bundled.lm("brown", name=f"brown{order}", order=order, test_every=10, replace=True)
    for summary in result.summary, bundled.perplexity(f"brown{order}").summary:
        assert (summary["tokens"], summary["unknown"]) == (121_419, 2_392)
        assert summary["perplexity"] == pytest.approx(perplexity, rel=1e-6)
        assert summary["perplexity_known"] == pytest.approx(known, rel=1e-6)
    if order == 3:
        assert [list(row.values())[1:] for row in result.rows] == [
            pytest.approx([47_520, 0.612038, 1.05071, 1.41875], abs=1e-5),
            pytest.approx([401_942, 0.775189, 1.12868, 1.41096], abs=1e-5),
            pytest.approx([786_967, 0.87888, 1.20291, 1.45365], abs=1e-5),
        ]


def test_a_small_corpus_is_told_of_its_fixed_discounts(sam):
    assert "0.5, 1.0, 1.5" in sam.lm_summary("smooth").notices[0]


def test_an_unsmoothed_model_names_its_zero(sam, load):
    result = sam.perplexity("plain", load("other", ["I like ham"]))
    assert (result.summary["perplexity"], result.summary["first_zero"]) == (None, "i like")
    assert "infinite" in result.notices[0]
    json.dumps([result.summary, *sam.surprises("plain", "other").rows], allow_nan=False)


def test_comparisons_warn_only_when_vocabularies_differ(sam, load):
    sam.lm(load("cats", ["the cat sat"]), name="cats")
    load("test", ["I am Sam"])
    assert not sam.perplexity("smooth", "test", against="plain").notices
    assert "vocabularies" in sam.perplexity("smooth", "test", against="cats").notices[0]
    assert "trained on" in sam.perplexity("smooth", "sam").notices[0]


def test_another_corpus_is_read_with_the_models_tokenizer(wb, load):
    wb.lm(load("a", ["Hello, Sam."]), name="m")
    summary = wb.perplexity("m", load("b", ["HELLO, Sam."], "whitespace")).summary
    assert (summary["tokens"], summary["unknown"]) == (5, 0)


def test_a_model_of_whole_contractions_gets_them_whole(wb, load):
    tagged = [[("I", "P"), ("don't", "V")]]
    wb.lm(load("given", [Document("I don't", tagged=tagged)]), name="m")
    assert wb.perplexity("m", load("cut", ["I don’t"])).summary["unknown"] == 0
    assert [row["word"] for row in wb.playground("m", "I don't").rows] == ["i", "don't"]


def test_where_narrows_the_training_text(wb, load):
    load("c", [Document("a b", label="x"), Document("c d e", label="y")])
    assert wb.lm("c", name="m", where="label=y").summary["vocabulary"] == 3


def test_ngrams_are_listed_by_count_and_then_alphabetically(sam):
    rows = [tuple(row.values()) for row in sam.lm_ngrams("plain").rows[:3]]
    assert rows == [("<s> i", 2, 2 / 3), ("i am", 2, 2 / 3), ("<s> sam", 1, 1 / 3)]


def test_generation_is_seeded_and_follows_the_prompt(sam):
    def sentences(**options):
        return [row["sentence"] for row in sam.generate("smooth", count=20, **options).rows]

    assert sentences(seed=1) == sentences(seed=1) != sentences(seed=2)
    assert all(sentence.startswith("i do") for sentence in sentences(prompt="I do"))
    both = sam.generate("plain", against="smooth", prompt="green", count=20).rows
    assert {row["sentence"] for row in both} == {"green eggs and ham"}
    assert [row["against"] for row in both] == sentences(prompt="green")


def test_a_narrow_terminal_gets_whole_sentences(sam):
    printed = as_text(sam.generate("plain", prompt="I do", count=1), width=20)
    assert "i do not like green\n  eggs and ham\n" in printed


def test_an_unsmoothed_model_goes_on_from_a_prompt_that_it_never_saw(sam):
    result = sam.generate("plain", prompt="zebra")
    assert "zebra" in result.notices[0]
    assert len(result.rows) == 5


def test_the_playground_scores_each_word_and_leads_to_its_chain(sam):
    result = sam.playground("smooth", "Sam I zorp")
    assert [span.mark for span in result.lead[0].spans][-1] == "unknown"
    for row in result.rows:
        chain = sam.study.run(row.opens)
        assert chain.summary["probability"] == pytest.approx(row["probability"])
        assert row["bits"] == pytest.approx(-math.log2(row["probability"]))
    assert sam.playground("plain", "I").lead[1] == "next: am 66.7%  do 33.3%"


def test_the_chain_shows_its_counts(sam):
    rows = sam.backoff("smooth", "<s>", "I", "am").rows
    assert [(row["ngram"], row["count"]) for row in rows] == [
        ("<s> i am", 1),
        ("i am", 2),
        ("am", 1),
    ]
    for row in rows:
        own = (row["count"] - row["discount"]) / row["total"]
        assert row["probability"] == pytest.approx(own + row["backoff"] * row["lower"])


def test_next_words_sum_to_one(sam):
    rows = sam.next_words("smooth", "I").rows
    assert rows[0]["word"] == "am"
    assert sum(row["probability"] for row in rows) == pytest.approx(1)


def test_an_unsmoothed_model_has_no_next_word_after_an_unseen_context(sam):
    assert not sam.next_words("plain", "zebra").rows
    assert "nothing" in sam.playground("plain", "zebra").lead[1]


def test_stored_models_open_without_heavy_libraries(sam):
    code = (
        f"import sys, workbench; wb = workbench.open({str(sam.study.store.path)!r}); "
        "wb.generate('smooth'); wb.perplexity('smooth', 'sam'); wb.hashtag('goingout'); "
        "sys.exit(str({'nltk', 'scipy', 'sklearn'} & set(sys.modules) or '') or None)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_held_out_sentences_come_most_surprising_first(wb, load):
    wb.lm(load("c", ["a b c", "a b c", "a b c", "c x a"]), name="m", test_every=2)
    rows = wb.surprises("m").rows
    assert [(row["sentence"], row["unknown"]) for row in rows] == [("c x a", 1), ("a b c", 0)]
    assert rows[0].detail() == ["c x a </s>"]


def test_arpa_export_overwrites_nothing_unasked(sam, tmp_path):
    sam.arpa("smooth", tmp_path / "m.arpa")
    assert (tmp_path / "m.arpa").read_text().startswith("\\data\\\nngram 1=13\n")
    with pytest.raises(WorkbenchError, match="overwrite=True"):
        sam.arpa("plain", tmp_path / "m.arpa")


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        (lambda wb: wb.lm("sam", name="plain"), "replace=True"),
        (lambda wb: wb.lm("sam", name="m", k=2), 'smoothing="add-k"'),
        (lambda wb: wb.lm("sam", name="m", test_every=1), "2 or more"),
        (lambda wb: wb.lm("sam", name="m", test_every=10), "smaller `test_every`"),
        (lambda wb: wb.perplexity("smooth"), "name a corpus"),
        (lambda wb: wb.backoff("plain", "am"), "2 words"),
        (lambda wb: wb.lm_ngrams("plain", n=3), "order is 2"),
    ],
)
def test_mistakes_get_a_remedy(sam, mistake, remedy):
    with pytest.raises(WorkbenchError, match=remedy):
        mistake(sam)


def test_a_pruned_model_says_so_wherever_its_counts_are_shown(sam):
    made = sam.lm("sam", name="lean", prune="0 1")
    assert made.summary["prune"] == "0,1,1"
    assert [(row["ngrams"], row["pruned"]) for row in made.rows] == [(13, 0), (2, 13), (0, 14)]
    listed = sam.lm_ngrams("lean", n=2).rows
    assert [row["ngram"] for row in listed] == ["<s> i", "i am"]
    for row in listed:
        assert sam.study.run(row.opens).summary["probability"] == pytest.approx(row["probability"])
    working = sam.backoff("lean", ["i", "am", "sam"])
    assert "2-grams seen once and 3-grams seen once were pruned" in working.definition
    assert "pruning" in working.rows[0].detail()[0]
    assert sum(row["probability"] for row in sam.next_words("lean", "i").rows) == pytest.approx(1)
    assert len(sam.generate("lean").rows) == 5 and not sam.lm_ngrams("lean").rows
    assert "prune" not in sam.lm("sam", name="full", prune="0").summary


def test_a_model_that_had_to_be_pruned_has_a_notice(sam, monkeypatch):
    monkeypatch.setattr(estimating, "MOST_NGRAMS", 20)
    made = sam.lm("sam", name="lean")
    assert made.summary["prune"] == "0,0,1"
    assert "the 3-grams seen once were pruned" in made.notices[-1]


@pytest.mark.parametrize(
    "prune", ["", "some", "0,-1", "1", "0,2,1", "0,0,0,1", "0,1.5", "0," + "9" * 30]
)
def test_bad_thresholds_are_refused_with_an_example(sam, prune):
    with pytest.raises(WorkbenchError) as refusal:
        sam.lm("sam", name="lean", prune=prune)
    assert "0,0,1" in refusal.value.hint


@pytest.mark.parametrize("options", [{}, {"order": 2, "case": True, "prune": "0,1"}])
def test_a_text_gives_the_arpa_file_of_its_corpus(wb, write, tmp_path, monkeypatch, options):
    text = write("sam.txt", "\n".join([*SAM, "", "Café &amp; ham. I don't!", *SAM[1:]]))
    wb.add("c", text, unit="line")
    wb.lm("c", name="m", **options)
    wb.arpa("m", stored := tmp_path / "stored.arpa")
    monkeypatch.setattr(exchange, "_CHARACTERS_AT_A_TIME", 15)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 8)
    wb.text_to_arpa(text, direct := tmp_path / "direct.arpa", **options)
    assert sorted(direct.read_bytes().splitlines()) == sorted(stored.read_bytes().splitlines())


def test_a_folder_gives_an_arpa_file_of_its_texts(wb, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    (folder / "sam.txt").write_text(SAM[0])
    (folder / "more.csv").write_text("text,label\ngreen eggs,food\nand ham,food\n")
    (folder / "sam.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    made = wb.text_to_arpa(folder, tmp_path / "m.arpa")
    assert made.summary["training_tokens"] == 7 and "'sam.png'" in made.notices[-1]


def test_no_arpa_file_is_left_of_a_text_that_cannot_give_one(wb, write, tmp_path, monkeypatch):
    text = write("sam.txt", "\n".join(SAM))
    with pytest.raises(WorkbenchError, match="its own text"):
        wb.text_to_arpa(text, text, overwrite=True)
    with pytest.raises(WorkbenchError, match="no text"):
        wb.text_to_arpa(write("marks.txt", "<s> </s>"), tmp_path / "m.arpa", tokenizer="whitespace")
    monkeypatch.setattr(free_memory, "SURELY_FREE", 0)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 100)
    with pytest.raises(WorkbenchError, match="needs about"):
        wb.text_to_arpa(text, tmp_path / "m.arpa")
    assert not (tmp_path / "m.arpa").exists()
