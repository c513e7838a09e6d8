"""Which columns hold the text, label, date, split and id."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from string import digits
from typing import Any

from workbench_data.errors import AmbiguityError, WorkbenchError, unknown
from workbench_storage.formats.columns.class_names import names_in_features
from workbench_storage.formats.columns.label_sets import is_structure
from workbench_storage.formats.columns.text_cells import MarkedText
from workbench_storage.formats.dates import is_date
from workbench_storage.formats.exported import ROLE_COLUMNS
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.records import Layout, Record
from workbench_storage.formats.values import (
    SPLITS,
    as_key,
    as_label,
    is_blank,
    is_number,
    plain_name,
)

# Each role's usual names in tiers: a name in an earlier tier wins, and two in one tier tie.
_TEXT = (
    "text full_text",
    "review_text review_body tweet_text comment_text text_content sentiment_text "
    "body content contents review tweet comment message sentence document passage sms",
    "reviews tweets comments messages sentences texts response answer feedback post phrase "
    "abstract article utterance selftext transcript lyrics",
)
_LABEL = ("label", "labels class sentiment polarity target", "category stars rating emotion")
_DATE = ("date", "created_at timestamp datetime created created_utc published published_at", "year")
_SPLIT = ("split", "partition subset set")
_ID = ("review_id tweet_id id_str status_id",)
_USUAL_NAMES = {"text": _TEXT, "label": _LABEL, "date": _DATE, "split": _SPLIT, "id": (*_ID, "id")}

TEXT_NAMES = frozenset(" ".join(_TEXT).split())
KNOWN_NAMES = frozenset(" ".join((*_TEXT, *_LABEL, *_DATE, *_SPLIT[:1], *_ID, "id")).split())
PATH_LABELS = ("file", "folder", "prefix")

_UNNAMED = re.compile(r"(?i)(v|x|col|column|field|var)?[ _]?\d+")
_FULL_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}|(?=.*\d{4}).*[A-Za-z]{3}")
_BETWEEN_LABELS = re.compile(r"[,;|#]")
_FLAG = re.compile(r"(is|has|was)[_A-Z]")
_TIME_OF_WRITING = re.compile(
    r"creat|post|publi|sent|submit|record|review|writ|comment|^at$|^time$"
)
_OTHER_TIME = re.compile(
    r"repl|respon|updat|modif|edit|clos|delet|birth|join|user|author|account|scrap|crawl|retriev|"
    r"export|fetch|collect|access|(^|_)(end|last|due)(_|$)"
)


@dataclass(frozen=True)
class Columns:
    text: str
    label: str | None
    date: str | None
    split: str | None
    id: str | None


class Sample:
    """The first rows of a file, column by column."""

    def __init__(self, file_name: str, layout: Layout, records: list[Record]) -> None:
        self._file_name, self._layout = file_name, layout
        self._height = len(records)
        self.names = layout.names or list(
            dict.fromkeys(name for record in records for name in record)
        )
        self.values: dict[str, list[Any]] = {name: [] for name in self.names}
        for record in records:
            for name, value in record.items():
                if not is_blank(value):
                    self.values[name].append(value)

    def choose(self, options: ReadOptions, *, names_only: bool = False) -> Columns:
        """The columns that the user gave and, for the other roles, those that are plain.

        With `names_only`, what a column holds is no reason to give it a role, and a tie gives none.
        """
        is_export = self._layout.is_export
        label = NO_COLUMN if options.label_as else options.label
        roles = {"text": options.text, "label": label, "date": options.date}
        roles |= {"split": options.split, "id": options.id}
        chosen = {role: self._given(role, name) for role, name in roles.items() if name}
        finders = {"text": self._texts, "date": self._dates, "split": self._splits}
        for role, find in (finders | {"id": self._ids, "label": self._labels}).items():
            if role in chosen:
                continue
            free = [name for name in self.names if name not in chosen.values()]
            if is_export and ROLE_COLUMNS[role] in free:
                chosen[role] = ROLE_COLUMNS[role]
            elif names_only:
                found = find(named_for(role, free))
                chosen[role] = found[0] if len(found) == 1 else None
            else:
                named = named_for(role, free) if is_export else free
                chosen[role] = self._only(role, find(named))
        text = chosen.pop("text")
        if text is None:
            raise self._ambiguous("text", self.names, "has no column that is plainly the text")
        return Columns(text, **chosen)

    def examples(self, names: list[str]) -> dict[str, str]:
        """The first few values of each of these columns."""
        return {name: " | ".join(str(v)[:100] for v in self.values[name][:5]) for name in names}

    def possible_labels(self, columns: Columns) -> list[str]:
        taken = vars(columns).values()
        return [name for name in self.names if name not in taken and self._is_category(name)]

    def column(self, given: str) -> str:
        """The column of this name, beginning of a name, or number."""
        if given in self.names:
            return given
        if given.isdecimal():
            if 1 <= int(given) <= len(self.names):
                return self.names[int(given) - 1]
            raise WorkbenchError(
                f"{self._file_name} has no column {given}.",
                f"Its columns are {self._listed(self.names)}.",
            )
        match self._begun_by(given):
            case []:
                raise unknown(f"column in {self._file_name}", given, self.names)
            case [only]:
                return only
            case several:
                raise WorkbenchError(
                    f"{self._file_name} has several columns that begin {given!r}: "
                    f"{self._listed(several)}.",
                    "Give one's whole name, or its number.",
                )

    def named_as_labels(self) -> list[str]:
        return named_for("label", self.names)

    def indicators(self, label: str | None) -> list[str]:
        """The columns that `label` lists, if it is no column itself."""
        names = [] if label is None or label in self.names else label.split(",")
        return names if set(names) <= set(self.names) else []

    def other_dates(self, columns: Columns) -> list[str]:
        """The columns besides the chosen one that could date the documents."""
        free = [name for name in self.names if name not in vars(columns).values()]
        return [name for name in free if self._holds_dates(name)]

    def _given(self, role: str, given: str) -> str | None:
        if given in self.names:
            return given
        if given == NO_COLUMN or (role == "label" and given in PATH_LABELS):
            return None
        found = [] if given.isdecimal() else self._begun_by(given)
        if role == "label" and "," in given and not found:
            return ",".join(self.column(name.strip()) for name in given.split(","))
        return self._only(role, found) or self.column(given)

    def _begun_by(self, given: str) -> list[str]:
        """The columns of that name; else those whose name, or else whose caption, begins so."""
        wanted, captions = plain_name(given), self._layout.captions
        return (
            [name for name in self.names if plain_name(name) == wanted]
            or [name for name in self.names if plain_name(name).startswith(wanted)]
            or [name for name in captions if plain_name(captions[name]).startswith(wanted)]
        )

    def _only(self, role: str, candidates: list[str]) -> str | None:
        if len(candidates) > 1:
            raise self._ambiguous(role, candidates, f"has several columns that may be the {role}")
        return candidates[0] if candidates else None

    def _ambiguous(self, role: str, candidates: list[str], problem: str) -> WorkbenchError:
        otherwise = "" if role == "text" else f", or pass --{role} none"
        return AmbiguityError(
            f"{self._file_name} {problem}: {self._listed(candidates)}.",
            f"Choose one by name or number with --{role}{otherwise}.",
            role,
            self.examples(candidates) | ({NO_COLUMN: f"no {role}"} if otherwise else {}),
        )

    def _listed(self, names: list[str]) -> str:
        def shown(name: str) -> str:
            caption = self._layout.captions.get(name, name)[:60]
            aside = "" if plain_name(caption) == plain_name(name[:60]) else f" ({caption!r})"
            return f"{self.names.index(name) + 1} {name[:60]!r}{aside}"

        return ", ".join(map(shown, names[:30]))

    def _texts(self, free: list[str]) -> list[str]:
        marked = [name for name in free if MarkedText in map(type, self.values[name])]
        if marked and "text" not in free:
            return marked
        worded = [
            name for name in free if not (self._mostly(name, is_number) or self._is_counter(name))
        ]
        if named := _named(_TEXT, worded):
            return named
        worded = [name for name in worded if self.values[name] and not self._holds_dates(name)]
        prose = [name for name in worded if self._is_prose(name)] or worded
        sizes = {name: sum(len(str(value)) for value in self.values[name]) for name in prose}
        # A column with a small fraction of the characters is a name or a title.
        largest = max(sizes.values(), default=0)
        rivals = [name for name in prose if sizes[name] * 4 > largest]
        return rivals if len(rivals) == 1 else prose

    def _labels(self, free: list[str]) -> list[str]:
        free = [name for name in free if not any(map(is_structure, self.values[name]))]
        classed = [name for name in free if names_in_features(self._layout.features, name)]
        if named := _named(_LABEL, free) or (classed if len(classed) == 1 else []):
            return named
        marks = [name for name in free if self._is_indicator(name)]
        if len(marks) >= max(3, len(free) - 1):
            return [",".join(marks)]
        filled = [name for name in free if len(self.values[name]) > self._height / 2]
        unnamed = [name for name in filled if _UNNAMED.fullmatch(name)]
        if len(filled) == 1 and unnamed and self._height < 20:
            values = [str(value).strip() for value in self.values[unnamed[0]]]
            counts_rows = len(values) > 2 and values == [str(n + 1) for n in range(len(values))]
            return [] if counts_rows or self._is_prose(unnamed[0]) else unnamed
        fewest = 1 if len(filled) == 1 else 2  # a file sorted by label shows only one
        return [name for name in unnamed if self._is_category(name, fewest)]

    def _dates(self, free: list[str]) -> list[str]:
        alike = [n for n in free if {"date", "time", "year", "at"} & set(plain_name(n).split("_"))]
        dated = [name for name in _named(_DATE, free) if self._mostly(name, is_date, share=0.5)]
        if dated:
            return dated[:1]
        dated = [name for name in free if self._holds_dates(name)]
        dated = dated or [name for name in alike if self._mostly(name, _is_long_date)]
        merits = {name: self._merit_as_date(name) for name in dated}
        best = [name for name in dated if merits[name] == max(merits.values())]
        return best if len(best) == 1 else []

    def _merit_as_date(self, name: str) -> tuple[bool, bool, bool]:
        """When a text was written, which every row has, and not when it was answered or fetched."""
        plain, is_full = plain_name(name), len(self.values[name]) >= 0.9 * self._height
        return not _OTHER_TIME.search(plain), is_full, bool(_TIME_OF_WRITING.search(plain))

    def _splits(self, free: list[str]) -> list[str]:
        return _named(_SPLIT[:1], free)[:1] or [
            name
            for name in _named(_SPLIT, free)[:1]
            if self._mostly(name, lambda value: str(value).strip().lower() in SPLITS)
        ]

    def _ids(self, free: list[str]) -> list[str]:
        # Most columns named "id" number one file's rows. Only a tweet's is known to be unique.
        return _named(_ID, free)[:1] or [
            name
            for name in _named(("id",), free)[:1]
            if self._mostly(name, lambda value: re.fullmatch(r"\d{15,19}", as_key(value) or ""))
        ]

    def _mostly(self, name: str, test: Any, share: float = 0.9) -> bool:
        values = self.values[name][:100]
        return bool(values) and sum(bool(test(value)) for value in values) >= share * len(values)

    def _holds_dates(self, name: str) -> bool:
        return self._mostly(name, lambda v: _FULL_DATE.match(str(v).strip()[:65]) and is_date(v))

    def _is_prose(self, name: str) -> bool:
        values = [str(value).strip() for value in self.values[name]]
        worded = sum(" " in value or (len(value) > 5 and not value.isascii()) for value in values)
        return worded >= len(values) / 2 and not self._is_category(name)

    def _is_counter(self, name: str) -> bool:
        """Whether it numbers groups of rows, as "Sentence: 12" does on the first of each."""
        values = set(map(str, self.values[name]))
        is_sparse = len(self.values[name]) < self._height / 2
        return is_sparse and len(values) > 1 == len({value.rstrip(digits) for value in values})

    def _is_category(self, name: str, fewest: int = 2) -> bool:
        values = [str(value) for value in self.values[name]]
        short = all(len(value) <= 40 for value in values)
        distinct = {part for value in set(values) for part in _BETWEEN_LABELS.split(value)}
        count = min(len(distinct), len(set(values)))
        return short and fewest <= count <= min(len(values) / 2, 100)

    def _is_indicator(self, name: str) -> bool:
        """Whether it marks a class with 0 and 1, as against is_reply or a nameless column."""
        is_named_so = not (_UNNAMED.fullmatch(name) or _FLAG.match(name) or "," in name)
        marks = set(map(as_label, self.values[name]))
        return is_named_so and bool(marks) and marks <= {"0", "1"}


def named_for(role: str, names: Iterable[str]) -> list[str]:
    """Those of the names that suggest this role.

    An export with such a field has the role's own column, if only an empty one. So where that is
    absent, the file was written by someone else or by version 0.1.0, and the field has the role.
    """
    usual = " ".join(_USUAL_NAMES[role]).split()
    return [name for name in names if plain_name(name) in usual]


def _is_long_date(value: Any) -> bool:
    return len(str(value)) >= 8 and is_date(value)


def _named(tiers: tuple[str, ...], names: list[str]) -> list[str]:
    """REVIEWID is review_id too."""
    letters = {name: plain_name(name).replace("_", "") for name in names}
    found = ([n for n in names if letters[n] in tier.replace("_", "").split()] for tier in tiers)
    return next(filter(None, found), [])
