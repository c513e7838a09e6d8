"""Marking regions and asides by a user's patterns, in documents of any format."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import regex

from workbench_analysis.text.patterns import UserPattern
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError
from workbench_data.excerpts import with_spans_set_aside
from workbench_storage.formats.options import NO_PATTERN, ReadOptions
from workbench_storage.formats.reader import Bookmark, FileReader
from workbench_storage.formats.readers.documents.ordinals import number_of

_KIND = re.compile(r"([^\W\d]\w*)=(.*)", re.DOTALL)
_SPEAKER, _TEXT = "speaker", "text"


@dataclass
class _Rule:
    flag: str
    written: str
    kind: str
    pattern: UserPattern
    has_matched: bool = False

    @classmethod
    def parse(cls, flag: str, written: str, usual_kind: str) -> Self:
        named = _KIND.fullmatch(written)
        kind, expression = named.groups() if named else (None, written)
        if not expression:
            raise WorkbenchError(
                f"{flag} {written!r} has no pattern.", "Write it as in 'chapter=^LETTER (\\w+)'."
            )
        pattern = UserPattern(expression, by_line=True)
        if flag == "--region" and _SPEAKER in pattern.group_names:
            usual_kind = "speech"
        return cls(flag, written, kind or usual_kind, pattern)

    def matches(self, text: str) -> list[regex.Match[str]]:
        found = [match for match in self.pattern.find_all(text) if match[0].strip()]
        self.has_matched |= bool(found)
        return found


class Markers:
    """Those of one load, whose files may each remember other patterns."""

    def __init__(self) -> None:
        self._markers: dict[tuple[tuple[str, ...], ...], _Marker] = {}

    def documents(
        self,
        reading: FileReader,
        after: Bookmark | None = None,
        skips: Callable[[int], bool] | None = None,
    ) -> Iterator[Document]:
        options, documents = reading.options, reading.documents(after, skips)
        if not (options.region or options.aside):
            return documents
        if (key := (tuple(options.region), tuple(options.aside))) not in self._markers:
            self._markers[key] = _Marker(options)
        return self._markers[key].marked(reading, documents)

    def notices(self) -> list[str]:
        rules = [rule for marker in self._markers.values() for rule in marker.rules]
        idle = dict.fromkeys(f"{r.flag} {r.written!r}" for r in rules if not r.has_matched)
        return [f"{given} matches nothing in what was read." for given in idle]


class _Marker:
    def __init__(self, options: ReadOptions) -> None:
        self._drops_found = NO_PATTERN in options.region
        self._regions = _rules("--region", options.region, "section")
        self._asides = _rules("--aside", options.aside, "note")
        self.rules = [*self._regions, *self._asides]

    def marked(self, reading: FileReader, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self._mark(document)
            if document.text.strip():
                yield document
            else:
                reading.without_text += 1

    def _mark(self, document: Document) -> None:
        """A region ends where the next of its kind begins, or one of a pattern given before it."""
        text, own = document.text, {rule.kind for rule in self._regions}
        found = [r for r in document.regions if r.aside or not (self._drops_found or r.kind in own)]
        matches = [(rule, rule.matches(text)) for rule in self._regions]
        taken = [(r.kind, m.span()) for r in self._asides for m in r.matches(text)]
        for rule, each in matches:
            has_labels = _SPEAKER in rule.pattern.group_names
            openings = _openings(rule, matches)
            if has_labels:  # Nor does a speech run on into the next chapter.
                openings += [r.start for r in found if "number" in r.fields and r.kind != "page"]
            found += _regions(rule.kind, text, each, sorted(openings))
            if has_labels:
                taken += ((_SPEAKER, _label(match)) for match in each)
        if taken and document.tagged is not None:
            raise WorkbenchError(
                "This file gives its own tokens, so none of its text can be set aside.",
                "Leave out --aside, and any group named speaker.",
            )
        found.sort(key=lambda region: region.start)
        document.text, document.regions = with_spans_set_aside(text, found, taken)


def _rules(flag: str, patterns: Iterable[str], usual_kind: str) -> list[_Rule]:
    return [_Rule.parse(flag, each, usual_kind) for each in patterns if each != NO_PATTERN]


def _openings(
    rule: _Rule, matches: Sequence[tuple[_Rule, Sequence[regex.Match[str]]]]
) -> list[int]:
    """Where the regions begin that end one of this rule's. Any division ends a speech."""
    place = next(at for at, (other, _) in enumerate(matches) if other is rule)
    is_speech = _SPEAKER in rule.pattern.group_names

    def ends_it(at: int, other: _Rule) -> bool:
        names = other.pattern.group_names
        if other.kind == rule.kind:
            return True
        return _TEXT not in names and (is_speech or (at < place and _SPEAKER not in names))

    return [
        m.start() for at, (other, each) in enumerate(matches) if ends_it(at, other) for m in each
    ]


def _label(match: regex.Match[str]) -> tuple[int, int]:
    has_text = _TEXT in match.re.groupindex and match[_TEXT] is not None
    return match.start(), match.start(_TEXT) if has_text else match.end()


def _regions(
    kind: str, text: str, matches: Sequence[regex.Match[str]], openings: Sequence[int]
) -> Iterator[Region]:
    for match, naming in zip(matches, _namings(matches), strict=True):
        groups = {n: " ".join(value.split()) for n, value in match.groupdict().items() if value}
        fields = {name: _typed(name, value) for name, value in groups.items() if name != _TEXT}
        if _TEXT in match.re.groupindex:
            if _TEXT in groups:
                start = match.start() if _SPEAKER in groups else match.start(_TEXT)
                yield Region(kind, start, match.end(_TEXT), fields)
            continue
        following = bisect_right(openings, match.start())
        stop = openings[following] if following < len(openings) else len(text)
        stop = match.start() + len(text[match.start() : stop].rstrip())
        start = match.end() - len(match[0].lstrip())
        yield Region(kind, start, stop, fields if _SPEAKER in groups else naming | fields)


def _typed(name: str, value: str) -> int | str:
    return (number_of(value) or value) if name == "number" else value


def _namings(matches: Sequence[regex.Match[str]]) -> list[dict[str, Any]]:
    """The first group without a name has the numbers, if each is one, and else the titles."""
    if not matches:
        return []
    pattern = matches[0].re
    unnamed = [n for n in range(1, pattern.groups + 1) if n not in pattern.groupindex.values()]
    written = [" ".join((match[unnamed[0]] or "").split()) if unnamed else "" for match in matches]
    numbers = list(map(number_of, written))
    if None not in numbers:
        return [{"number": number} for number in numbers]
    return [
        {"number": number, **({"title": title} if title else {})}
        for number, title in enumerate(written, 1)
    ]
