"""NLTK's two tokenizers as encoder rules, which give exactly NLTK's tokens."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from nltk.tokenize import NLTKWordTokenizer, TweetTokenizer
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from workbench_analysis.text.encoder import BREAK, END, Rules
from workbench_data import lexicons
from workbench_data.errors import WorkbenchError

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\0")
_Tokenize = Callable[[str], list[str]]

# A word that NLTK leaves alone, put between chunks so that many go through it in one call.
_FENCE = "zQfenceQz"
_CHUNKS_IN_A_CALL = 500


def _tokens(tokenize: _Tokenize, text: str) -> list[str]:
    try:
        return tokenize(text)
    except TimeoutError:
        raise WorkbenchError(
            f"NLTK's tokenizer gave up on the text that begins {text[:40]!r}.",
            "Use --tokenizer default.",
        ) from None


def _fenced(tokenize: _Tokenize, chunks: list[str]) -> Iterator[list[str]]:
    """The tokens of each chunk, as it would get them between two plain words."""
    for start in range(0, len(chunks), _CHUNKS_IN_A_CALL):
        some = chunks[start : start + _CHUNKS_IN_A_CALL]
        fence = _FENCE
        while any(fence in chunk for chunk in some):
            fence += "z"
        tokens = _tokens(tokenize, f" {fence} ".join(["", *some, ""]).strip(" "))
        posts = [place for place, token in enumerate(tokens) if token == fence]
        yield from (tokens[left + 1 : right] for left, right in pairwise(posts))


def _split(tokenize: _Tokenize, chunks: list[str]) -> Iterator[str]:
    """A chunk that begins with BREAK is tokenised as a whole text, the others between words."""
    inner = _fenced(tokenize, [c for c in chunks if not c.startswith(BREAK)])
    for chunk in chunks:
        yield from _tokens(tokenize, chunk[1:]) if chunk.startswith(BREAK) else next(inner)
        yield END


def _punkt() -> PunktSentenceTokenizer:
    # NLTK's own loader refuses data that an installer has hard-linked, so it gets ready tables.
    tables = PunktParameters()
    tables.abbrev_types = set(lexicons.lines("punkt-abbrev-types"))
    tables.sent_starters = set(lexicons.lines("punkt-sent-starters"))
    tables.collocations = {tuple(line.split("\t")) for line in lexicons.lines("punkt-collocations")}
    contexts = (line.split("\t") for line in lexicons.lines("punkt-ortho-context"))
    tables.ortho_context = defaultdict(int, {word: int(flags) for word, flags in contexts})
    return PunktSentenceTokenizer(tables)


# Treebank rules see past a word only at a sentence's two ends, and where a quote touches
# a line break. Matched backwards, this is the last word and the closing marks after it.
_SENTENCE_END = re.compile(r"""[\s\])}>"'»”’]*[^ ]*""")
_PLAIN_ENDING = re.compile(r"[A-Za-z]+[.?!]")
_DOUBLED_QUOTES = ("''", '""', "\"'")
_LINE_BREAK_BY_WORDS = re.compile(r"""(?<=[^\s'])\n(?=[^\s\])}>"'»”’])""")


def treebank() -> Rules:
    """`word_tokenize` on each paragraph."""
    sentences_of = _punkt().tokenize

    def cut(text: str) -> list[str]:
        chunks: list[str] = []
        for paragraph in _PARAGRAPH_BREAK.split(text):
            for sentence in _tokens(sentences_of, paragraph):
                sentence = _LINE_BREAK_BY_WORDS.sub(" ", sentence)
                opening, _, last = sentence.rpartition(" ")
                if _PLAIN_ENDING.fullmatch(last) and not sentence.startswith(_DOUBLED_QUOTES):
                    chunks += (*opening.split(" "), last[:-1], last[-1], BREAK)
                    continue
                ending = _SENTENCE_END.match(sentence[::-1])
                assert ending is not None
                split_at = len(sentence) - ending.end()
                if not split_at or sentence.startswith(_DOUBLED_QUOTES):
                    chunks += (BREAK + sentence, BREAK)
                else:
                    chunks += sentence[: split_at - 1].split(" ")
                    chunks += (f"{BREAK} {sentence[split_at:]}", BREAK)
        return chunks

    return Rules(cut, partial(_split, NLTKWordTokenizer().tokenize), finds_sentences=False)


# Tweet tokens hold a space only in phone numbers, spaced dots and emoji sequences,
# none of which has a letter beside the space.
_JOINERS = "\u200d\U0001f3fb-\U0001f3ff"
_SPACE_BY_A_LETTER = re.compile(
    rf" (?:(?<=[A-Za-z] )(?![\s{_JOINERS}&])|(?<![\s{_JOINERS};] )(?=[A-Za-z]))"
)


def tweet() -> Rules:
    """`TweetTokenizer` on each paragraph."""

    def cut(text: str) -> list[str]:
        chunks: list[str] = []
        for paragraph in _PARAGRAPH_BREAK.split(text):
            chunks += _SPACE_BY_A_LETTER.split(paragraph)
            chunks.append(BREAK)
        return chunks

    return Rules(cut, partial(_split, TweetTokenizer().tokenize))
