"""Pack the lemmas of English words, from the bundled Brown corpus and WordNet's lists.

    python data/pack_lemmas.py

A form gets the lemma that it mostly has in Brown. One that often has another too is a homograph,
and gets weights for its neighbours.
"""

import json
import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

import brown_tags
from pack import PACKAGE, write
from workbench_analysis.sequence.tagsets import penn_tag
from workbench_analysis.stream import TokenStream, intern
from workbench_analysis.text.homographs import (
    OFFSETS,
    UNKNOWN_NAME,
    class_table,
    neighbour_classes,
)
from workbench_analysis.text.morphology import INFLECTIONS
from workbench_data import lexicons

LEAST_COUNT, LEAST_SHARE = 2, 0.02
"""Of a homograph's rarer reading."""
MOST_READINGS = 3
WORDS_THAT_ARE_CLASSES = 150
LEAST_COUNT_FOR_A_CLASS = 3
NEVER = -100.0

FIXED = {
    form: lemma
    for lemma, forms in {
        "I": "i me im ive",
        "he": "him hes",
        "we": "us",
        "they": "them 'em",
        "thou": "thee",
        "a": "an",
        "this": "these",
        "that": "those thats",
        "not": "n't nt",
        "be": "am 'm 're ai is are was were been being wast wert isnt wasnt arent aint",
        "have": "'ve has had having hath hast hadst havent",
        "do": "does did done doth dost didst dont doesnt didnt",
        "can": "ca cannot canst",
        "will": "wo 'll",
        "shall": "sha shalt",
        "go": "gon",
        "to": "na",
        "good": "better best",
        "bad": "worse worst",
        "far": "farther farthest furthest",
    }.items()
    for form in forms.split()
}
THEMSELVES = "US data media news species series means more most less least further later"
BY_TAG = {("her", "PRP"): "she", ("'s", "PRP"): "we", ("'d", "MD"): "would", ("'d", "VBD"): "have"}
BY_TAG |= {("means", "VBZ"): "mean", ("being", "NN"): "being"}
BY_TAG |= {("better", "RBR"): "well", ("best", "RBS"): "well"}
COMPARISONS = (("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y"))
SHORT_SYLLABLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
"""It would double its last letter before an ending, so hoping is of hope and not of hop."""


class Lemmatiser:
    """For a word whose tag is known."""

    def __init__(self, counts: Counter[tuple[str, str]]) -> None:
        self.counts = counts

    def __call__(self, form: str, tag: str, brown_tag: str) -> str | None:
        if (form, tag) == ("'s", "VBZ"):
            return "have" if brown_tag == "HVZ" else "be"
        if lemma := BY_TAG.get((form, tag)) or FIXED.get(form):
            return lemma
        if form in THEMSELVES.split():
            return form
        if tag in ("VBD", "VBG", "VBN", "VBZ"):
            return self._uninflected(form, "verb", "VB")
        if tag in ("NNS", "NNPS"):
            return self._uninflected(form, "noun", "NN")
        if tag in ("JJR", "JJS", "RBR", "RBS"):
            stems = [form.removesuffix(end) + new for end, new in COMPARISONS if form.endswith(end)]
            stems += [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]
            return next((s for s in stems if self.counts[s, "JJ"] or self.counts[s, "RB"]), form)
        return form

    def _uninflected(self, form: str, part: lexicons.PartOfSpeech, tag: str) -> str | None:
        listed = lexicons.wordnet_lemmas(part)
        stems = lexicons.wordnet_exceptions(part).get(form) or [
            stem
            for ending, new in INFLECTIONS[part]
            if form.endswith(ending)
            and (stem := form.removesuffix(ending) + new) in listed
            and not (ending in ("ed", "ing") and SHORT_SYLLABLE.fullmatch(stem))
        ]
        commonest = max(stems, key=lambda stem: self.counts[stem, tag], default=None)
        return commonest or (form if form in listed else None)


class Token(NamedTuple):
    form: str
    """In lower case, unless it is a name or an adjective that always has a capital."""
    tag: str
    lemma: str | None


def tokens_of(sentences: list[list[brown_tags.Word]]) -> list[Token]:
    words = [word for sentence in sentences for word in sentence]
    tags = [penn_tag(label) for each in sentences for _, label in brown_tags.labelled(each)]
    lemma = Lemmatiser(Counter(zip((word.text.lower() for word in words), tags, strict=True)))
    written = {word.text for word in words}

    def token(word: brown_tags.Word, tag: str) -> Token:
        text, lower = word.text, word.text.lower()
        if word.tag == "NPS" and text.endswith("s") and text[:-1] in written:
            return Token(text, tag, text[:-1])
        if word.tag in ("NP", "NPS") or (lower not in written and word.tag in ("JJ", "NR", "NN")):
            return Token(text, tag, text)
        return Token(lower, tag, lemma(lower, tag, word.tag))

    return list(map(token, words, tags))


def usual_lemmas(stream: TokenStream, tokens: list[Token]) -> dict[str, str]:
    listed = lexicons.wordnet_lemmas("noun") | lexicons.wordnet_lemmas("verb")
    table = {
        form: lemmas[0]
        for part in ("noun", "verb")
        for form, lemmas in lexicons.wordnet_exceptions(part).items()
        if form not in listed
    }
    counts = Counter((token.form, token.lemma) for token in tokens if token.lemma)
    written = Counter(stream.tokens(0, len(stream)))
    # A word with a capital is a name only if it is one more often than not.
    table |= {
        form: lemma
        for (form, lemma), count in reversed(counts.most_common())
        if form == form.lower() or 2 * count > written[form]
    }
    return table | FIXED | {form: form for form in THEMSELVES.split()}


def readings_of(tokens: list[Token]) -> dict[str, list[tuple[str, str]]]:
    """Each homograph's lemmas, each with its commonest tag."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    tags: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for form, tag, lemma in tokens:
        if lemma and form.islower() and not tag.startswith("NNP"):
            counts[form][lemma] += 1
            tags[form, lemma][tag] += 1
    readings = {
        form: [
            (lemma, tags[form, lemma].most_common(1)[0][0])
            for lemma, count in lemmas.most_common(MOST_READINGS)
            if count >= max(LEAST_COUNT, LEAST_SHARE * lemmas.total())
        ]
        for form, lemmas in sorted(counts.items())
    }
    return {form: each for form, each in readings.items() if len(each) > 1}


def word_classes(tokens: list[Token]) -> dict[str, int]:
    counts = Counter(token.form.lower() for token in tokens)
    pairs = Counter((token.form.lower(), token.tag) for token in tokens)
    classes = {word: tag for (word, tag), _ in reversed(pairs.most_common())}
    classes |= {word: word for word, _ in counts.most_common(WORDS_THAT_ARE_CLASSES)}
    classes |= dict.fromkeys('"“”', "``")
    classes |= {
        w.replace("'", "’"): classes[w] for w in ("'s", "'d", "'ll", "'m", "'re", "'ve", "n't")
    }
    words = sorted(w for w in classes if w not in counts or counts[w] >= LEAST_COUNT_FOR_A_CLASS)
    numbers, _ = intern(map(classes.__getitem__, words))
    return dict(zip(words, (numbers + UNKNOWN_NAME + 1).tolist(), strict=True))


def kind_of(form: str, lemma: str, tag: str) -> str:
    """Readings of one kind share their weights. A clitic or a pronoun is like no other."""
    is_unique = form in ("'s", "'d", "her")
    return f"{form} {lemma}" if is_unique else tag.replace("VBN", "VBD")


def homographs(stream: TokenStream, tokens: list[Token]) -> dict[str, Any]:
    """Logistic regression on each right reading less each rival."""
    readings, classes = readings_of(tokens), word_classes(tokens)
    positions = [
        at for at, each in enumerate(tokens) if each.lemma in dict(readings.get(each.form, ()))
    ]
    contests = []
    neighbours = neighbour_classes(stream, np.array(positions), class_table(stream.words, classes))
    for at, *around in zip(positions, *neighbours, strict=True):
        form, _, right = tokens[at]
        features = {
            lemma: [f"{form} {lemma}"]
            + [f"{offset} {cls} {kind_of(form, lemma, tag)}" for offset, cls in enumerate(around)]
            for lemma, tag in readings[form]
        }
        for rival in sorted(features.keys() - {right}):
            contests.append(Counter(features[right]))
            contests[-1].subtract(features[rival])
    columns = DictVectorizer()
    signs = np.resize([1, -1], len(contests))
    matrix = columns.fit_transform(contests).multiply(signs[:, None])
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(matrix, signs).coef_[0]
    weight = dict(zip(columns.feature_names_, fitted.round(2).tolist(), strict=True))

    slots = [
        (form, *each[at % len(each)], at < len(each))
        for form, each in readings.items()
        for at in range(MOST_READINGS)
    ]
    lemma_ids, lemmas = intern(lemma for _, lemma, _, _ in slots)
    kind_ids, kinds = intern(kind_of(form, lemma, tag) for form, lemma, tag, _ in slots)
    biases = [weight[f"{form} {lemma}"] if is_real else NEVER for form, lemma, _, is_real in slots]
    return {
        "forms": list(readings),
        "lemmas": lemmas,
        "readings": lemma_ids.reshape(-1, MOST_READINGS).tolist(),
        "kinds": kind_ids.reshape(-1, MOST_READINGS).tolist(),
        "biases": np.reshape(biases, (-1, MOST_READINGS)).tolist(),
        "weights": [
            [
                [weight.get(f"{offset} {cls} {kind}", 0) for kind in kinds]
                for cls in range(max(classes.values()) + 1)
            ]
            for offset in range(len(OFFSETS))
        ],
        "classes": classes,
    }


def main() -> None:
    sentences = [sentence for text in brown_tags.texts() for sentence in text]
    stream = TokenStream.from_documents([[[word.text for word in each] for each in sentences]])
    tokens = tokens_of(sentences)
    lines = (
        form if form == lemma else f"{form} {lemma}"
        for form, lemma in sorted(usual_lemmas(stream, tokens).items())
    )
    table, packed = "\n".join(lines), homographs(stream, tokens)
    packed["edition"] = f"{crc32(json.dumps([table, packed]).encode()):08x}"
    write(PACKAGE / "lexicons" / "english-lemmas.txt.xz", table)
    write(PACKAGE / "lexicons" / "english-homographs.json.xz", json.dumps(packed))
    print(f"{len(packed['forms'])} homographs")


if __name__ == "__main__":
    main()
