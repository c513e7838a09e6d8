"""Removed text leaves no word behind."""

import random
import stat

import pytest

import workbench

SECRETS = [b"zqxwv", b"90210", b"kjhgf", b"vvqq"]
SECRET_ROWS = "The Zqxwvs code is 90210.,a,kjhgf\nAsk vvqq@example.org about zqxwvs.,b,kjhgf\n" * 9


def ordinary(rows):
    chance = random.Random(0)
    words = ["the", "code", "is", "ask", "about", *(f"word{n}" for n in range(300))]
    return "".join(
        f"{' '.join(chance.choices(words, k=9))}.,{'ab'[n % 2]},x\n" for n in range(rows)
    )


def traces(path):
    return [secret for secret in SECRETS if secret in path.read_bytes().lower()]


@pytest.mark.parametrize("how", ["remove", "replace"])
def test_its_words_leave_the_store_and_its_models(wb, write, tmp_path, how):
    header = "text,label,who\n"
    wb.add("c", write("a.csv", header + ordinary(2000)))
    wb.add("c", write("secret.csv", header + SECRET_ROWS))
    wb.train("c", name="run", model="bernoulli-nb", stem=True, fit_on_all=True)
    wb.lm("c", name="lm")
    wb.embed("c", name="words", dims=4, min_count=1)
    wb.embed_documents("c", name="texts")
    before = wb.predict("run", "Ask about the code word7.").rows[0]["confidence"]
    assert traces(wb.study.store.path) == SECRETS
    if how == "remove":
        result = wb.remove("c", "secret.csv", yes=True)
    else:
        result = wb.add(
            "c", write("secret.csv", header + "Harmless.,a,x\n"), replace=True, yes=True
        )
    assert any("lm, run, texts, words" in notice for notice in result.notices)
    assert traces(wb.study.store.path) == []
    with workbench.open(wb.study.store.path) as again:
        assert again.predict("run", "Ask about the code word7.").rows[0]["confidence"] == before
        assert again.generate("lm").rows and again.similar("words", "code").rows
        assert again.check().summary["ok"]


def test_a_tagger_forgets_them_too(wb, write):
    wb.add("c", write("a.txt", "The/DET code/NOUN is/VERB long/ADJ\n" * 30), unit="line")
    wb.add("c", write("secret.txt", "The/DET zqxwv/NOUN is/VERB 90210/NUM\n" * 30), unit="line")
    wb.tagger("c", name="t")
    wb.remove("c", "secret.txt", yes=True)
    assert traces(wb.study.store.path) == []
    tagged = workbench.open(wb.study.store.path).tag("t", "The code is long").rows
    assert [row["tag"] for row in tagged] == ["DET", "NOUN", "VERB", "ADJ"]


def test_a_backup_is_private_and_clean_though_the_erasure_was_stopped(wb, write, tmp_path):
    def stop(stage, *_):
        if stage.startswith("Erasing"):
            raise KeyboardInterrupt

    wb.add("c", write("a.csv", "text,label,who\n" + ordinary(9)))
    wb.add("c", write("secret.csv", "text,label,who\n" + SECRET_ROWS))
    with pytest.raises(KeyboardInterrupt):
        workbench.open(wb.study.store.path, progress=stop).remove("c", "secret.csv", yes=True)
    wb.study.store.path.chmod(0o644)
    wb.backup(copy := tmp_path / "copy.sqlite")
    assert (traces(copy), stat.S_IMODE(copy.stat().st_mode)) == ([], 0o600)
    wb.add("c", tmp_path / "a.csv")
    assert traces(wb.study.store.path) == []


def test_a_removed_corpus_leaves_nothing(wb, write):
    wb.add("c", write("secret.csv", "text,label,who\n" + ordinary(2000) + SECRET_ROWS))
    wb.remove("c", yes=True)
    assert traces(wb.study.store.path) == []


def test_a_program_that_has_opened_a_model_forgets_them_too(wb, write):
    wb.add("c", write("a.csv", "text,label,who\n" + ordinary(50)))
    wb.add("c", write("secret.csv", "text,label,who\n" + SECRET_ROWS))
    wb.lm("c", name="lm")
    assert "90210" in [row["ngram"] for row in wb.lm_ngrams("lm", n=1).rows]
    with workbench.open(wb.study.store.path) as other:
        other.remove("c", "secret.csv", yes=True)
    assert "90210" not in [row["ngram"] for row in wb.lm_ngrams("lm", n=1).rows]


def test_a_notice_that_quotes_an_erased_word_goes(wb, write):
    wb.add("c", write("a.csv", "text,label,who\n" + ordinary(80) + "Unlabelled.,,x\n"))
    marked = "".join(f"zqxwv word{n},c,x\n" for n in range(60))
    wb.add("c", write("secret.csv", "text,label,who\n" + marked))
    assert "'zqxwv' gives" in " ".join(wb.train("c", name="run", model="bernoulli-nb").notices)
    wb.remove("c", "secret.csv", yes=True)
    assert traces(wb.study.store.path) == []
    notices = " ".join(wb.scores("run").notices)
    assert "zqxwv" not in notices and "Left out, with no label" in notices


def test_one_models_stems_do_not_keep_a_word_in_another(wb, write):
    wb.add("c", write("a.csv", "text,label,who\n" + ordinary(50) + "Gardening.,a,x\n"))
    wb.add("c", write("secret.csv", "text,label,who\nThe garden.,a,x\n"))
    wb.train("c", name="run", model="bernoulli-nb", stem=True)
    wb.lm("c", name="lm")
    wb.remove("c", "secret.csv", yes=True)
    words = [row["ngram"] for row in wb.lm_ngrams("lm", n=1).rows]
    assert "gardening" in words and "garden" not in words
