"""A document's outline: its chapters or scenes, and what lies around any place in it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from workbench_data.documents import Region

_UNNUMBERED = ("prologue", "epilogue", "induction")


class Division(NamedTuple):
    """A place to jump to."""

    region: Region
    number: int
    """The region's place among the document's."""
    name: str
    title: str


class Outline:
    def __init__(self, regions: Sequence[Region]) -> None:
        self._divisions: defaultdict[str, list[Region]] = defaultdict(list)
        self._speeches: list[Region] = []
        self._opening: list[tuple[int, Region]] = []
        for number, region in sorted(enumerate(regions), key=lambda pair: pair[1].start):
            if region.aside is not None or region.stop == region.start:
                continue
            if "speaker" in region.fields:
                self._speeches.append(region)
            elif region.kind in _UNNUMBERED or {"number", "title"} & region.fields.keys():
                self._divisions[region.kind].append(region)
                self._opening.append((number, region))
        if len(self._divisions) > 1:
            self._opening = [pair for pair in self._opening if pair[1].kind != "page"]

    def __bool__(self) -> bool:
        return bool(self._divisions or self._speeches)

    @cached_property
    def kind(self) -> str | None:
        """That of most of its divisions, if it has more than one."""
        kinds = Counter(region.kind for _, region in self._opening)
        return kinds.most_common(1)[0][0] if kinds.total() > 1 else None

    def divisions(self) -> list[Division]:
        """In order. An act and its first scene begin at one place, and so are one."""
        found: dict[int, Division] = {}
        for number, region in self._opening:
            name, title = self.name_at(region.start), str(region.fields.get("title", ""))
            outer = found.get(region.start, Division(region, number, name, ""))
            found[region.start] = outer._replace(title=title or outer.title)
        return list(found.values())

    def name_at(self, offset: int) -> str:
        """Such as "act 3, scene 1"."""
        return ", ".join(map(_name, self._divisions_at(offset)))

    def title_at(self, offset: int) -> str:
        titles = [r.fields.get("title") for r in self._divisions_at(offset) if "number" in r.fields]
        return str(next(filter(None, reversed(titles)), ""))

    def _divisions_at(self, offset: int) -> list[Region]:
        around = filter(None, (_around(each, offset) for each in self._divisions.values()))
        return sorted(around, key=lambda region: (region.start, -region.stop))

    def speaker_at(self, offset: int) -> str:
        speech = _around(self._speeches, offset)
        return str(speech.fields["speaker"]) if speech else ""


def _around(regions: Sequence[Region], offset: int) -> Region | None:
    begun = bisect_right(regions, offset, key=lambda region: region.start)
    return regions[begun - 1] if begun and offset < regions[begun - 1].stop else None


def _name(region: Region) -> str:
    return f"{region.kind} {region.fields.get('number', region.fields.get('title', ''))}".rstrip()
