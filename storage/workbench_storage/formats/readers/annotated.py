"""Text that carries its own labels or tags: fastText, word/TAG and CoNLL-U."""

import re
from collections.abc import Iterator

from workbench_data.documents import Document, TaggedSentence
from workbench_storage.formats import limits
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.plain import passages
from workbench_storage.formats.records import Layout, Malformed, Offset, Row

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")
TAGGED_WORD = re.compile(r"(?!\w+://)\S+/[^\s/\d]{1,16}")
CONLLU_WORD = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){9}")
_CONLLU_COMMENT = re.compile(r"#\s*(newdoc|newpar)\b(?:\s+id\s*=\s*(.*\S))?")


def looks_like_fasttext(given: Input) -> bool:
    lines = given.text.first_lines
    return sum(bool(FASTTEXT_LABEL.search(line)) for line in lines) > len(lines) / 2


def looks_like_conllu(given: Input) -> bool:
    lines = given.text.first_lines
    return bool(CONLLU_WORD.fullmatch(next((x for x in lines if not x.startswith("#")), "")))


def looks_like_tagged(given: Input) -> bool:
    lines = given.text.first_lines[:50]
    words = " ".join(lines)[:2000].split()
    tagged = sum(bool(TAGGED_WORD.fullmatch(word)) for word in words)
    return len(words) > 2 and tagged >= max(0.9 * len(words), len(lines) + 1)


def read_fasttext(given: Input) -> Layout:
    """The field `labels` keeps a line's labels as they are written."""
    text = given.text

    def rows(offset: Offset) -> Iterator[Row]:
        for number, line in enumerate(text.lines(offset), offset.lines + 1):
            labels = FASTTEXT_LABEL.findall(line)
            words = FASTTEXT_LABEL.sub("", line).strip()
            fields = {"labels": " ".join(labels)} if labels else {}
            yield number, Document(words, labels[0] if labels else None, fields=fields)

    return Layout(rows, text.seekable, has_columns=False, report={"unit": "line"})


def read_tagged(given: Input) -> Layout:
    """Each line is a sentence of word/TAG pairs."""
    text, unit = given.text, given.options.unit or "file"

    def rows(offset: Offset) -> Iterator[Row]:
        for start, lines in passages(text.lines(), unit, text.file.relative):
            sentences = []
            for number, line in enumerate(lines, start):
                pairs = [piece.rpartition("/") for piece in line.split()]
                if bad := next(("".join(p) for p in pairs if not (p[0] and p[2])), None):
                    yield number, Malformed(f"{bad[:40]!r} is not of the form word/TAG")
                elif pairs:
                    sentences.append([(word, tag) for word, _, tag in pairs])
            yield start, _tagged_document(sentences, text.file.stem if unit == "file" else None)

    return Layout(rows, has_columns=False, report={"unit": unit})


def read_conllu(given: Input) -> Layout:
    """Words with their universal tags: a document for each `# newdoc`, or else each sentence."""
    text, unit = given.text, given.options.unit
    marks = {"paragraph": ("newdoc", "newpar"), "file": (), None: ("newdoc",)}
    by_sentence = unit == "line" or (unit is None and "newdoc" not in text.head)
    boundaries = marks.get(unit, ())

    def rows(offset: Offset) -> Iterator[Row]:
        sentences: list[TaggedSentence] = []
        start, size, title = 1, 0, None
        for first, lines in passages(text.lines(), "paragraph", text.file.relative):
            comments = {m[1]: m[2] for line in lines if (m := _CONLLU_COMMENT.match(line))}
            if sentences and (by_sentence or any(mark in comments for mark in boundaries)):
                yield start, _tagged_document(sentences, title)
                sentences, start, size = [], first, 0
            title = text.file.stem if unit == "file" else comments.get("newdoc", title)
            size += sum(map(len, lines))
            if size > limits.DOCUMENT_CHARACTERS:
                raise limits.too_long(text.file.relative, "a document", "Add it with --unit line.")
            words = [(n, line) for n, line in enumerate(lines, first) if not line.startswith("#")]
            if bad := next((n for n, line in words if not CONLLU_WORD.match(line)), None):
                yield bad, Malformed("a CoNLL-U word needs a number and ten tab-separated columns")
            elif words:
                # Ranges (1-2) and empty nodes (1.1) repeat words that have lines of their own.
                cells = (line.split("\t") for _, line in words)
                sentences.append([(c[1], c[3]) for c in cells if c[0].isdigit()])
        if sentences:
            yield start, _tagged_document(sentences, title)

    reported = "sentence" if by_sentence else unit or "newdoc"
    return Layout(rows, has_columns=False, report={"unit": reported})


def _tagged_document(sentences: list[TaggedSentence], title: str | None) -> Document:
    text = "\n".join(" ".join(word for word, _ in sentence) for sentence in sentences)
    return Document(text, fields={"title": title} if title else {}, tagged=sentences)
