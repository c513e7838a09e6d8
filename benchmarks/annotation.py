"""The built-in tagger and lemmas: their speed, and their accuracy on any treebanks that are given.

NLTK's perceptron and spaCy's en_core_web_sm are peers if they are installed.
"""

import lzma
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path

import nltk
import numpy as np
import simplemma

import workbench
from benchmarks.timing import Bench, Figure, Skipped, cli, timed
from workbench_analysis.sequence.english import tag_english
from workbench_analysis.sequence.tagsets import penn_tag, ud_tag
from workbench_analysis.stream import LEMMA, POS, TAG, TokenStream
from workbench_analysis.text.language import Language
from workbench_analysis.text.lemmas import LemmaMap

QUERY = '[lemma="go" & pos="VERB"] []{0,2} "home"'
PAGE = 25
SENTENCES_FOR_A_PEER = 2_000
COLUMNS = {LEMMA: 2, POS: 3, TAG: 4}

Sentences = Sequence[Sequence[str]]
Annotator = Callable[[Sentences, str], dict[str, Sequence[str]]]


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    store = bench.copy_of_store()
    seconds, megabytes = cli(store, "annotate", "mixed")
    with workbench.open(store) as wb:
        stream = wb.study.select("mixed").stream(case=True)
        wb.add("austen")
        novel = wb.study.select("austen", "title=Emma").stream(case=True)
    work, peer = "annotate the text, whole process", "NLTK's perceptron"
    if peer in english_peers():
        places = np.linspace(0, stream.sentence_count - 1, SENTENCES_FOR_A_PEER, dtype=int)
        some = [stream.sentence(place) for place in places]
        theirs = timed(lambda: english_peers()[peer](some, "en"))
        theirs *= len(stream) / sum(map(len, some))
        yield Figure(work, seconds, peer, theirs, 2, megabytes, "the peer's time is from a sample")
    else:
        yield Figure(work, seconds, megabytes=megabytes)
    yield from novel_speeds(novel)
    times = [first_query(store) for _ in range(5)]
    yield Figure("first page of a query by lemma and pos, store just opened", np.median(times))
    if not bench.treebanks:
        yield Skipped("accuracy of tags and lemmas", "give --treebank")
    for path in bench.treebanks:
        yield from accuracies(path)


def novel_speeds(novel: TokenStream) -> Iterator[Figure]:
    some = [novel.sentence(place) for place in range(SENTENCES_FOR_A_PEER)]
    taggers = {"ours": (partial(tag_english, novel), len(novel))}
    for name, peer in english_peers().items():
        taggers[name] = partial(peer, some, "en"), sum(map(len, some))
    for name, (tag, tokens) in taggers.items():
        start = time.process_time()
        tag()
        pace = tokens / (time.process_time() - start)
        yield Figure(f"tag Emma by {name}, CPU", len(novel) / pace, note=f"{pace:,.0f} tokens/s")


def first_query(store: Path) -> float:
    with workbench.open(store) as wb:
        return timed(lambda: wb.kwic("mixed", QUERY).rows[:PAGE])


def accuracies(path: Path) -> Iterator[Figure]:
    """On the treebank's own words. Lemmas are compared without case, and not for punctuation.

    The second half is scored alone too, so that errors in the first may be studied.
    """
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        blocks = [block.splitlines() for block in file.read().strip().split("\n\n")]
    lines = [[line.split("\t") for line in block] for block in blocks]
    sentences = [[cells for cells in each if cells[0].isdigit()] for each in lines]
    gold, code = np.array(list(chain(*sentences)), object).T, path.name.partition("_")[0]
    is_late = np.arange(gold.shape[1]) >= sum(map(len, sentences[: len(sentences) // 2]))
    annotators = {"ours": ours, "simplemma": by_simplemma} | (
        english_peers() if code == "en" else {}
    )
    for name, annotator in annotators.items():
        start = time.perf_counter()
        layers = annotator([[cells[1] for cells in each] for each in sentences], code)
        seconds, scores = time.perf_counter() - start, []
        for layer, values in layers.items():
            pairs = zip(gold[COLUMNS[layer]], values, strict=True)
            is_right = np.array([true.casefold() == own.casefold() for true, own in pairs])
            counts = (gold[COLUMNS[POS]] != "PUNCT") | (layer != LEMMA)
            whole, late = is_right[counts].mean(), is_right[counts & is_late].mean()
            scores.append(f"{layer} {whole:.1%} (second half {late:.1%})")
        yield Figure(f"{path.name} by {name}", seconds, note=", ".join(scores))


def ours(sentences: Sentences, code: str) -> dict[str, Sequence[str]]:
    stream = TokenStream.from_documents([sentences])
    known = LemmaMap.empty(Language(code), case=False).extended(stream.words)
    layers: dict[str, Sequence[str]] = {LEMMA: [known.names[at] for at in known.lemmas(stream)]}
    if code == "en":
        tagged = tag_english(stream)
        labels = [tagged.names[at] for at in tagged.ids]
        layers |= {POS: list(map(ud_tag, labels)), TAG: list(map(penn_tag, labels))}
    return layers


def by_simplemma(sentences: Sentences, code: str) -> dict[str, Sequence[str]]:
    return {LEMMA: [simplemma.lemmatize(word, code) for word in chain(*sentences)]}


@cache
def english_peers() -> dict[str, Annotator]:
    peers: dict[str, Annotator] = {}
    with suppress(LookupError):
        perceptron = nltk.PerceptronTagger()
        peers["NLTK's perceptron"] = lambda sentences, _: {
            TAG: [tag for sentence in sentences for _, tag in perceptron.tag(list(sentence))]
        }
    with suppress(ImportError, OSError):
        import spacy

        nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])

        def by_spacy(sentences: Sentences, _: str) -> dict[str, Sequence[str]]:
            docs = nlp.pipe(spacy.tokens.Doc(nlp.vocab, list(words)) for words in sentences)
            values = zip(*((t.lemma_, t.pos_, t.tag_) for t in chain(*docs)), strict=True)
            return dict(zip(COLUMNS, values, strict=True))

        peers["spaCy"] = by_spacy
    return peers
