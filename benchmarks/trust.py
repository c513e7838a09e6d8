"""The default classifier's macro F1, calibration and suspects, beside scikit-learn and cleanlab."""

from collections.abc import Iterator
from importlib.util import find_spec
from time import perf_counter

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import workbench
from benchmarks.timing import Bench, Figure, Skipped
from workbench_data.labels import each_label, labels_in

BUNDLED = ("tweets", "movie-sentences", "movie-reviews", "brown")
CHANGED_SHARE, SEEDS = 0.1, 3


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    with workbench.open(bench.folder / "trust.sqlite") as study:
        for path in bench.labelled:
            study.add(path.name, path)
        for corpus in [path.name for path in bench.labelled] or BUNDLED:
            study.study.corpus(corpus)
            seconds, summary = clocked(lambda c=corpus: study.train(c, name=c).summary)
            rows = list(study.parts(corpus).rows)
            if any(labels_in(row["label"]) for row in rows):
                yield against_one_vs_rest(corpus, seconds, summary, rows)
                continue
            yield against_balanced_svm(corpus, seconds, summary, rows)
            if bench.labelled or corpus == "tweets":
                yield against_cleanlab(study, corpus, rows)


def clocked(work):
    start, outcome = perf_counter(), work()
    return perf_counter() - start, outcome


def part_of(rows, part):
    return ([row[name] for row in rows if row["part"] == part] for name in ("text", "label"))


def words_and_characters():
    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )


def against_balanced_svm(corpus, seconds, summary, rows) -> Figure:
    peer = make_pipeline(words_and_characters(), LinearSVC(class_weight="balanced"))
    texts, labels = part_of(rows, "test")
    peer_seconds, said = clocked(lambda: peer.fit(*part_of(rows, "train")).predict(texts))
    peer_f1 = f1_score(labels, said, average="macro")
    note = (
        f"macro F1 {summary['macro_f1']:.3f} against {peer_f1:.3f}; "
        f"accuracy {summary['accuracy']:.3f} against {np.mean(said == labels):.3f}; "
        f"calibration error {summary['calibration_error']:.3f} on {len(labels):,}"
    )
    work = f"{corpus}: the default, calibrated"
    return Figure(work, seconds, "a balanced LinearSVC", peer_seconds, 2, note=note)


def against_one_vs_rest(corpus, seconds, summary, rows) -> Figure:
    """The peer learns from the same documents, and chooses its thresholds on held-out ones."""
    binarizer = MultiLabelBinarizer().fit(each_label(row["label"]) for row in rows)

    def part(name):
        texts, labels = part_of(rows, name)
        return texts, binarizer.transform(map(each_label, labels))

    def fitted(texts, sets):
        solver = LogisticRegression(C=2, solver="liblinear", dual=True)
        return make_pipeline(words_and_characters(), OneVsRestClassifier(solver)).fit(texts, sets)

    def said_by_peer():
        (texts, sets), (held, held_sets) = part("train"), part("dev")
        model = judge = fitted(texts, sets)
        if not held:
            texts, held, sets, held_sets = train_test_split(texts, sets, random_state=0)
            judge = fitted(texts, sets)
        thresholds = list(map(best_threshold, held_sets.T, judge.predict_proba(held).T))
        return model.predict_proba(part("test")[0]) >= thresholds

    (peer_seconds, said), true = clocked(said_by_peer), part("test")[1]
    occurring = np.flatnonzero((said | true).any(axis=0))
    note = "; ".join(
        f"{kind} F1 {summary[f'{kind}_f1']:.3f} against "
        f"{f1_score(true, said, average=kind, labels=occurring):.3f}"
        for kind in ("macro", "micro")
    )
    return Figure(f"{corpus}: several labels", seconds, "one-vs-rest", peer_seconds, 2, note=note)


def best_threshold(true, chances):
    if not true.any():
        return 0.5
    precision, recall, thresholds = precision_recall_curve(true, chances)
    return thresholds[np.argmax((precision * recall / (precision + recall + 1e-12))[:-1])]


def against_cleanlab(study, corpus, rows) -> Figure | Skipped:
    work = f"{corpus}: suspects, with a tenth of the labels changed"
    if not find_spec("cleanlab"):
        return Skipped(work, "cleanlab is not installed")
    texts = [row["text"] for row in rows]
    true = np.unique([row["label"] for row in rows], return_inverse=True)[1]
    ours, theirs = [], []
    for seed in range(SEEDS):
        random, classes = np.random.default_rng(seed), true.max() + 1
        changed = random.permutation(len(true)) < CHANGED_SHARE * len(true)
        labels = (true + changed * random.integers(1, classes, len(true))) % classes
        for figures, flag in ((ours, our_suspects(study, f"{corpus} {seed}")), (theirs, cleanlabs)):
            seconds, flagged = flag(texts, labels)
            hits = changed[flagged].sum()
            figures.append((seconds, hits / len(flagged), hits / changed.sum()))
    (seconds, *own), (peer_seconds, *peers) = np.mean(ours, axis=0), np.mean(theirs, axis=0)
    note = "precision {:.2f} at recall {:.2f}, against {:.2f} at {:.2f}".format(*own, *peers)
    return Figure(work, seconds, "cleanlab on TF-IDF", peer_seconds, 2, note=note)


def our_suspects(study, name):
    def flag(texts, labels):
        pairs = zip(texts, labels.tolist(), strict=True)
        study.add(name, documents=[{"text": text, "label": label} for text, label in pairs])
        study.train(name, name=name)
        seconds, found = clocked(lambda: list(study.suspects(name).rows))
        first = study.study.select(name).document_ids[0]
        return seconds, [row["document"] - first for row in found]

    return flag


def cleanlabs(texts, labels):
    from cleanlab.filter import find_label_issues

    def flagged():
        model = make_pipeline(TfidfVectorizer(), LogisticRegression())
        chances = cross_val_predict(model, texts, labels, method="predict_proba")
        return np.flatnonzero(find_label_issues(labels, chances, n_jobs=1))

    return clocked(flagged)
