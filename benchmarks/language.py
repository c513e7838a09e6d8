"""Language models, taggers and hashtags beside KenLM, NLTK and wordsegment."""

import json
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import workbench
from benchmarks.timing import Bench, Figure, cli, python, timed
from workbench.models.held_out import hold_out
from workbench.models.tagger import StoredTagger
from workbench_analysis.sequence.tagsets import with_universal_tags
from workbench_analysis.stream import TAG, TokenStream

NLTK_HMM_SENTENCES = 500


def measure(bench: Bench) -> Iterator[Figure]:
    store = Path(shutil.copy(bench.store, bench.folder / "language.sqlite"))
    yield from language_models(bench, store)
    yield from taggers(store)
    yield from hashtags(bench, store)


def language_models(bench: Bench, store: Path) -> Iterator[Figure]:
    with workbench.open(store) as wb:
        stream = wb.study.select("mixed").stream()
    sentences = [" ".join(stream.sentence(index)) for index in range(stream.sentence_count)]
    seconds, megabytes = cli(store, "lm", "mixed", "--name", "m", "--replace", repeats=3)
    work = "Kneser-Ney trigram model, whole process"
    if lmplz := shutil.which("lmplz"):
        tokens = bench.folder / "sentences.txt"
        tokens.write_text("\n".join(sentences) + "\n", "utf-8")
        files = ["--text", tokens, "--arpa", bench.folder / "lmplz.arpa", "-T", bench.folder]
        command = [lmplz, "-o", "3", "-S", "1G", *files]
        peer = timed(lambda: subprocess.run(command, check=True, capture_output=True), 3)
        yield Figure(work, seconds, "lmplz", peer, 2, megabytes)
    else:
        peer = timed(lambda: count_plainly(bench.text))
        yield Figure(work, seconds, "re.findall and Counter", peer, 4, megabytes)

    seconds, megabytes = cli(store, "generate", "m", repeats=3)
    yield Figure("Open that model and generate, whole process", seconds, megabytes=megabytes)

    if find_spec("kenlm"):
        import kenlm

        with workbench.open(store) as wb:
            wb.arpa("m", bench.folder / "m.arpa", overwrite=True)
            model = kenlm.Model(str(bench.folder / "m.arpa"))
            ours = wb.perplexity("m", "mixed").summary
            theirs = 10 ** (-sum(map(model.score, sentences)) / ours["tokens"])
            yield Figure(
                "Perplexity of a stored corpus, both models loaded",
                timed(lambda: wb.perplexity("m", "mixed"), 3),
                "kenlm",
                timed(lambda: sum(map(model.score, sentences)), 3),
                2,
                note=f"perplexity {ours['perplexity']:.4f} and {theirs:.4f}",
            )


def count_plainly(text: Path) -> None:
    counts: Counter[tuple[str, ...]] = Counter()
    with text.open(encoding="utf-8") as lines:
        for line in lines:
            words = re.findall(r"\w+|[^\w\s]", line.lower())
            for n in (1, 2, 3):
                counts.update(zip(*(words[start:] for start in range(n)), strict=False))


def tagged_sentences(stream: TokenStream) -> list[list[tuple[str, str]]]:
    layer = stream.layers[TAG]
    tags = np.split(np.array(layer.names, object)[layer.ids], stream.sentence_bounds[1:-1])
    return [list(zip(stream.sentence(at), some, strict=True)) for at, some in enumerate(tags)]


def taggers(store: Path) -> Iterator[Figure]:
    from nltk.probability import LidstoneProbDist
    from nltk.tag import HiddenMarkovModelTrainer, PerceptronTagger

    with workbench.open(store) as wb:
        brown = wb.study.select("brown")
        stream = with_universal_tags(brown.stream(case=True, layers=[TAG]))
        training, held = hold_out(stream, brown.document_ids, 10)
        assert held
        train, test = tagged_sentences(training), tagged_sentences(held.stream)
        untagged = replace(held.stream, layers={})

        def tagging(name: str, peer_name: str, peer: Any, sentences: int, target: float) -> Figure:
            opened, some = StoredTagger.open(wb.study, name), test[:sentences]
            accuracies = []
            peer_seconds = timed(lambda: accuracies.append(peer.accuracy(some)))
            scale = len(untagged) / sum(map(len, some))
            scaled = f", timed on {sentences} sentences and scaled" if scale > 1 else ""
            return Figure(
                f"Tag a tenth of Brown with {name}",
                timed(lambda: opened.tagger.tag(untagged), 3),
                peer_name,
                peer_seconds * scale,
                target,
                note=f"accuracy {opened.summary['accuracy']:.2%} and {accuracies[0]:.2%}{scaled}",
            )

        hmm = HiddenMarkovModelTrainer().train_supervised(
            train, lambda counts, bins: LidstoneProbDist(counts, 0.1, bins)
        )
        yield tagging("brown-hmm", "NLTK's HMM", hmm, NLTK_HMM_SENTENCES, 50)

        perceptron = PerceptronTagger(load=False)
        seconds, megabytes = cli(
            store, "tagger", "brown", "--name", "brown-features", "--model", "features", "--replace"
        )
        yield Figure(
            "Train the feature-based tagger on Brown, whole process",
            seconds,
            "NLTK's perceptron",
            timed(lambda: perceptron.train(train)),
            2,
            megabytes,
        )
        yield tagging("brown-features", "NLTK's perceptron", perceptron, len(test), 2)


def hashtags(bench: Bench, store: Path) -> Iterator[Figure]:
    from_nltk = "from nltk.stem import WordNetLemmatizer as L; L().lemmatize('records')"
    seconds, _ = cli(store, "segment", "#newrecords", "--method", "forward", repeats=3)
    peer = python(from_nltk)[0] if has_wordnet() else None
    yield Figure("First MaxMatch answer, whole process", seconds, "NLTK's WordNet", peer, 2)

    gold = bench.test_data / "gold" / "hashtags.tsv"
    if not (gold.exists() and find_spec("wordsegment")):
        return
    rows = [line.split("\t") for line in gold.read_text("utf-8").splitlines()]
    tags, ours, theirs = (bench.folder / name for name in ("tags.txt", "ours.jsonl", "theirs.txt"))
    tags.write_text("\n".join(row[0] for row in rows), "utf-8")
    seconds, megabytes = cli(store, "segment", "--file", tags, "--output", ours, "--overwrite")
    peer_seconds, _ = python(
        "import wordsegment as w; w.load(); "
        f"print(*(' '.join(w.segment(t)) for t in open({str(tags)!r})), sep='\\n', "
        f"file=open({str(theirs)!r}, 'w'))"
    )

    def accuracy(splits: list[str]) -> float:
        def plain(words: str) -> list[str]:
            return re.sub(r"[^\w ]|_", "", words.lower()).split()

        pairs = zip(splits, rows, strict=True)
        return sum(plain(split) in map(plain, row[1:]) for split, row in pairs) / len(rows)

    our_splits = [json.loads(line)["words"] for line in ours.read_text("utf-8").splitlines()]
    note = f"right: {accuracy(our_splits):.1%} and {accuracy(theirs.read_text().splitlines()):.1%}"
    work = f"Split {len(rows):,} hashtags, whole process"
    yield Figure(work, seconds, "wordsegment", peer_seconds, 2, megabytes, note)


def has_wordnet() -> bool:
    import nltk

    return any(any(Path(folder).glob("corpora/wordnet*")) for folder in nltk.data.path)
