"""A sketch's entries as rows, and as a pane for each relation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from workbench.commands.call import Call
from workbench.features.compare.sketch_words import Sketched
from workbench.results.columns import ResultColumn
from workbench.results.marks import Marked
from workbench.results.panels import Panel
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.syntax.sketch import Entry, Side

_COLUMNS = (
    ResultColumn("relation", str),
    ResultColumn("collocate", str),
    ResultColumn("count", int),
    ResultColumn("score", float, ".1f", caption="logDice"),
)
_COLUMNS_FOR_TWO = (
    ResultColumn("other_count", int),
    ResultColumn("other_score", float, ".1f"),
    ResultColumn("typical_of", str),
)
_FIGURES = ResultColumn("figures", str, align="right")
"""An entry's numbers in one cell, since a narrow table would hide a third column."""
_SIGNS: dict[Side, str] = {"first": "◀", "both": "=", "other": "▶"}
_TINTS: dict[Side, float] = {"first": 0.2, "both": 0.0, "other": -0.2}
_ENTRIES_IN_A_DIGEST = 6

_OF_NOUNS = {
    "modifier": "its modifiers",
    "object_of": "object of",
    "subject_of": "subject of",
    "and_or": "and/or",
    "preposition": "prepositions after",
    "complement_of": "prepositions before",
    "modifies": "it modifies",
    "possessor": "whose it is",
    "predicate": "it is …",
    "possesses": "what it has",
}
_TITLES = {
    "VERB": {
        "subject": "its subjects",
        "object": "its objects",
        "modifier": "its modifiers",
        "and_or": "and/or",
        "preposition": "prepositions after",
        "particle": "its particles",
    },
    "ADJ": {
        "modifies": "it modifies",
        "modifier": "its modifiers",
        "and_or": "and/or",
        "predicate_of": "what is so",
        "preposition": "prepositions after",
    },
    "ADV": {
        "modifies": "it modifies",
        "modifier": "its modifiers",
        "and_or": "and/or",
        "particle_of": "particle of",
    },
    "ADP": {
        "preposition_of": "it follows",
        "complement": "it precedes",
        "particle_of": "particle of",
    },
}


def titles(pos: str) -> Mapping[str, str]:
    """Of the relations that a part of speech can have, the most telling first."""
    return _TITLES.get(pos, _OF_NOUNS)


@dataclass(frozen=True)
class SketchView:
    sides: Sequence[Sketched]
    """One or two."""
    relations: Mapping[str, Sequence[Entry]]
    """By title, each with its strongest entry first."""

    @property
    def is_comparison(self) -> bool:
        return len(self.sides) > 1

    @property
    def columns(self) -> Sequence[str]:
        return _COLUMNS + _COLUMNS_FOR_TWO if self.is_comparison else _COLUMNS

    def rows(self) -> Rows:
        entries = sorted(chain(*self.relations.values()), key=lambda entry: -entry.strength)
        return Rows.each(len(entries), lambda at: self._row(entries[at]))

    def _row(self, entry: Entry) -> Row:
        """It opens the lines of the side that it is typical of, or if it is shared of the first."""
        values = dict(zip(self.columns, (*entry, entry.side), strict=False))
        lines = self.sides[entry.side == "other"].lines(entry.relation, entry.collocate)
        return Row(values, opens=lines, word=entry.collocate)

    def other_lines(self, row: Row) -> Call | None:
        """Those that a row of a comparison does not open, if there are any."""
        if not (row["count"] and row["other_count"]):
            return None
        side = self.sides[0] if row["typical_of"] == "other" else self.sides[1]
        return side.lines(row["relation"], row["collocate"])

    def panel(self, place: int, lines: int = 0, *, is_wide: bool = False) -> Panel:
        """In a comparison, its first so many `lines` are shared among the three groups."""
        title, entries = list(self.relations.items())[place]
        entries = _best_first(entries, lines)
        digits = len(f"{max(entry.other_together for entry in entries):,}")

        def row(at: int) -> Row:
            entry, made = entries[at], self._row(entries[at])
            if not self.is_comparison:
                made[_FIGURES] = f"{entry.together:,} {entry.score:4.1f}"
                return made
            sign = _SIGNS[entry.side]
            made[_FIGURES] = f"{entry.together:,} {sign} {entry.other_together:<{digits},}"
            made["collocate"] = Marked.joined([(entry.collocate, _TINTS[entry.side])])
            return made

        rows = Rows.each(len(entries), row)
        rows.page(0)  # It needs nothing of the store, so no screen has to wait for it.
        if not is_wide:
            return Panel(title, ("collocate", _FIGURES), rows)
        bar = None if self.is_comparison else "score"
        return Panel(title, self.columns[1:], rows, bar=bar, headings=True)

    def legend(self) -> str:
        if not self.is_comparison:
            return "Each word has its count, and then its logDice."
        first, other = (f"{side.name} ({side.hits:,})" for side in self.sides)
        pieces = f"◀ {first}", "  = shared  ", f"{other} ▶"
        return Marked.joined(zip(pieces, _TINTS.values(), strict=True))

    def digest(self) -> list[Block]:
        """The head of each pane as a line of text."""

        def written(entry: Entry) -> str:
            other = f"{_SIGNS[entry.side]}{entry.other_together:,}" if self.is_comparison else ""
            return f"{entry.collocate} {entry.together:,}{other}"

        def line(title: str, entries: Sequence[Entry]) -> str:
            best = _best_first(entries, _ENTRIES_IN_A_DIGEST)[:_ENTRIES_IN_A_DIGEST]
            return f"{title}: {', '.join(map(written, best))}"

        lines = [line(*each) for each in self.relations.items()]
        return [self.legend() if self.is_comparison else "", "\n".join(lines)] if lines else []


def _best_first(entries: Sequence[Entry], most: int) -> list[Entry]:
    """First the best of a comparison's three groups, so many in all, and then the others.

    What was seen only once may be chance, or a tagger's slip, so it is last in its group.
    """
    entries = sorted(entries, key=lambda entry: entry.together + entry.other_together == 1)
    first, both, other = ([entry for entry in entries if entry.side == side] for side in _SIGNS)
    best = set(islice(filter(None, chain.from_iterable(zip_longest(first, other, both))), most))
    return sorted(chain(first, both, other), key=lambda entry: entry not in best)
