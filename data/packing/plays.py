"""A play's acts, scenes and speeches, from editions that each lay them out in their own way."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from packing.editions import paragraphs, set_apart
from workbench_data.documents import Document
from workbench_storage.formats.readers.documents.ordinals import number_of
from workbench_storage.formats.readers.documents.structure import LINE, PARAGRAPH, Mark, TextBuilder

_ACT = re.compile(r"(?:ACT|Act) ([IV]+|\d|[A-Z]{5,6})\b\.?\s*")
_SCENE = re.compile(r"(?s)(?:SCENE|Scene):? ([IVX]+|\d+)\b[.:\s-]*(.*)")
_FRAME = re.compile(r"(?:THE )?(PROLOGUE|EPILOGUE|INDUCTION)\.?")
_OPENING = re.compile(rf"(?m)^ *(?:{_ACT.pattern}|{_FRAME.pattern} *$)")
_CAST = re.compile(r"(?im)^ *(?:dramatis personae|persons represented)")
_SONG_HEADING = re.compile(r"(?m)^ *(SONG\.?|Song\.|[IV]{2,3}\.|(?<= )I\.)$")
_NAME_IN_CAPITALS = (
    r"(?:\d\.? )?[A-Z][A-Z'-]+(?:(?:,? and | & |[.,]? +)[A-Z][A-Z'-]*)*(?:\.?, &[cC])?"
)
_NAME = r"(?:[\dIP]\.? )?[A-Z][a-z]+(?:\.? (?:and )? ?(?:[A-Z][a-z]+))*"
_DIRECTION = re.compile(r"(\[(?:[^\[\]]|\[[^\[\]]*\])*\])")
_SMALL_WORDS = {"and", "of", "the", "de"}
_ORDINALS = ("first", "second", "third")
_NESTING = ("act", "prologue", "epilogue", "induction", "scene", "speech")


def play(edition: str, names: Mapping[str, str]) -> Document:
    """`names` has the character for each label that does not spell one; see characters.py."""
    cast, opening = _CAST.search(edition), _OPENING.search(edition)
    assert cast and opening, "every play lists its cast before it opens"
    body = _SONG_HEADING.sub(r"[\1]", edition[opening.start() :])
    stage = _Stage(names, body)
    for paragraph in paragraphs(edition[: cast.start()]):
        set_apart(stage.builder, "heading", paragraph)
    for line in edition[cast.start() : opening.start()].split("\n"):
        stage.builder.aside("cast", line)
    for paragraph in paragraphs(body):
        stage.add(paragraph.strip())
    stage.close("act")
    return stage.builder.document()


def _bracketed(paragraph: str) -> str:
    """A direction that lacks a bracket at either end is the rest of its paragraph."""
    unclosed = paragraph.count("[") - paragraph.count("]")
    return "[" * -unclosed + paragraph + "]" * unclosed


class _Stage:
    def __init__(self, names: Mapping[str, str], body: str) -> None:
        self.builder = TextBuilder()
        self._names = names
        self._open: dict[str, Mark] = {}
        self._is_at_a_stop = True
        in_capitals = len(re.findall(rf"(?m)^{_NAME_IN_CAPITALS}\.? *$", body)) > 200
        self._form = _NAME_IN_CAPITALS if in_capitals else _NAME
        heads = (re.match(rf"({self._form})\.? *\n", each.strip()) for each in paragraphs(body))
        self._labels = {_key(head[1]) for head in heads if head}
        self._in_capitals = in_capitals

    def add(self, paragraph: str) -> None:
        if act := _ACT.match(paragraph):
            # One edition repeats the act's heading before each scene.
            if number_of(act[1]) != self._number("act"):
                self._begin("act", act[0], number=number_of(act[1]))
            paragraph = paragraph[act.end() :]
        if scene := _SCENE.match(paragraph):
            place, bracket, direction = scene[2].partition("[")
            title = " ".join(place.split()).rstrip(".]")
            heading = paragraph[: scene.start(2)] + place.rstrip("]")
            self._begin("scene", heading, number=number_of(scene[1]), title=title or None)
            paragraph = bracket + direction
        elif frame := _FRAME.fullmatch(paragraph):
            self._begin(frame[1].lower(), paragraph)
            return
        if paragraph and paragraph != "THE END":
            self._add_speeches(_bracketed(paragraph))

    def close(self, kind: str) -> None:
        """That kind, and all that may lie within it."""
        for inner in _NESTING[_NESTING.index(kind) :]:
            if inner in self._open:
                self.builder.close(self._open.pop(inner))

    def _begin(self, kind: str, heading: str, **fields: Any) -> None:
        is_in_the_induction = kind == "scene" and "induction" in self._open
        self.close("act" if kind in ("act", "epilogue") else "scene")
        if not is_in_the_induction:
            self.close("prologue")
        self.builder.part(PARAGRAPH)
        self._open[kind] = self.builder.open(kind, **{k: v for k, v in fields.items() if v})
        self.builder.aside("heading", heading)

    def _add_speeches(self, paragraph: str) -> None:
        builder = self.builder
        is_a_direction = not _DIRECTION.sub("", paragraph).strip()
        builder.part(PARAGRAPH if self._is_at_a_stop and not is_a_direction else LINE)
        for number, line in enumerate(_lines(paragraph)):
            for place, piece in enumerate(_DIRECTION.split(self._after_label(line, number == 0))):
                if place % 2:
                    builder.aside("stage", piece)
                elif piece.strip():
                    builder.add(piece)
                    self._is_at_a_stop = bool(re.search(r"[.?!]['\"]?\s*$", piece))
            builder.part(LINE)

    def _after_label(self, line: str, opens_paragraph: bool) -> str:
        label = re.match(rf"({self._form})(?:(\.)(?:--)?\s*|\s*(?=\[|$))", line)
        if not label:
            return line
        key, rest = _key(label[1]), line[label.end() :]
        is_known = key in self._labels or key in self._names
        if self._in_capitals:
            is_label = is_known or (opens_paragraph and bool(label[2]))
        else:
            is_label = is_known and opens_paragraph
        if not is_label:
            return line
        speaker = self._character(key)
        self.close("speech")
        self.builder.part(PARAGRAPH)
        self._open["speech"] = self.builder.open("speech", speaker=speaker)
        self.builder.aside("speaker", f"{speaker.upper()}.")
        return rest

    def _number(self, kind: str) -> int | None:
        return self._open[kind].fields["number"] if kind in self._open else None

    def _character(self, key: str) -> str:
        for wanted in (f"{key} {self._number('act')}.{self._number('scene')}", key):
            if wanted in self._names:
                return self._names[wanted]
        if " and " in key:
            return " and ".join(map(self._character, key.split(" and ")))
        words = re.sub(r"^\d", lambda n: _ORDINALS[int(n[0]) - 1], key).split()
        return " ".join(word if word in _SMALL_WORDS else word.capitalize() for word in words)


def _key(label: str) -> str:
    """A label in small letters, without stops, and with "and" between those who speak together."""
    return " ".join(re.sub(r",(?: and)?|&(?!c)", " and ", label.lower()).replace(".", " ").split())


def _lines(paragraph: str) -> Iterator[str]:
    """No direction is broken over two of them."""
    unbroken = _DIRECTION.sub(lambda direction: " ".join(direction[0].split()), paragraph)
    return map(str.strip, unbroken.split("\n"))
