"""The tokenizers that a corpus can choose from."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Literal, NamedTuple, get_args

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TokenStream
from workbench_analysis.text import segmenting
from workbench_analysis.text.encoder import BREAK, END, AtSpaces, Encoder, Guide, Rules
from workbench_analysis.text.grammar import attaches_ordinals, token_pattern
from workbench_analysis.text.language import ENGLISH, Language
from workbench_analysis.text.offsets import token_offsets
from workbench_analysis.text.patterns import UserPattern
from workbench_analysis.text.sentences import opens_sentences
from workbench_data.errors import unknown

TokenizerName = Literal["default", "nltk", "tweet", "basic", "whitespace"]
TOKENIZERS: tuple[str, ...] = get_args(TokenizerName)
PATTERN_PREFIX = "pattern:"
DEFAULT_WITH_SUDACHI = "default+sudachi"
"""What `default` is for Japanese where its dictionary is installed. Its name is stored, so that a
corpus is cut one way whatever is installed later."""

_CHUNKS_IN_A_SEARCH = 200
"""Other threads wait while one runs."""
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_NUMBER_AND_STOP = re.compile(
    r"(?P<number>\d)\.(?=[^\w\s]{0,3}(?:\s*\Z|[^\S\n]*\n[^\S\n]*\n|\s+(?P<next>\w+)))"
)
_BASIC_TOKEN = re.compile(r"[.,!? ]|[^.,!? ]+")
_VECTORIZER_TOKEN = re.compile(rf"\w\w+|{END}")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    sentence: int


@dataclass(frozen=True)
class Tokenizer:
    name: str
    rules: Rules
    language: Language

    def encoder(self) -> Encoder:
        """For a long run of batches: it remembers its work from one to the next."""
        return Encoder(self.rules, self.language)

    def encode(self, texts: Sequence[str]) -> TokenStream:
        return self.encoder().encode(texts)

    def words(self, text: str) -> list[str]:
        return self.encode([text]).document(0)

    def tokenize(self, text: str) -> list[Token]:
        stream = self.encode([text])
        tokens = stream.document(0)
        starts, ends = token_offsets(text, tokens)
        sentences = stream.sentence_of(np.arange(len(tokens)))
        return list(map(Token, tokens, starts.tolist(), ends.tolist(), sentences.tolist()))


def tokenizer_for(name: str, language: Language) -> str:
    """What a tokenizer's name comes to for text that is first cut here and now."""
    if name not in ("default", DEFAULT_WITH_SUDACHI):
        return name
    return DEFAULT_WITH_SUDACHI if language.code == "ja" and segmenting.has_sudachi() else "default"


@cache
def get_tokenizer(name: str, language: Language = ENGLISH) -> Tokenizer:
    """One of TOKENIZERS, or `pattern:REGEX` for the matches of a user's own expression."""
    if name.startswith(PATTERN_PREFIX):
        return Tokenizer(
            name, _pattern_rules(name.removeprefix(PATTERN_PREFIX), language), language
        )
    match name:
        case "default":
            rules = _default_rules(language, segmenting.icu_words)
        case "default+sudachi":
            rules = _default_rules(language, segmenting.sudachi_words)
        case "basic":
            rules = Rules(_IN_PARAGRAPHS, _each_chunk(_BASIC_TOKEN.findall), cuts_at_spaces=True)
        case "whitespace":
            rules = Rules(_IN_LINES, _whole_chunks, finds_sentences=False, cuts_at_spaces=True)
        case "vectorizer":  # scikit-learn's, which only classifiers' recipes name
            rules = Rules(
                AtSpaces(str), _each_chunk(_VECTORIZER_TOKEN.findall), finds_sentences=False
            )
        case "nltk" | "tweet":
            from workbench_analysis.text import nltk_rules

            rules = nltk_rules.treebank() if name == "nltk" else nltk_rules.tweet()
        case _:
            raise unknown("tokenizer", name, TOKENIZERS)
    return Tokenizer(name, rules, language)


def _default_rules(language: Language, segment: segmenting.Segmenter) -> Rules:
    # By default the interpreter's lock is given up, and waited for, at every token.
    find_tokens = partial(token_pattern(language).findall, concurrent=False)
    split = _each_chunk(
        find_tokens if language.version == 1 else segmenting.with_words(find_tokens, segment)
    )
    if not attaches_ordinals(language):
        return Rules(_IN_PARAGRAPHS, split, cuts_at_spaces=True)

    def apart_if_last(stop: re.Match[str]) -> str:
        """In "Sie ist 19. Er ist älter", the stop makes no ordinal."""
        is_last = not stop["next"] or opens_sentences(stop["next"], language)
        return f"{stop['number']} ." if is_last else stop[0]

    return Rules(
        AtSpaces(lambda text: _with_breaks(_NUMBER_AND_STOP.sub(apart_if_last, text))), split
    )


def _with_breaks(text: str) -> str:
    return _PARAGRAPH_BREAK.sub(f" {BREAK} ", text) if "\n" in text else text


_IN_PARAGRAPHS = AtSpaces(_with_breaks)
_IN_LINES = AtSpaces(lambda text: text.replace("\n", f" {BREAK} "))


def _each_chunk(find_tokens: Callable[[str], list[str]]) -> Callable[[list[str]], list[str]]:
    def split(chunks: list[str]) -> list[str]:
        tokens: list[str] = []
        for start in range(0, len(chunks), _CHUNKS_IN_A_SEARCH):
            tokens += find_tokens(END.join([*chunks[start : start + _CHUNKS_IN_A_SEARCH], ""]))
        return tokens

    return split


def _whole_chunks(chunks: list[str]) -> Iterator[str]:
    for chunk in chunks:
        yield chunk
        yield END


def _pattern_rules(expression: str, language: Language) -> Rules:
    pattern = UserPattern(expression)

    def cut(text: str, sentence_starts: Ints | None = None) -> list[str]:
        chunks: list[str] = []
        waiting = [] if sentence_starts is None else sentence_starts.tolist()[::-1]
        breaks = (found.span() for found in _PARAGRAPH_BREAK.finditer(text))
        edges = [0, *chain.from_iterable(breaks), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for match in pattern.find_all(text[start:end]):
                # A token that begins with space belongs to the sentence of its first letter.
                while waiting and waiting[-1] <= start + match.end() - len(match[0].lstrip()):
                    waiting.pop()
                    chunks.append(BREAK)
                if match[0].strip():
                    chunks.append(match[0])
            chunks.append(BREAK)
        return chunks

    if language.version == 1:  # It saw only the stops that were tokens.
        return Rules(cut, _whole_chunks)
    guide = Guide(_default_rules(language, segmenting.icu_words), cut)
    return Rules(cut, _whole_chunks, finds_sentences=False, guide=guide)
