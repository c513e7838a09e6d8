"""Pack the word counts that hashtag splitting needs, from the bundled corpora.

python data/pack_counts.py
"""

import re
from collections import Counter
from itertools import groupby, pairwise

from pack import PACKAGE, write
from workbench_data import lexicons
from workbench_data.corpora import BUNDLED

# Hashtags are written in the language of tweets, and not in Shakespeare's.
WEIGHTS = {"tweets": 40, "shakespeare": 1, "austen": 2, "speeches": 2}
USUAL_WEIGHT = 4
LEAST_PAIR_WEIGHT = 18
NOT_PROSE = re.compile(r"https?://\S+|[#@]\w+")
PHRASE = re.compile(r"\w+(?:[ \n-]\w+)*")
WORD = re.compile(r"[a-z0-9]+")


def weighted_counts() -> tuple[Counter[str], Counter[str]]:
    """Words and pairs as a hashtag spells them: in lower case and without apostrophes."""
    words: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    for name, corpus in BUNDLED.items():
        weight = WEIGHTS.get(name, USUAL_WEIGHT)
        for document in corpus.documents():
            text = re.sub("(?<=[a-z])['’](?=[a-z])", "", NOT_PROSE.sub(".", document.text.lower()))
            for phrase in PHRASE.findall(text):
                found = WORD.findall(phrase) if phrase.isascii() else []
                for word in found:
                    words[word] += weight
                for pair in pairwise([*found, "."]):
                    pairs[" ".join(pair)] += weight
    for lemma in lexicons.wordnet_lemmas("noun") | lexicons.wordnet_lemmas("verb"):
        if WORD.fullmatch(lemma):
            words[lemma] += 1
    return words, Counter({pair: n for pair, n in pairs.items() if n >= LEAST_PAIR_WEIGHT})


def brown_counts() -> Counter[str]:
    return Counter(
        word.lower()
        for document in BUNDLED["brown"].documents()
        for sentence in document.tagged or ()
        for word, _ in sentence
    )


def write_counts(name: str, counts: Counter[str]) -> None:
    ordered = sorted(counts, key=lambda entry: (counts[entry], entry))
    lines = ["\t".join([str(n), *entries]) for n, entries in groupby(ordered, counts.get)]
    write(PACKAGE / "lexicons" / f"{name}.txt.xz", "\n".join(lines))


def main() -> None:
    words, pairs = weighted_counts()
    write_counts("word-counts", words)
    write_counts("word-pair-counts", pairs)
    write_counts("brown-counts", brown_counts())


if __name__ == "__main__":
    main()
