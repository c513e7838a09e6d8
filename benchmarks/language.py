"""Language models, taggers and hashtags beside KenLM, NLTK and wordsegment."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nltk
import numpy as np

import workbench
from benchmarks.loading import peer_counting
from benchmarks.timing import Bench, Figure, Skipped, cli, python, timed
from workbench.models.held_out import hold_out
from workbench.models.kinds import TAGGER
from workbench.models.tagger import StoredTagger
from workbench_analysis.chunks import Chunks
from workbench_analysis.sequence.tagsets import with_universal_tags
from workbench_analysis.stream import TAG, TokenStream

NLTK_HMM_SENTENCES = 500


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    store = bench.copy_of_store()
    yield from language_models(bench, store)
    seconds, megabytes = cli(store, "generate", "m", repeats=3)
    yield Figure("open that model and generate, whole process", seconds, megabytes=megabytes)
    brown = Brown(store)
    yield brown.hmm()
    yield from brown.perceptron()
    yield maxmatch(store)
    yield hashtags(bench, store)


def language_models(bench: Bench, store: Path) -> Iterator[Figure | Skipped]:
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
        note = "ours starts from stored tokens, and writes no ARPA file"
        yield Figure(work, seconds, "lmplz", peer, 2, megabytes, note)
        yield from text_to_arpa(bench, tokens, peer)
    else:
        peer, note = peer_counting("re.findall", bench.text), "lmplz is not on the path"
        yield Figure(work, seconds, "re.findall with Counter", peer, 4, megabytes, note)

    work = "perplexity of a stored corpus, both models loaded"
    if not find_spec("kenlm"):
        yield Skipped(work, "kenlm is not installed")
        return
    import kenlm

    with workbench.open(store) as wb:
        wb.arpa("m", bench.folder / "m.arpa", overwrite=True)
        quiet = kenlm.Config()
        quiet.show_progress, quiet.arpa_complain = False, kenlm.ARPALoadComplain.NONE
        model = kenlm.Model(str(bench.folder / "m.arpa"), quiet)
        ours = wb.perplexity("m", "mixed").summary
        theirs = 10 ** (-sum(map(model.score, sentences)) / ours["tokens"])
        yield Figure(
            work,
            timed(lambda: wb.perplexity("m", "mixed"), 3),
            "kenlm",
            timed(lambda: sum(map(model.score, sentences)), 3),
            2,
            note=f"perplexity {ours['perplexity']:.4f} and {theirs:.4f}",
        )


def text_to_arpa(bench: Bench, tokens: Path, peer: float) -> Iterator[Figure]:
    """lmplz is always given tokens, a sentence on each line, and writes an ARPA file."""
    store, written = bench.folder / "arpa.sqlite", (bench.folder / "ours.arpa", "--overwrite")
    for work, text, note in (
        ("tokens", (tokens, "--tokenizer", "whitespace", "--case"), "both read the same file"),
        ("raw text", (bench.text,), "only ours finds tokens and sentences, and folds case"),
    ):
        seconds, peak = cli(store, "text-to-arpa", text[0], *written, *text[1:], repeats=3)
        yield Figure(
            f"{work} to an ARPA file, whole process", seconds, "lmplz", peer, 1, peak, note
        )
    steps = (
        ("add", "mixed", bench.text, "--unit", "line"),
        ("lm", "mixed", "--name", "m"),
        ("arpa", "m", *written),
    )
    seconds = sum(cli(store, *step)[0] for step in steps)
    note = "ours also stores the corpus, its counts and the model"
    yield Figure(
        "raw text to an ARPA file by `add`, `lm` and `arpa`", seconds, "lmplz", peer, 1, note=note
    )


def tagged_sentences(stream: TokenStream) -> list[list[tuple[str, str]]]:
    layer = stream.layers[TAG]
    tags = np.split(np.array(layer.names, object)[layer.ids], stream.sentence_bounds[1:-1])
    return [list(zip(stream.sentence(at), some, strict=True)) for at, some in enumerate(tags)]


class Brown:
    """Nine tenths of Brown to train NLTK's taggers on, and the tenth that ours hold out."""

    def __init__(self, store: Path) -> None:
        self.store = store
        with workbench.open(store) as wb:
            brown = wb.study.select("brown")
            stream = with_universal_tags(brown.stream(case=True, layers=[TAG]))
            training, held = hold_out(TAGGER.name, brown, Chunks.of(stream), 10)
        self.train, self.test = tagged_sentences(training.read(0)), tagged_sentences(held.stream)
        self.untagged = replace(held.stream, layers={})

    def hmm(self) -> Figure:
        peer = nltk.HiddenMarkovModelTrainer().train_supervised(
            self.train, lambda counts, bins: nltk.LidstoneProbDist(counts, 0.1, bins)
        )
        return self._tagging("brown-hmm", "NLTK's HMM", peer, NLTK_HMM_SENTENCES, 50)

    def perceptron(self) -> Iterator[Figure]:
        peer, name = nltk.PerceptronTagger(load=False), "NLTK's perceptron"
        options = "--name", "brown-features", "--model", "features", "--replace"
        seconds, megabytes = cli(self.store, "tagger", "brown", *options)
        work = "train the feature-based tagger on Brown, whole process"
        yield Figure(work, seconds, name, timed(lambda: peer.train(self.train)), 2, megabytes)
        yield self._tagging("brown-features", name, peer, len(self.test), 2)

    def _tagging(self, name: str, peer_name: str, peer: Any, sentences: int, target: int) -> Figure:
        some, accuracies = self.test[:sentences], []
        scale = len(self.untagged) / sum(map(len, some))
        peer_seconds = scale * timed(lambda: accuracies.append(peer.accuracy(some)))
        with workbench.open(self.store) as wb:
            ours = StoredTagger.open(wb.study, name)
            seconds = timed(lambda: ours.tagger.tag(self.untagged), 3)
        note = f"accuracy {ours.summary['accuracy']:.2%} and {accuracies[0]:.2%}"
        if scale > 1:
            note += f"; the peer is timed on {sentences} sentences and scaled"
        work = f"tag a tenth of Brown with {name}"
        return Figure(work, seconds, peer_name, peer_seconds, target, note=note)


def maxmatch(store: Path) -> Figure:
    work = "first MaxMatch answer, whole process"
    seconds, _ = cli(store, "segment", "#newrecords", "--method", "forward", repeats=3)
    if not any(any(Path(folder).glob("corpora/wordnet*")) for folder in nltk.data.path):
        return Figure(work, seconds, note="no peer: NLTK's data has no WordNet")
    from_nltk = "from nltk.stem import WordNetLemmatizer as L; L().lemmatize('records')"
    return Figure(work, seconds, "NLTK's WordNet", python(from_nltk)[0], 2)


def hashtags(bench: Bench, store: Path) -> Figure | Skipped:
    if not bench.hashtags:
        return Skipped("split hashtags", "it needs their right splits, given with --hashtags")
    if not find_spec("wordsegment"):
        return Skipped("split hashtags", "wordsegment is not installed")
    rows = [line.split("\t") for line in bench.hashtags.read_text("utf-8").splitlines()]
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
    work = f"split {len(rows):,} hashtags, whole process"
    return Figure(work, seconds, "wordsegment", peer_seconds, 2, megabytes, note)
