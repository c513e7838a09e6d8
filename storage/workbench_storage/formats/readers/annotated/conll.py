"""A token and its annotations on each line: CoNLL-2000 to 2012, WNUT and TreeTagger."""

import re
from collections.abc import Iterator

from workbench_storage.formats.decoding import Text
from workbench_storage.formats.given_tokens import GivenTokens
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.annotated.token_columns import (
    SENTENCE_ENDS,
    Cells,
    TokenColumns,
)
from workbench_storage.formats.records import Layout, Malformed, Offset, Row

_NEW_DOCUMENT = re.compile(r"^(?:-DOCSTART-|#begin document|# newdoc)", re.MULTILINE)
_COMMENT = re.compile(r"#(?: \S+ ?=|\thttp|begin |end | newpar)")
_NAMES = re.compile(r"# global\.columns =(.*)")
_GAP = re.compile(r"\n[ \t]*\n")
_PROSE = re.compile(r"(?:[^\s#]+ ){5}[a-z]+ [a-z]+ [a-z]+ ")
_PUNCTUATION = frozenset(".,;:!?。，")
_WIDEST = 40


def looks_like(given: Input) -> bool:
    text = given.text
    is_told = given.options.text or given.options.delimiter
    if is_told or len(text.first_lines) < 3 or _PROSE.match(text.head):
        return False
    sample = _sample(text, must_agree=True)
    if len(sample) < 3 or not (columns := _columns(text, sample)).is_plain:
        return False
    words = [cells[columns.word] for cells in sample]
    if sum(" " in word for word in words) > len(words) / 20:
        return False
    # A list of words with their classes has no running text.
    has_spans = any(cell.startswith(("B-", "I-")) for cells in sample for cell in cells[1:])
    is_running = not _PUNCTUATION.isdisjoint(words) and any(map(str.isalpha, words))
    return has_spans or is_running or text.head.startswith("-DOCSTART-")


def read(given: Input) -> Layout:
    """A document for each -DOCSTART-, or else each sentence, or the file if nothing parts them."""
    text, name = given.text, given.file.relative
    columns = _columns(text, _sample(text))
    has_gaps = bool(_GAP.search(text.head.strip()))
    usual = "newdoc" if _NEW_DOCUMENT.search(text.head) else "sentence" if has_gaps else "file"
    unit = {None: usual, "file": "file"}.get(given.options.unit, "sentence")
    fields = {"title": text.file.stem} if unit == "file" else {}

    def rows(offset: Offset) -> Iterator[Row]:
        tokens, start = GivenTokens(name), 1
        for number, lines in _sentences(text, columns, has_gaps=has_gaps):
            if isinstance(lines, Malformed):
                yield number, lines
                continue
            if tokens and (unit == "sentence" or (unit == "newdoc" and not lines)):
                yield start, tokens.document(fields)
                tokens, start = GivenTokens(name), number
            tokens.add(*columns.sentence(lines))
        if tokens:
            yield start, tokens.document(fields)

    return Layout(rows, has_columns=False, report={"unit": unit})


def _sentences(
    text: Text, columns: TokenColumns, *, has_gaps: bool
) -> Iterator[tuple[int, list[Cells] | Malformed]]:
    """Each with its first line's number. One without tokens stands where a document begins."""
    sentence: list[Cells] = []
    start, needed = 1, columns.word + 1 + bool(columns.layers)
    for number, line in enumerate(text.lines(), 1):
        is_opening = line[:1] in "-#" and _NEW_DOCUMENT.match(line)
        if is_opening or not line.strip():
            if sentence:
                yield start, sentence
            if is_opening:
                yield number, []
            sentence = []
        elif line[0] == "#" and _COMMENT.match(line):
            continue
        elif len(cells := _cells(line)) < needed:
            yield number, Malformed(f"{line[:40]!r} is not a token with its annotations")
        elif cells[columns.word].strip():
            start = start if sentence else number
            sentence.append(cells)
            if not has_gaps and cells[columns.word] in SENTENCE_ENDS:
                yield start, sentence
                sentence = []
    if sentence:
        yield start, sentence


def _cells(line: str) -> Cells:
    return line.rstrip(" \t").split("\t") if "\t" in line else line.split()


def _sample(text: Text, *, must_agree: bool = False) -> list[Cells]:
    """The first tokens' cells. If they `must_agree`, none unless every line could be a token's."""
    sample: list[Cells] = []
    for line in text.first_lines:
        if _COMMENT.match(line) or _NEW_DOCUMENT.match(line):
            continue
        cells = _cells(line)
        width = len(sample[0] if sample else cells)
        # The wide layouts have a column for each predicate of the sentence.
        if 1 < len(cells) <= _WIDEST and (len(cells) == width or min(len(cells), width) > 10):
            sample.append(cells)
        elif must_agree:
            return []
    return sample


def _columns(text: Text, sample: list[Cells]) -> TokenColumns:
    names = _NAMES.match(text.head)
    return TokenColumns.of(sample, names[1].lower().split() if names else ())
