"""Working out what a join would change, and what it leaves unmatched."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.corpus.fields import identity
from workbench.corpus.selection import Selection
from workbench.ingest.joining.keys import FILE, NUMBER, AmbiguousNameError, Key, KeyFinder
from workbench.ingest.joining.values import SheetValues
from workbench.ingest.labels import Spellings
from workbench_data.errors import WorkbenchError
from workbench_data.origins import (
    Giver,
    confidence_field,
    is_origin_field,
    origin_field,
    value_field,
)
from workbench_data.progress import Progress
from workbench_storage.assigning import Standing, read_standing
from workbench_storage.documents import read_texts
from workbench_storage.formats.records import Record
from workbench_storage.formats.sheets import Sheet
from workbench_storage.formats.values import is_blank, plain_name
from workbench_storage.overlays import Values, giver_of
from workbench_storage.sources import read_sources

_OF_A_FILE = ("title", "author", "date")
"""What a file says of itself, often wrongly. A sheet knows better."""
_COMPARED = 40


class Unmatched(NamedTuple):
    line: int
    value: Any
    cause: str


class Clash(NamedTuple):
    document: int
    field: str
    has: Any
    offered: Any


@dataclass
class JoinPlan:
    key: Key
    matched: int = 0
    unmatched: list[Unmatched] = field(default_factory=list)
    offered: dict[int, dict[str, Any]] = field(default_factory=dict)
    """For each document that a row names, its values."""
    changes: dict[int, dict[str, Any]] = field(default_factory=dict)
    """Those that are new to it."""
    clashes: list[Clash] = field(default_factory=list)
    """Those that would replace a value."""
    displaced: Counter[str] = field(default_factory=Counter)
    """How many of the files' own titles, authors and dates give way."""
    covered: int = 0
    """How many values differ from a correction, which stays on top of them."""
    renamed: dict[str, str] = field(default_factory=dict)

    def accept_clashes(self) -> None:
        for document, name, *_ in self.clashes:
            self.take(document, name)

    def take(self, document: int, name: str) -> None:
        """Change a value to the sheet's, with whatever that says of who gave it."""
        offered, changes = self.offered[document], self.changes.setdefault(document, {})
        changes |= {n: offered[n] for n in (name, origin_field(name)) if n in offered}

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(name for values in self.offered.values() for name in values))


def plan_join(
    selection: Selection,
    sheet: Sheet,
    progress: Progress,
    *,
    on: str | None = None,
    columns: Sequence[str] = (),
    prefix: str = "",
) -> JoinPlan:
    progress(f"Matching {sheet.file.name}", 0, None)
    finder = KeyFinder(selection, sheet)
    plan = JoinPlan(key := finder.key(on))
    # A sheet of businesses has their stars and dates, which are not those of their reviews.
    is_of_groups = finder.names_groups(key)
    has = [role for role in ("label", "date") if is_of_groups or selection.field(role).present]
    apart = [role for role in has if role == "label" or key.target != FILE]
    values = SheetValues(sheet, key.column, columns, prefix=prefix, kept_apart=apart)
    _match_rows(plan, selection, sheet, values, progress)
    standing = dict(read_standing(selection.store, list(plan.offered)))
    if is_of_groups:
        _keep_apart(plan, standing)
    _compare(plan, selection, standing)
    return plan


def _match_rows(
    plan: JoinPlan, selection: Selection, sheet: Sheet, values: SheetValues, progress: Progress
) -> None:
    key, file = plan.key, sheet.file
    spellings = Spellings(selection.field("label").present)
    fields = {plain_name(name): name for name in selection.corpus.fields if plain_name(name)}
    lines: dict[int, int] = {}
    texts: dict[int, tuple[Unmatched, str]] = {}
    for line, record in sheet.rows():
        progress(f"Reading {file.name}", file.done, file.size)
        cell = record.get(key.column)
        documents, cause = _named(key, record)
        if not documents:
            plan.unmatched.append(Unmatched(line, cell, cause))
            continue
        plan.matched += 1
        row = values.of(line, record)
        offered = {fields.get(plain_name(name), name): value for name, value in row.items()}
        if "label" in offered:
            offered["label"] = spellings[offered["label"]]
        if (first := documents[0]) in lines:
            offered = _merged(plan.offered[first], offered, sheet, (lines[first], line), cell)
        lines.setdefault(first, line)
        plan.offered |= dict.fromkeys(documents, offered)
        if key.target == NUMBER and not is_blank(text := record.get(values.text_column or "")):
            texts[first] = Unmatched(line, cell, "that document has another text"), str(text)
    # Numbers from another store, or from before a reload, belong to other documents.
    for document, stored in zip(texts, read_texts(selection.store, list(texts)), strict=True):
        unmatched, text = texts[document]
        if _opening(text) != _opening(stored):
            del plan.offered[document]
            plan.matched -= 1
            plan.unmatched.append(unmatched)


def _named(key: Key, record: Record) -> tuple[list[int], str]:
    if is_blank(cell := record.get(key.column)):
        return [], "it is empty"
    try:
        return key.documents(cell), "no document has it"
    except AmbiguousNameError:
        return [], "several files have that name; give the folder and extension too"


def _merged(
    first: dict[str, Any], second: dict[str, Any], sheet: Sheet, lines: tuple[int, int], cell: Any
) -> dict[str, Any]:
    for name in [name for name in first if first[name] != second.get(name, first[name])]:
        raise WorkbenchError(
            f"{sheet.file.name}, lines {lines[0]} and {lines[1]}: {str(cell)[:60]!r} has both "
            f"{first[name]!r} and {second[name]!r} as its {name}.",
            "Keep one row for it.",
        )
    return first | second


def _opening(text: str) -> str:
    """Enough to know a text by, after a spreadsheet has cut it short or spoilt its accents."""
    return "".join(c for c in text[: 10 * _COMPARED] if c.isascii() and c.isalnum())[:_COMPARED]


def _keep_apart(plan: JoinPlan, standing: dict[int, Standing]) -> None:
    """A business's stars become `business_stars`, where the reviews have stars of their own."""
    owner = plain_name(plan.key.target).removesuffix("_id")
    own = {name for each in standing.values() for name in each.values.keys() - each.assigned}
    plan.renamed = {name: f"{owner}_{name}" for name in plan.fields if name in own}
    if plan.renamed:
        for row in {id(row): row for row in plan.offered.values()}.values():
            renamed = {plan.renamed.get(name, name): value for name, value in row.items()}
            row.clear()
            row.update(renamed)


def _compare(plan: JoinPlan, selection: Selection, standing: dict[int, Standing]) -> None:
    sources = read_sources(selection.store, selection.corpus.id)
    whole_files = {source.path for source in sources if source.is_one_text}
    paths = dict(zip(selection.document_ids.tolist(), selection.field("source"), strict=True))
    for document, offered in plan.offered.items():
        has, assigned, corrected = standing[document]
        if corrected:
            offered = _past_corrections(plan, document, offered, corrected)
        if any(map(is_origin_field, has)):
            offered = _past_guesses(plan, document, offered, has)
        for name, value in offered.items():
            if is_origin_field(name) and value_field(name) in plan.offered[document]:
                continue  # It is taken with its value.
            if (present := has.get(name)) is not None:
                if _is_same(name, present, value):
                    continue
                if name in assigned or name not in _OF_A_FILE or paths[document] not in whole_files:
                    plan.clashes.append(Clash(document, name, present, value))
                    continue
                plan.displaced[name] += 1
            plan.take(document, name)


def _past_corrections(
    plan: JoinPlan, document: int, offered: dict[str, Any], corrected: Values
) -> dict[str, Any]:
    """Set a person's labels beside the sheet's, and give the values that are left."""
    left = dict(offered)
    for name in [name for name in offered if name in corrected]:
        if _is_same(name, corrected[name], offered[name]):
            del left[name]
        elif giver_of(offered, name) is Giver.PERSON:
            plan.clashes.append(Clash(document, name, corrected[name], left.pop(name)))
        else:
            plan.covered += 1
    return left


def _past_guesses(
    plan: JoinPlan, document: int, offered: dict[str, Any], has: Values
) -> dict[str, Any]:
    """Take the sheet's own labels in place of a model's guesses, and give the values that are left.

    One that agrees is taken too. Otherwise a model would be tested on its mistakes alone.
    """
    left = dict(offered)
    for name in [name for name in offered if giver_of(has, name) is Giver.MODEL]:
        confidence, origin = confidence_field(name), origin_field(name)
        is_claimed = giver_of(offered, name) is Giver.MODEL
        is_exported = confidence in offered and offered[confidence] == has.get(confidence)
        if _is_same(name, has[name], offered[name]):
            if giver_of(offered, name) is not Giver.PERSON and (is_claimed or is_exported):
                continue
        elif is_claimed and not is_exported:
            continue  # It is another guess.
        # Beside the very confidence that is stored, another label was typed over the guess.
        own = (name,) if is_claimed else (name, origin)
        plan.changes.setdefault(document, {}).update({n: offered[n] for n in own if n in offered})
        left = {n: value for n, value in left.items() if n not in (name, confidence, origin)}
    return left


def _is_same(name: str, present: Any, offered: Any) -> bool:
    if name == "date":  # A spreadsheet drops the seconds.
        return str(present).startswith(offered.removesuffix(":00"))
    return bool(present == offered or identity(present) == identity(offered))
