"""A run's log, `predict`, stored documents, the what-if page and a model file give one answer."""

import pickle
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import numpy as np
import pytest

import workbench
from workbench import WorkbenchError
from workbench.models.classifying import probabilities_of
from workbench.models.run import Run
from workbench_analysis.classify import predictor, vocabulary
from workbench_analysis.classify.learners import Trainable
from workbench_analysis.classify.presets import Preset

SHARED = [
    *("the", "The", "it", "Mr.", "isn't", "don’t", "well-made", "#GreatFilm", "@you", ":)", "3.50"),
    *(
        ".",
        ".",
        ",",
        "!",
        "?!",
        "...",
        '"',
        ")",
        "Oh!",
        "\n",
        "\n\n",
        "RT",
        "www.a.org",
        "😀",
        "\0",
    ),
]
WORDS = {
    "en": ["warm tender Loved running café", "dull boring Hated STALE ﬂat", "so-so cats fair meh"],
    "de": ["schön Größe liebte 19. z.B.", "öde Häuser STRASSE Dr. mies", "naja geht's mittel"],
    "tr": ["İyi güzel IŞIK sevdim", "kötü sıkıcı Ilık berbat", "orta İstanbul'da eh"],
    "zh": ["我很喜欢这部电影 好看 。", "太无聊了 浪费时间 ！", "还可以 一般般"],
}
RECIPES = [
    *({"model": model} for model in get_args(Trainable) if model not in ("knn", "fine-tuned")),
    {"model": "encoder", "label": "tags", "drop": ["punctuation", "handles"], "stem": True},
    *({"preset": preset} for preset in get_args(Preset) if preset != "tfidf-svd"),
    {"preset": "tfidf-svd", "model": "logistic", "min_count": 2, "svd": 4},
    *({"tokenizer": name} for name in ("nltk", "basic", "whitespace", r"pattern:\w+")),
    {"ngrams": "2-3", "char_ngrams": "1-3", "across_words": True, "weights": "count", "case": True},
    {"ngrams": "none", "char_ngrams": "3-4", "weights": "tfidf", "max_features": 40},
    {"hashtags": "split", "lemma": True, "stop_words": "default", "ignore_accents": True},
    {"model": "logistic", "extra": ["length", "size"], "drop": ["punctuation"], "folds": 2},
    {"label": "tags"},
    {"label": "tags", "model": "bernoulli-nb"},
    {"label": "tags", "model": "majority"},
]
CASES = [
    *(("en", recipe) for recipe in RECIPES),
    *(("de", {"stem": True}), ("tr", {}), ("zh", {})),
]


def random_rows(language, count, seed):
    chance, own = random.Random(seed), [words.split() for words in WORDS[language]]
    rows = []
    for number in range(count):
        pool = [*own[number % 3] * 3, *own[chance.randrange(3)], *SHARED, f"rare{seed}x{number}"]
        words = [own[number % 3][0], *chance.choices(pool, k=chance.choice([0, 3, 10, 40]))]
        text = "".join(word + chance.choice(["", " ", " ", " "]) for word in words)
        label = "abc"[number % 3]
        tags = f'["{label}", "long"]' if len(words) > 10 else label
        rows.append({"text": text, "label": label, "tags": tags, "size": chance.randrange(9)})
    return rows


@pytest.fixture(scope="module")
def store(tmp_path_factory, empty_store):
    with workbench.open(shutil.copy(empty_store, tmp_path_factory.mktemp("serving"))) as wb:
        for language in WORDS:
            wb.add(language, documents=random_rows(language, 150, 0), language=language)
        yield wb


@pytest.mark.parametrize(("language", "recipe"), CASES, ids=str)
def test_every_way_to_an_answer_gives_the_same(
    store, tmp_path, monkeypatch, network, language, recipe
):
    store.train(language, name="run", replace=True, dev=0.3, **recipe)
    store.export_model("run", tmp_path / "run.model")
    store.import_model(tmp_path / "run.model", name="brought", replace=True)
    model, run = workbench.load_model(tmp_path / "run.model"), Run.open(store.study, "run")
    selection = run.selection
    stored = [run.document(number) for number in selection.document_ids.tolist()]
    texts, fields = [each.text for each in stored], [each.fields for each in stored]
    whole = model.predict_proba(texts, fields)
    assert model.classes == run.classes and whole.shape == (len(texts), len(run.classes))

    if not run.folds:
        outcomes = run.outcomes()
        tested = np.searchsorted(selection.document_ids, outcomes.documents)
        assert np.array_equal(whole[tested].astype(np.float32), run.probabilities())
        said = model.predict([texts[row] for row in tested], [fields[row] for row in tested])
        assert said == outcomes.names(outcomes.predicted)

    # Small batches and a short memory stand for long input and a long-running service.
    monkeypatch.setattr(predictor, "_CHARACTERS_IN_A_BATCH", 1500)
    monkeypatch.setattr(predictor, "_MOST_CHARACTERS_REMEMBERED", 1000)
    monkeypatch.setattr(vocabulary, "_WORDS_IN_A_BATCH", 500)
    monkeypatch.setattr(vocabulary, "_FEW_WORDS", 400)
    assert np.array_equal(whole, probabilities_of(run, selection, np.arange(len(texts))))
    assert np.array_equal(whole, model.predict_proba(texts, fields))

    new = [*(row["text"] for row in random_rows(language, 12, 1)), "", " ", "?", "qqq"]
    alone = np.concatenate([model.predict_proba([text]) for text in new])
    assert np.array_equal(alone, model.predict_proba(new))
    for name in ("run", "brought"):
        rows = store.predict(name, new).rows
        assert [[row[f"p({each})"] for each in model.classes] for row in rows] == alone.tolist()
        assert [row["predicted"] for row in rows] == model.predict(new)
    readings = [run.read(text).why for text in new]
    assert [why.answer for why in readings] == model.predict(new)
    assert np.array_equal([why.probabilities for why in readings], alone)


@pytest.mark.parametrize(("field", "label"), [("label", "b"), ("tags", "long")])
def test_a_stored_threshold_goes_with_the_model(store, tmp_path, field, label):
    texts = [row["text"] for row in random_rows("en", 60, 1)]
    store.train("en", name="run", label=field, replace=True)
    before = [row["predicted"] for row in store.predict("run", texts)]
    store.threshold("run", label=label, at=1, save=True)
    store.export_model("run", tmp_path / "run.model")
    store.import_model(tmp_path / "run.model", name="brought", replace=True)
    said = workbench.load_model(tmp_path / "run.model").predict(texts)
    for name in ("run", "brought"):
        assert [row["predicted"] for row in store.predict(name, texts)] == said != before


@pytest.fixture(scope="module")
def path(store, tmp_path_factory):
    store.train("en", name="general")
    store.export_model("general", path := tmp_path_factory.mktemp("file") / "general.model")
    return path


def test_threads_can_share_a_model(path):
    texts = [row["text"] for row in random_rows("en", 400, 2)]
    model, interval = workbench.load_model(path), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            found = list(pool.map(lambda text: model.predict_proba([text])[0], texts))
    finally:
        sys.setswitchinterval(interval)
    assert np.array_equal(found, workbench.load_model(path).predict_proba(texts))


def test_an_interrupted_call_leaves_the_model_sound(path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    model, texts = workbench.load_model(path), ["Warmer and duller words", "so-so Catsup"]
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("workbench_analysis.text.sentences.kinds_of", interrupt)
        model.predict(texts)
    assert np.array_equal(
        model.predict_proba(texts), workbench.load_model(path).predict_proba(texts)
    )


def test_texts_come_in_any_flat_collection_of_strings(path):
    model, texts = workbench.load_model(path), ["warm tender", "dull boring \ud800"]
    for given in (texts, iter(texts), np.array(texts), tuple(texts)):
        assert model.predict(given) == ["a", "b"]
    assert model.predict("warm tender") == ["a"]
    assert model.predict([]) == [] and model.predict_proba([]).shape == (0, 3)
    assert pickle.loads(pickle.dumps(model)).predict(texts) == ["a", "b"]
    for wrong in (["warm", None], [float("nan")], b"warm", 3, np.array([texts]), {"text": "warm"}):
        with pytest.raises(WorkbenchError, match="list of strings"):
            model.predict(wrong)
    with pytest.raises(WorkbenchError, match="one dict for each"):
        model.predict(texts, [{}])


def test_serving_imports_no_store_and_no_screen(path):
    code = f"import sys, workbench; print(workbench.load_model({str(path)!r}).predict(['warm']))"
    code += "; print({'sqlalchemy', 'sqlite3', 'textual', 'sklearn', 'nltk'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["['a']", "set()"]
