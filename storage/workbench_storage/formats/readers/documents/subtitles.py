"""Subtitles: what is said, with its times and speakers, and sounds set aside."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from workbench_data.documents import Document
from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.markup import without_markup
from workbench_storage.formats.readers.documents.prose import prose_layout, whole_text
from workbench_storage.formats.readers.documents.structure import LINE, PARAGRAPH, Mark, TextBuilder
from workbench_storage.formats.readers.documents.xml_trees import XmlFile, root_name, text_in
from workbench_storage.formats.records import Layout

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
_TIMES = re.compile(rf"(?m)^ *({_TIME}) *(?:-?-> *|,(?={_TIME} *$))({_TIME}).*\n?")
_CLOCK = re.compile(rf"{_TIME}|\d+(\.\d+)?")
_OPENING = re.compile(
    rf"\s*(WEBVTT|(\d+ *\n+)?{_TIME} *-?-> *{_TIME}|{_TIME},{_TIME} *\n|\[Script Info\]|(?i:<SAMI>)"
    r"|\{\d+\}\{\d+\}|\[\d+\]\[\d+\].*\n\[\d+\]\[\d+\]|\[INFORMATION\])"
)
_NEXT_NUMBER = re.compile(r"\n\d+\s*\Z")
_NOT_SAID = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*?(?=\n\n|\Z)", re.DOTALL)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_STYLING = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}|\{[a-zA-Z]:[^{}]*\}")
_TURN = re.compile(r"(-(?!\d|-)|[–—]|>>+)? *(?:([^\W\d_][\w .'’#-]{0,30}?) ?: +|(?=.))")
_SOUND = re.compile(r"(\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|[♪♫]+)")
_ENDS_SENTENCE = tuple('.?!…。？！"”')
_PAUSE = 2.0
"""Seconds of silence after a sentence that start a paragraph."""


class Cue(NamedTuple):
    start: float
    stop: float
    lines: list[str]
    speaker: str = ""


def looks_like(given: Input) -> bool:
    return bool(_OPENING.match(given.text.head)) or root_name(given.text.head) == "tt"


def read(given: Input) -> Layout:
    source = whole_text(given.text)
    if root_name(source) == "tt":
        cues = list(_timed_text(XmlFile(given.text, []).tree()))
    else:
        cues = list(_timed_blocks(source)) or list(_other_cues(source))
    if not cues and source.strip():
        raise NotTextError(
            given.file.relative,
            "not subtitles of a kind that can be read",
            "Save it as SRT or WebVTT. If it is plain text, pass --input-format text.",
        )
    title = re.search(r"(?m)^Title: *(?!Default )(.+)", source[:2000].partition("-->")[0])
    document = _transcript(_without_repeats(cues))
    document.fields = {"title": title[1].strip()} if title else {}
    return prose_layout(given, document)


def _timed_blocks(source: str) -> Iterator[Cue]:
    """SubRip, WebVTT and SubViewer. pysubs2 would lose their voices and keep their comments."""
    is_webvtt = source.lstrip().startswith("WEBVTT")
    _, *pieces = _TIMES.split(_NOT_SAID.sub("", source) if is_webvtt else source)
    for at in range(0, len(pieces), 3):
        start, stop, text = pieces[at : at + 3]
        if is_webvtt:  # After a blank line comes the next cue's name.
            text = f"\n{text}".partition("\n\n")[0]
        elif at + 3 < len(pieces) and not text.endswith("\n\n"):
            text = _NEXT_NUMBER.sub("", f"\n{text}")
        times = _seconds(start), _seconds(stop)
        unvoiced, *voiced = _VOICE.split(text)
        yield Cue(*times, _lines(unvoiced))
        for speaker, words in zip(voiced[::2], voiced[1::2], strict=True):
            yield Cue(*times, _lines(words), speaker.strip())


def _timed_text(root: Element) -> Iterator[Cue]:
    """TTML. Times that are counted in ticks or frames are not kept."""
    for line_break in root.iter("br"):
        line_break.text = "\0"
    for cue in root.iter("p"):
        times = (cue.get(name, "").removesuffix("s") for name in ("begin", "end"))
        start, stop = (_seconds(time) if _CLOCK.fullmatch(time) else 0 for time in times)
        yield Cue(start, stop, _lines(text_in(cue).replace("\0", "\n")))


def _other_cues(source: str) -> Iterator[Cue]:
    import pysubs2

    if "<!ENTITY" in source:
        return  # It might take this for XML, and expand them.
    try:
        # Where times are counted in frames and the rate is not given, film's is assumed.
        rate = None if re.match(r"\s*\{[01]\}\{[01]\}\d", source) else 24
        with warnings.catch_warnings(action="ignore"):  # of margins and layers
            events = pysubs2.SSAFile.from_string(source, fps=rate)
    except (pysubs2.exceptions.Pysubs2Error, ValueError, LookupError, SyntaxError):
        return
    for event in sorted(events, key=lambda event: event.start):
        if event.is_text:
            yield Cue(event.start / 1000, event.end / 1000, _lines(event.plaintext), event.name)


def _seconds(time: str) -> float:
    clock, fraction = time.replace(",", "."), ""
    if clock.count(":") == 3:
        clock, _, fraction = clock.rpartition(":")
    seconds = 0.0
    for part in clock.split(":"):
        seconds = seconds * 60 + float(part)
    return round(seconds + float(f"0.{fraction}"), 3)


def _lines(text: str) -> list[str]:
    text = text.replace("[br]", "\n").replace("\\N", "\n").replace("<br>", "\n")
    if "<" in text or "{" in text or "&" in text:
        text = without_markup(_STYLING.sub("", text))
    return list(filter(None, map(str.strip, text.split("\n"))))


def _without_repeats(cues: list[Cue]) -> Iterator[Cue]:
    """Captions that roll up the screen show each line again above the next."""
    cues = [cue for cue in cues if cue.lines]
    repeats = [0, *(_repeated(before, cue) for before, cue in pairwise(cues))]
    rolled = sum(0 < size < len(cue.lines) for size, cue in zip(repeats, cues, strict=False))
    is_rolling = rolled * 5 > len(cues)
    for at, cue in enumerate(cues):
        is_layer = at and cue == cues[at - 1]  # drawn twice, for an outline or a shadow
        lines = cue.lines[repeats[at] :] if is_rolling else cue.lines
        if lines and not is_layer:
            yield cue._replace(lines=lines) if is_rolling else cue


def _repeated(before: Cue, cue: Cue) -> int:
    sizes = range(min(len(before.lines), len(cue.lines), 4), 0, -1)
    return next((size for size in sizes if before.lines[-size:] == cue.lines[:size]), 0)


def _transcript(cues: Iterable[Cue]) -> Document:
    cues, builder = list(cues), TextBuilder()
    speakers = _labelled_speakers(cues)
    speech: Mark | None = None
    silent_from = float("inf")
    for cue in cues:
        is_after_pause = cue.start - silent_from >= _PAUSE
        builder.part(PARAGRAPH if is_after_pause else LINE)
        for number, (is_new, label, words) in enumerate(_turns(cue, speakers)):
            speaker = label.title() if label.isupper() else label or cue.speaker
            current = speech.fields["speaker"] if speech else ""
            if speaker != current and (speaker or is_new or is_after_pause):
                if speech:
                    builder.close(speech)
                builder.part(PARAGRAPH)
                speech = builder.open("speech", speaker=speaker) if speaker else None
            elif number:
                builder.part(LINE)
            mark = builder.open("cue", start=cue.start, end=cue.stop)
            builder.aside("speaker", label)
            for place, piece in enumerate(_SOUND.split(words)):
                if place % 2 and _is_sound(piece, words):
                    builder.aside("sound", piece)
                else:
                    builder.add(piece)
            builder.close(mark)
        silent_from = cue.stop if cue.lines[-1].endswith(_ENDS_SENTENCE) else float("inf")
    if speech:
        builder.close(speech)
    return builder.document()


def _labelled_speakers(cues: list[Cue]) -> set[str]:
    """A name before a colon is in capitals, or else opens lines as often as a speaker's would."""
    turns = (_TURN.match(line) for cue in cues for line in cue.lines if ":" in line)
    labels = Counter(turn[2] for turn in turns if turn and turn[2])
    are_usual = labels.total() * 2 > len(cues) and labels.total() > len(labels)
    return {
        label
        for label, count in labels.items()
        if label.isupper() or are_usual or (count > 2 and label.istitle())
    }


def _turns(cue: Cue, speakers: set[str]) -> list[tuple[bool, str, str]]:
    """Whether a sign marks a change of speaker, the speaker's label, and the words."""
    turns: list[tuple[bool, str, str]] = []
    for line in cue.lines:
        sign, label, words = "", "", line
        if (":" in line or line[0] in "-–—>") and (turn := _TURN.match(line)):
            sign, label = turn[1] or "", turn[2] if turn[2] in speakers else ""
            words = line[turn.end() if label else len(sign) :]
        if sign or label or not turns:
            turns.append((bool(sign), label, words))
        else:
            turns[-1] = (*turns[-1][:2], f"{turns[-1][2]} {words}")
    return turns


def _is_sound(piece: str, words: str) -> bool:
    """Round brackets within a sentence hold what is said, unless they are in capitals."""
    return piece[0] != "(" or piece.isupper() or words.lstrip().startswith(piece)
