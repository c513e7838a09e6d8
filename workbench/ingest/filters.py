"""Choosing which rows of a file to load."""

import hashlib
import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from workbench.commands.options import DEFAULT_SEED, Seed
from workbench.commands.python_forms import SETTINGS
from workbench.commands.signature import About
from workbench.corpus.conditions import parse_condition
from workbench.corpus.fields import identity
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError, unknown

Rows = Iterable[tuple[str, Document]]
"""Documents, each after the path of its file."""

_OWN_FIELDS = ("label", "date", "split", "key")
_QUOTA = re.compile(r"(.+?)\s*=\s*([0-9]{1,18})")


@dataclass(frozen=True, kw_only=True)
class RowFilter:
    """Which rows to load.

    Attributes:
        where: Load only rows that meet this condition, such as 'stars=5 and date<2014'.
        min_per: FIELD=N keeps rows whose FIELD has that value in N rows or more of the files.
        max_per: FIELD=N keeps only the first N rows with each value of FIELD.
        sample: Keep a random share (below 1) or number (1 or more) of the rows that are left.
        seed: Fixes the sample.
    """

    where: str | None = None
    min_per: Annotated[Sequence[str], About(python=SETTINGS)] = ()
    max_per: Annotated[Sequence[str], About(python=SETTINGS)] = ()
    sample: Annotated[float | None, About(least=0)] = None
    seed: Seed = DEFAULT_SEED

    @cached_property
    def signature(self) -> str | None:
        """Equal for filters that treat each row alike; None if that depends on the other rows."""
        if self.min_per or self.max_per or (self.sample or 0) >= 1:
            return None
        share = "" if self.sample is None else f" sample {self.sample} seed {self.seed}"
        return (self.where or "").strip() + share


class Sieve:
    """A filter at work. It gives the same verdicts each time it is run over the same rows."""

    def __init__(self, wanted: RowFilter) -> None:
        self._wanted = wanted
        where = (wanted.where or "").strip()
        self._condition = parse_condition(where) if where else None
        self._least = _quotas("--min-per", wanted.min_per)
        self._most = _quotas("--max-per", wanted.max_per)
        self._totals: Counter[tuple[str, Any]] = Counter()
        self._taken: Counter[tuple[str, Any]] = Counter()
        self._taken_before = self._taken
        self._highest_draw = 1.0 if wanted.sample is None else wanted.sample
        tested = self._condition.fields if self._condition else ()
        self._counted = [*self._least, *self._most]
        self.fields = [*tested, *self._counted]

    def check_fields(self, present: Iterable[str]) -> None:
        known = [*_OWN_FIELDS, "words", "source", *present]
        for name in self.fields:
            if name not in known:
                raise unknown("field", name, known)

    def survey(self, read_all: Callable[[], Rows]) -> None:
        """Make the passes over all rows that counts and a sample of fixed size need."""
        if self._least:
            self._totals.update(
                (name, identity(_value(name, *row))) for row in read_all() for name in self._least
            )
        if (size := int(self._wanted.sample or 0)) >= 1:
            draws = (self._draw(row[1]) for row in read_all() if self._qualifies(*row))
            self._highest_draw = max(heapq.nsmallest(size, draws), default=0.0)
            self._taken.clear()

    def note_quotas(self) -> None:
        """So that a file which has to be read twice does not use up its quotas twice."""
        self._taken_before = self._taken.copy() if self._most else self._taken

    def restore_quotas(self) -> None:
        self._taken = self._taken_before

    def keeps(self, path: str, document: Document) -> bool:
        return self._qualifies(path, document) and (
            self._wanted.sample is None or self._draw(document) <= self._highest_draw
        )

    def _qualifies(self, path: str, document: Document) -> bool:
        values = {name: _value(name, path, document) for name in self.fields}
        try:
            if self._condition and not self._condition.holds(values):
                return False
        except WorkbenchError as fault:
            raise WorkbenchError(f"{path}: {fault.message}", fault.hint) from None
        if not self._counted:
            return True
        keys = {name: (name, identity(values[name])) for name in self._counted}
        if any(self._totals[keys[name]] < n for name, n in self._least.items()):
            return False
        if any(self._taken[keys[name]] >= n for name, n in self._most.items()):
            return False
        for name in self._most:
            self._taken[keys[name]] += 1
        return True

    def _draw(self, document: Document) -> float:
        """A row's own number from 0 to 1, so that a larger sample holds every smaller one."""
        name = document.key or f"{document.position} {document.text}"
        digest = hashlib.blake2b(f"{self._wanted.seed} {name}".encode(), digest_size=6)
        return (int.from_bytes(digest.digest()) + 1) / 2**48


def _value(name: str, path: str, document: Document) -> Any:
    if name in _OWN_FIELDS:
        return getattr(document, name)
    if name == "words":
        return len(document.text.split())
    return path if name == "source" else document.fields.get(name)


def _quotas(flag: str, given: Sequence[str]) -> dict[str, int]:
    quotas = {}
    for text in given:
        if not (match := _QUOTA.fullmatch(text.strip())):
            raise WorkbenchError(
                f"{flag} takes FIELD=N, not {text!r}.", f"For example: {flag} business_id=100"
            )
        quotas[match[1]] = int(match[2])
    return quotas
