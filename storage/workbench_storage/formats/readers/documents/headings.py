"""The chapters, acts and other divisions of a plain text, found by its numbered headings.

A line is taken for a heading only with others that count on from it, and not in a list of contents.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from workbench_data.documents import Region
from workbench_storage.formats.readers.documents.ordinals import number_of

_WORDS = {
    "volume": "volume vol tome tomo band том",
    "book": "book livre buch libro livro boek księga книга",
    "part": "part partie teil parte deel część часть",
    "act": "act acte akt aufzug acto atto действие",
    "chapter": "chapter chap chapitre kapitel capítulo capitulo capitolo hoofdstuk rozdział глава",
    "canto": "canto",
    "scene": "scene scène szene auftritt escena scena сцена",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_KINDS |= {"章": "chapter", "回": "chapter", "卷": "volume", "幕": "act"}
_ORDER = list(_WORDS)
_NUMERAL, _TITLED_NUMERAL = "numeral", "titled numeral"

_WORD = f"(?P<word>(?i:{'|'.join(_KINDS)}))"
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_NUMBER = rf"(?P<number>\d+|[^\W\d_]+(?i:(?<=ty) (?:{_UNITS})\b|(?<=ty)-[a-z]+)?)"
_TITLE = r"(?:[.:]?|(?:[.:]?\s*(?:--|[—–])\s*|[.:]?\s+-\s+|[.:]\s+|\s+)(?P<title>\S.*))"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_WORD}\.?\s+(?:(?i:the) )?{_NUMBER}{_TITLE}",
        rf"(?:(?i:the) )?{_NUMBER}\.? {_WORD}{_TITLE}",
        r"第\s*(?P<number>\w+?)\s*(?P<word>[章回卷幕])[\s:：]*(?P<title>\S.*)?",
        r"(?P<word>)(?P<number>[IVXLC]+|\d{1,3})\.?(?:(?<=[IVXLC]\.)\s+(?P<title>[A-Z].*))?",
    )
]
# This spares nearly every line the forms.
_POSSIBLE = re.compile(
    r"\n[^\S\n]*+(?=[^\sa-z].{0,119}+(?!.))"
    rf"((?=第|[IVXLC\d]++\b|(?:[\w.-]++ ){{0,2}}{_WORD}\b).++)"
)
_NEXT_LINE = re.compile(r"[^\S\n]*\n\s*(\S.{0,78})(?=\n[^\S\n]*\n)")
_CONTENTS = re.compile(
    r"(?im)^\W*((table of )?contents|inhalt\w*|table des matières|[ií]ndice)\W*$"
)
_ENDS_A_SENTENCE = re.compile(r"""[.?!:。！？…—*\-\]]["'”’»“_)]*$""")
_LONGEST_ENTRY = 200
"""What a list of contents may have between two headings, in characters."""
_SHORTEST_UNNAMED = 300
"""The usual length, in characters, below which numerals head items of a list and not chapters."""


@dataclass
class _Heading:
    kind: str
    number: int
    title: str
    start: int
    stop: int
    is_in_contents: bool = False


def divisions(text: str) -> list[Region]:
    """Each division with its heading, which stays in the text."""
    if not (lines := list(_headings(text))):
        return []
    by_kind: defaultdict[str, list[_Heading]] = defaultdict(list)
    for heading in lines:
        earlier = by_kind[heading.kind]
        # An act's heading may be repeated for each scene, and a chapter's on each page.
        if heading.kind == "scene" or not earlier or earlier[-1].number != heading.number:
            earlier.append(heading)
    for headings in by_kind.values():
        _mark_contents(text, headings)
    _spread_contents(lines)
    kept = {
        kind: own
        for kind, headings in by_kind.items()
        if _count_on(text, own := [each for each in headings if not each.is_in_contents])
    }
    unnamed = [kept.pop(kind) for kind in (_TITLED_NUMERAL, _NUMERAL) if kind in kept]
    if unnamed and not kept.keys() & {"chapter", "scene", "canto"}:
        kept["chapter"] = unnamed[0]
    return _regions(text, kept)


def _headings(text: str) -> Iterator[_Heading]:
    last_end = -1
    for line in _POSSIBLE.finditer(f"\n{text}"):
        start, words = line.start(1) - 1, line[1].rstrip()
        above = text[max(line.start() - 40, 0) : line.start()]
        heading = _parsed(words, start)
        if not heading or not (line.start() == last_end or _stands_apart(heading, words, above)):
            continue
        last_end = line.end()
        inner = _parsed(heading.title, heading.stop - len(heading.title))
        if inner and inner.kind in _WORDS:  # As in "ACT I. SCENE 2. A street".
            yield _Heading(heading.kind, heading.number, "", start, inner.start)
            heading = inner
        yield heading


def _stands_apart(heading: _Heading, words: str, above: str) -> bool:
    """Without a blank line above it, it may be only where a sentence happens to be wrapped."""
    if not above[:-1].rpartition("\n")[2].strip():
        return True
    is_bare = not heading.title and not words.endswith(".")
    is_plain = is_bare or words[:3].isupper() or _ENDS_A_SENTENCE.search(above.rstrip())
    return heading.kind in _WORDS and bool(is_plain)


def _parsed(line: str, start: int) -> _Heading | None:
    for form in _FORMS:
        if (found := form.fullmatch(line)) and (number := number_of(found["number"])):
            title = found["title"] or ""
            # "Chapter 3 shows", and "THE SECOND PART OF KING HENRY".
            if title[:1].islower() or (form is _FORMS[1] and title.startswith("OF ")):
                return None
            kind = _KINDS.get(found["word"].lower(), _TITLED_NUMERAL if title else _NUMERAL)
            return _Heading(kind, number, title, start, start + len(line))
    return None


def _runs(headings: Sequence[_Heading]) -> list[list[_Heading]]:
    """A new one begins wherever the numbers stop rising."""
    runs: list[list[_Heading]] = []
    for heading in headings:
        if not runs or heading.number <= runs[-1][-1].number:
            runs.append([])
        runs[-1].append(heading)
    return runs


def _usual_length(text: str, run: Sequence[_Heading]) -> float:
    return median_low(len(text[a.stop : b.start].strip()) for a, b in pairwise(run))


def _mark_contents(text: str, headings: Sequence[_Heading]) -> None:
    """Entries have nothing between them, or far less than the same headings have elsewhere."""
    runs = [run for run in _runs(headings) if len(run) > 1]
    lengths = [_usual_length(text, run) for run in runs]
    for run, length in zip(runs, lengths, strict=True):
        is_announced = _CONTENTS.search(text[max(run[0].start - 200, 0) : run[0].start])
        is_slight = length < _LONGEST_ENTRY and length * 10 < max(lengths)
        if not length or is_slight or (is_announced and run is runs[0] and length < max(lengths)):
            for heading in run:
                heading.is_in_contents = True


def _spread_contents(headings: Sequence[_Heading]) -> None:
    """A part is an entry if its first chapter is, and an act's only scene if the act is."""
    openings = [
        (outer, inner)
        for outer, inner in pairwise(headings)
        if inner.start - outer.stop < _LONGEST_ENTRY
        and outer.kind in _ORDER
        and inner.kind not in _ORDER[: _ORDER.index(outer.kind) + 1]
    ]
    for outer, inner in reversed(openings):
        outer.is_in_contents |= inner.is_in_contents
    for outer, inner in openings:
        inner.is_in_contents |= outer.is_in_contents and inner.kind == "scene"


def _count_on(text: str, headings: Sequence[_Heading]) -> bool:
    if not headings:
        return False
    first = headings[0]
    if len(headings) == 1:  # A file may be one chapter of a book.
        return first.kind == "chapter" and not text[: first.start].strip()
    steps = sum(b.number in (a.number + 1, 1) for a, b in pairwise(headings))
    if 3 * steps < 2 * (len(headings) - 1) or len({each.number for each in headings}) < 2:
        return False
    if first.kind in _WORDS:
        return first.kind == "chapter" or first.number == 1 or len(headings) > 2
    # A page's number falls in the middle of a sentence.
    closed = sum(
        bool(_ENDS_A_SENTENCE.search(text[max(each.start - 200, 0) : each.start].rstrip()))
        for each in headings[1:]
    )
    is_long = _usual_length(text, headings) >= _SHORTEST_UNNAMED
    return first.number == 1 and len(headings) > 2 and is_long and closed >= 0.8 * len(headings[1:])


def _regions(text: str, by_kind: dict[str, list[_Heading]]) -> list[Region]:
    """The kind with fewer headings is the outer."""
    ranks = {kind: (len(own), _ORDER.index(kind)) for kind, own in by_kind.items()}
    ordered = sorted(
        (
            (each.start, kind, place)
            for kind, own in by_kind.items()
            for place, each in enumerate(own)
        )
    )
    starts = {start for start, *_ in ordered}
    # Scenes are counted within their act, but chapters through the whole book.
    counted = {k for k, own in by_kind.items() if k not in ("act", "scene") and _runs(own)[1:]}
    regions: list[Region] = []
    unclosed: list[int] = []
    end = len(text.rstrip())
    for start, kind, place in ordered:
        while unclosed and ranks[regions[unclosed[-1]].kind] >= ranks[kind]:
            ended = regions[at := unclosed.pop()]
            regions[at] = ended._replace(stop=ended.start + len(text[ended.start : start].rstrip()))
        heading = by_kind[kind][place]
        title, stop = heading.title, heading.stop
        below = None if title else _NEXT_LINE.match(text, stop)
        if below and below.start(1) not in starts and _is_a_title(below[1].rstrip()):
            title, stop = below[1], below.end()
        fields: dict[str, int | str] = {"number": place + 1 if kind in counted else heading.number}
        if title := " ".join(title.split()).strip("_. "):
            fields["title"] = title
        unclosed.append(len(regions))
        regions += Region(kind, start, end, fields), Region("heading", start, stop)
    return regions


def _is_a_title(line: str) -> bool:
    return line[0].isalpha() and (line.isupper() or line[-1].isalnum()) and not _parsed(line, 0)
