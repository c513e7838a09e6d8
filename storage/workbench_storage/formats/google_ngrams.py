"""The export files of the Google Books Ngram corpus.

version 2   ngram TAB year TAB matches TAB volumes        a line for each year
version 3   ngram TAB year,matches,volumes TAB ...        a line for each n-gram
totals      year,matches,pages,volumes TAB ...
"""

import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.formats import limits
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import File, find_files

_VERSION_2 = re.compile(r"([0-9]{4}) *\t *([0-9]{1,15}) *\t *([0-9]{1,15})")
_VERSION_3 = re.compile(r"([0-9]{4}),([0-9]{1,15}),([0-9]{1,15})")
_TOTAL = re.compile(r"([0-9]{4}),([0-9]{1,15}),[0-9]+,[0-9]+")
_HEADING_LINES = 10
_LAYOUTS = (
    "A line is an n-gram and then, parted by tabs, its year, matches and volumes (version 2) "
    "or year,matches,volumes for each year (version 3)."
)


class YearCount(NamedTuple):
    ngram: str
    year: int
    matches: int
    volumes: int


@dataclass(frozen=True)
class Export:
    files: list[Text]
    totals: dict[int, int]
    """The number of words in each year."""
    state: tuple[object, ...]
    """Changes when the files do."""

    def first_ngrams(self, most: int) -> list[str]:
        lines = self.files[0].head.split("\n")
        found = (line.partition("\t")[0].strip() for line in lines if _year_counts(line))
        return list(dict.fromkeys(found))[:most]

    def find(self, ngrams: Collection[str], case: bool, progress: Progress) -> list[YearCount]:
        """Every count of these n-grams, in one pass that parses only their own lines."""
        spellings = {normalize(form, ngram) for ngram in ngrams for form in ("NFC", "NFD")}
        wanted = "|".join(map(re.escape, spellings)).replace("'", "['’]")
        pattern = re.compile(rf"\n( *(?:{wanted}) *\t[^\n]*)", 0 if case else re.IGNORECASE)
        found: dict[tuple[str, int], YearCount] = {}
        for text in self.files:
            for number, line in _matching_lines(text, pattern, progress):
                place = f"{text.file.relative}, line {number}"
                if not (counts := _year_counts(line)):
                    raise WorkbenchError(f"{place}: {line[:60]!r} cannot be read.", _LAYOUTS)
                for count in counts:
                    if found.setdefault((count.ngram, count.year), count) is not count:
                        raise WorkbenchError(
                            f"{place}: {count.ngram!r} is counted a second time for {count.year}.",
                            "Give one copy of each file, all from one version of the corpus.",
                        )
        return list(found.values())


def open_export(path: Path, totals: Path | None, encoding: str | None, stack: ExitStack) -> Export:
    """A file or folder of n-grams. The totals are by default the file beside them so named."""
    files = find_files(path, stack).files
    if totals is None and path.is_file():
        beside = [other for other in path.parent.iterdir() if _is_totals(other.name)]
        totals = beside[0] if len(beside) == 1 else None
    named = find_files(totals, stack).files if totals else [f for f in files if _is_totals(f.name)]
    if len(named) != 1:
        raise WorkbenchError(
            "Rates need the corpus's total counts for each year.",
            "Name the one file that has them with --totals.",
        )
    texts = [Text(f, encoding) for f in files if not _is_totals(f.name) and f.path != named[0].path]
    for text in texts:
        if not any(map(_year_counts, text.first_lines[:_HEADING_LINES])):
            raise WorkbenchError(f"{text.file.relative} is not a Google Books export.", _LAYOUTS)
    if not texts:
        raise WorkbenchError(f"{path} holds no n-gram file.", "Name one, or its folder.")
    stored = [path, *path.rglob("*")]
    state = (encoding, *((p.resolve(), p.stat().st_mtime_ns, p.stat().st_size) for p in stored))
    return Export(texts, _read_totals(named[0], encoding), state)


def _is_totals(name: str) -> bool:
    return "totalcounts" in re.sub("[-_ ]", "", name.lower())


def _read_totals(file: File, encoding: str | None) -> dict[int, int]:
    totals: dict[int, int] = {}
    hint = "Total counts are entries of year,matches,pages,volumes, parted by tabs."
    for number, line in enumerate(Text(file, encoding).lines(), 1):
        for entry in line.split():
            if not (found := _TOTAL.fullmatch(entry.strip('"'))) or int(found[1]) in totals:
                cause = "repeats a year" if found else "is not a year's total"
                raise WorkbenchError(f"{file.name}, line {number}: {entry[:40]!r} {cause}.", hint)
            totals[int(found[1])] = int(found[2])
    if not any(totals.values()):
        raise WorkbenchError(f"{file.name} has no total counts.", hint)
    return {year: words for year, words in totals.items() if words}


def _year_counts(line: str) -> list[YearCount]:
    """Nothing, if the line is in neither layout."""
    ngram, _, rest = line.strip().partition("\t")
    rest = rest.strip()
    entries = [_VERSION_2.fullmatch(rest)]
    if not entries[0]:
        entries = [_VERSION_3.fullmatch(entry.strip('" ')) for entry in rest.split("\t")]
    counts = [YearCount(ngram.strip(), *map(int, entry.groups())) for entry in entries if entry]
    return counts if len(counts) == len(entries) else []


def _matching_lines(
    text: Text, pattern: re.Pattern[str], progress: Progress
) -> Iterator[tuple[int, str]]:
    """Whole chunks are searched, which is many times quicker than going line by line."""
    number = 0
    for block in _whole_lines(text):
        progress(f"Reading {text.file.name}", text.file.done, text.file.size)
        counted = 0
        for found in pattern.finditer(block):
            number += block.count("\n", counted, found.start(1))
            counted = found.start(1)
            yield number, found[1]
        number += block.count("\n", counted)


def _whole_lines(text: Text) -> Iterator[str]:
    """Runs of lines, with a line feed before each line."""
    unfinished = "\n"
    for chunk in text.chunks():
        block, feed, rest = (unfinished + chunk).rpartition("\n")
        unfinished = feed + rest
        if len(rest) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(text.file.relative, "a line", _LAYOUTS)
        yield block
    yield unfinished
