"""CoNLL-U, and CoNLL-X before it: a line of ten columns for each word."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse

from workbench_data.documents import Document
from workbench_storage.formats.attributes import Describer, as_fields
from workbench_storage.formats.given_tokens import TAG, Annotations, GivenTokens, spells
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.text.plain import passages
from workbench_storage.formats.records import Layout, Malformed, Offset, Row

_WORD = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?\t[^\t]++(?:\t[^\t]*+){8}")
_COMMENT = re.compile(r"#\s*(newdoc|newpar)(?:\s+id)?\s*(?:=(.*))?|#\s*(\w[\w:. -]{0,60})=(.*)")
_OF_THE_DOCUMENT = re.compile(r"(?:meta::|newdoc[ _])(.+)")
_UNIVERSAL = re.compile(
    r"(?:AD[JPV]|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PROP?N|PUNCT|SYM|VERB|X)\b"
)
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _, _MISC = range(10)

_Word = list[str]
_Comments = dict[str, str]


def looks_like(given: Input) -> bool:
    lines = given.text.first_lines
    return bool(_WORD.fullmatch(next((x for x in lines if not x.startswith("#")), "")))


def read(given: Input) -> Layout:
    """A document for each `# newdoc`, or else for each sentence."""
    text, unit = given.text, given.options.unit
    name, describe = text.file.relative, Describer(given.options)
    by_sentence = unit == "line" or (unit is None and "newdoc" not in text.head)
    marks = {"paragraph": {"newdoc", "newpar"}, None: {"newdoc"}}.get(unit, set())

    def finished(tokens: GivenTokens, attributes: _Comments, paragraph: int | None) -> Document:
        if paragraph is not None and not by_sentence:
            tokens.mark("paragraph", paragraph, {})
        title = text.file.stem if unit == "file" else attributes.get("title")
        document = describe(tokens.document(), {} if unit == "file" else attributes)
        document.fields |= {"title": title} if title else {}
        return document

    def rows(offset: Offset) -> Iterator[Row]:
        tokens, start, paragraph = GivenTokens(name), 1, None
        of_document: _Comments = {}
        own: _Comments = {}
        for first, lines in passages(text.lines(), "paragraph", name):
            comments = _comments(lines)
            if tokens and (by_sentence or not marks.isdisjoint(comments)):
                yield start, finished(tokens, of_document | own, paragraph)
                tokens, start, paragraph = GivenTokens(name), first, None
            if "newdoc" in comments:
                of_document = _take_document_comments(comments)
            if comments.pop("newpar", None) is not None:
                tokens.mark("paragraph", tokens.size if paragraph is None else paragraph, {})
                paragraph = tokens.size
            words = [line for line in lines if not line.startswith("#")]
            if bad := next(filterfalse(_WORD.match, words), None):
                cause = "a CoNLL-U word needs a number and ten tab-separated columns"
                yield first + lines.index(bad), Malformed(cause)
                continue
            before, cells = tokens.size, [line.split("\t") for line in words]
            written = comments.pop("text", "")
            if given.options.verbatim:
                _add_sentence(tokens, [c for c in cells if c[_ID].isdigit()], None)
            else:
                _add_sentence(tokens, list(_as_written(cells)), written)
            if by_sentence:
                own = comments
            elif comments:
                tokens.mark("sentence", before, as_fields(comments))
        if tokens:
            yield start, finished(tokens, of_document | own, paragraph)

    reported = "sentence" if by_sentence else unit or "newdoc"
    return Layout(rows, has_columns=False, report={"unit": reported}, notices=describe.notices)


def _comments(lines: list[str]) -> _Comments:
    found = (_COMMENT.fullmatch(line) for line in lines if line.startswith("#"))
    return {(m[1] or m[3]).strip(): (m[2] or m[4] or "").strip() for m in found if m}


def _take_document_comments(comments: _Comments) -> _Comments:
    """Remove from a sentence's comments those that describe the document that it opens."""
    taken = {"title": comments.pop("newdoc")}
    for match in filter(None, map(_OF_THE_DOCUMENT.fullmatch, list(comments))):
        taken[match[1]] = comments.pop(match[0])
    return taken


def _add_sentence(tokens: GivenTokens, words: list[_Word], written: str | None) -> None:
    """A sentence that is `written` otherwise than its words is rebuilt. None spaces them."""
    if not words:
        return
    columns = list(zip(*words, strict=False))
    forms = columns[_FORM]
    if written is not None and not spells(forms, written):
        gaps = ("" if "SpaceAfter=No" in misc else " " for misc in columns[_MISC])
        written = "".join(map(str.__add__, forms, gaps)).rstrip()
    tokens.add(forms, _annotations(columns), written or "")


def _as_written(lines: list[_Word]) -> Iterator[_Word]:
    """A line for each token of the text. Empty nodes (1.1) stand nowhere in it."""
    words = iter([line for line in lines if "." not in line[_ID]])
    for word in words:
        if "-" not in word[_ID]:
            yield word
            continue
        first, last = map(int, word[_ID].split("-"))
        parts = [part for _, part in zip(range(first, last + 1), words, strict=False)]
        if "".join(part[_FORM] for part in parts) == word[_FORM]:  # as do and n't spell don't
            yield from ([*part[:_MISC], "SpaceAfter=No"] for part in parts[:-1])
            yield [*parts[-1][:_MISC], word[_MISC]]
        elif parts:
            yield _fused(word, parts)


def _fused(token: _Word, parts: list[_Word]) -> _Word:
    """du has the lemma de+le. Its place in the tree is that of its highest word."""
    ids = [part[_ID] for part in parts]
    fused = next((part for part in parts if part[_HEAD] not in ids), parts[0]).copy()
    fused[_ID], fused[_FORM], fused[_MISC] = " ".join(ids), token[_FORM], token[_MISC]
    for column in (_LEMMA, _UPOS, _XPOS):
        fused[column] = "+".join(part[column] for part in parts if part[column] != "_") or "_"
    return fused


@lru_cache(maxsize=1024)
def _universal(tag: str) -> str:
    """CoNLL-X has a language's own tags in this column."""
    found = _UNIVERSAL.match(tag)
    return found[0] if found else ""


def _annotations(columns: Sequence[Sequence[str]]) -> Annotations:
    def values(column: int) -> list[str]:
        return ["" if value == "_" else value for value in columns[column]]

    place = {id_: at for at, ids in enumerate(columns[_ID]) for id_ in ids.split()}
    return {
        TAG: values(_UPOS),
        "lemma": values(_LEMMA),
        "pos": list(map(_universal, columns[_UPOS])),
        "xpos": values(_XPOS),
        "feats": values(_FEATS),
        "dep": values(_DEPREL),
        "head": [
            str(place[head] - at) if head in place else "0" if head == "0" else ""
            for at, head in enumerate(columns[_HEAD])
        ],
    }
