"""Running text in which each word has its tag: word/TAG, word_TAG or word_TAG_lemma."""

import re
from collections.abc import Iterator

from workbench_storage.formats.given_tokens import TAG, GivenTokens
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.text.plain import passages
from workbench_storage.formats.records import Layout, Malformed, Offset, Row

# Small letters after an underscore are mostly no tag, but part of a name.
_CAPITALS = r"(?:[A-Z][A-Z\d$*+|.@%-]{0,15}(?::[a-z:]+)?|-[A-Z]{3}-|\$?[^\w\s]{1,3})"
_USUAL = {
    "word/TAG": re.compile(rf"(?!\w+://)\S+/(?:[^\s/\d]{{1,16}}|{_CAPITALS})"),
    "word_TAG": re.compile(rf"\S+_{_CAPITALS}"),
    "word_TAG_lemma": re.compile(rf"\S+_{_CAPITALS}_\S+"),
}
_PARTS = {
    "word/TAG": re.compile(r"(\S+)/([^\s/]+)"),
    "word_TAG": re.compile(r"(\S+)_([^\s_]+)"),
    "word_TAG_lemma": re.compile(rf"(\S+?)_({_CAPITALS})_(\S+)"),
}
# CLAWS writes <s> and the like, or a caret, where a sentence begins. __SP is a tagged space.
_MARKUP = re.compile(
    r"(?<!\S)(?:</?[a-zA-Z]\w*(?: \w+=[^<>]*)?/?>(?:_NULL)?|\^(?:_\^)?|__SP)(?!\S)"
)
_SAMPLE = 2000


def looks_like(given: Input) -> bool:
    head = given.text.head[:_SAMPLE]
    if 5 * (head.count("/") + head.count("_")) < head.count(" "):
        return False
    lines, words = _sample(given)
    if len(words) < 3:
        return False
    form, tagged = _commonest_form(words)
    is_constants = form != "word/TAG" and head.isascii() and head.isupper()
    return tagged >= max(0.9 * len(words), lines + 1) and not is_constants


def read(given: Input) -> Layout:
    """Each line is a sentence, unless sentences are marked."""
    text, unit = given.text, given.options.unit or "file"
    form, _ = _commonest_form(_sample(given)[1])
    has_markup = not given.options.verbatim
    is_marked = has_markup and "<s>" in text.head[:_SAMPLE]
    fields = {"title": text.file.stem} if unit == "file" else {}

    def rows(offset: Offset) -> Iterator[Row]:
        for start, lines in passages(text.lines(), unit, text.file.relative):
            tokens = GivenTokens(text.file.relative)
            for number, line in _marked(lines, start) if is_marked else enumerate(lines, start):
                may_be_marked = has_markup and ("<" in line or "^" in line or "__" in line)
                pieces = (_MARKUP.sub("", line) if may_be_marked else line).split()
                found = [m.groups() for m in map(_PARTS[form].fullmatch, pieces) if m]
                if len(found) < len(pieces):
                    bad = next(piece for piece in pieces if not _PARTS[form].fullmatch(piece))
                    yield number, Malformed(f"{bad[:40]!r} is not of the form {form}")
                elif found:
                    words, *values = zip(*found, strict=True)
                    tokens.add(words, dict(zip((TAG, "lemma"), values, strict=False)))
            yield start, tokens.document(fields)

    return Layout(rows, has_columns=False, report={"unit": unit})


def _sample(given: Input) -> tuple[int, list[str]]:
    """The words of the first lines, after the number of those that hold any."""
    lines = _MARKUP.sub("", given.text.head[:_SAMPLE]).split("\n")[:50]
    return sum(bool(line.strip()) for line in lines), " ".join(lines).split()


def _commonest_form(words: list[str]) -> tuple[str, int]:
    counts = {form: sum(map(bool, map(usual.fullmatch, words))) for form, usual in _USUAL.items()}
    if not any(counts.values()):  # The user says that it is tagged, though the tags are unusual.
        return max(_PARTS, key=lambda form: sum(map(bool, map(_PARTS[form].fullmatch, words)))), 0
    return max(counts.items(), key=lambda pair: pair[1])


def _marked(lines: list[str], number: int) -> Iterator[tuple[int, str]]:
    """Each sentence from its <s> on, with the number of its first line."""
    for sentence in re.split(r"(?=<s>)", "\n".join(lines)):
        yield number, sentence
        number += sentence.count("\n")
