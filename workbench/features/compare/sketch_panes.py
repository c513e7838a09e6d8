"""A sketch's entries as rows, and as a pane for each relation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from workbench.commands.call import Call
from workbench.features.compare.sketch_words import Sketched
from workbench.results.columns import ResultColumn
from workbench.results.panels import Panel
from workbench.results.result import Block, Marked, Row, Rows, Span
from workbench_analysis.syntax.sketch import Entry

_SCORE = ResultColumn("score", float, ".1f", caption="logDice")
COLUMNS = ("relation", "collocate", ResultColumn("count", int), _SCORE)
COMPARED_COLUMNS = (
    *COLUMNS,
    ResultColumn("other_count", int),
    ResultColumn("other_score", float, ".1f"),
    "typical_of",
)
_FIRST, _BOTH, _OTHER = "first", "both", "other"
_SIGNS = {_FIRST: "◀", _BOTH: "=", _OTHER: "▶"}
_TINTS = {_FIRST: 0.2, _BOTH: 0.0, _OTHER: -0.2}
_TELLING_DIFFERENCE = 2
"""In logDice: four times as typical."""
_ENTRIES_IN_A_DIGEST = 6

_OF_NOUNS = {
    "modifier": "its modifiers",
    "object_of": "object of",
    "subject_of": "subject of",
    "and_or": "and/or",
    "preposition": "prepositions after it",
    "complement_of": "prepositions before it",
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
        "preposition": "prepositions after it",
        "particle": "its particles",
        "modifies": "it modifies",
    },
    "ADJ": {
        "modifies": "it modifies",
        "modifier": "its modifiers",
        "and_or": "and/or",
        "predicate_of": "what is so",
        "preposition": "prepositions after it",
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


def single_rows(sketched: Sketched, relation: str, min_count: int) -> list[Row]:
    return [
        Row(
            zip(COLUMNS, (relation, *entry), strict=True),
            opens=sketched.lines(relation, entry.collocate),
            word=entry.collocate,
        )
        for entry in sketched.entries.get(relation, ())
        if entry.together >= min_count
    ]


def compared_rows(first: Sketched, other: Sketched, relation: str, min_count: int) -> list[Row]:
    """Each opens the lines of the side that it is typical of, or if it is shared of the first."""
    ours, theirs = ({e.collocate: e for e in s.entries.get(relation, ())} for s in (first, other))

    def row(collocate: str) -> Row:
        one, two = ours.get(collocate), theirs.get(collocate)
        side = _side(one, two)
        numbers = chain.from_iterable(entry[1:] if entry else (0, None) for entry in (one, two))
        return Row(
            zip(COMPARED_COLUMNS, (relation, collocate, *numbers, side), strict=True),
            opens=(other if side == _OTHER else first).lines(relation, collocate),
            word=collocate,
        )

    often = (e.collocate for e in chain(ours.values(), theirs.values()) if e.together >= min_count)
    return sorted(map(row, dict.fromkeys(often)), key=strongest_first)


def _side(one: Entry | None, two: Entry | None) -> str:
    if one and two and abs(one.score - two.score) < _TELLING_DIFFERENCE:
        return _BOTH
    return _FIRST if one and (not two or one.score > two.score) else _OTHER


def strongest_first(row: Row) -> float:
    """A shared entry goes by the mean of its scores, and any other by that of its own side."""
    if (side := row.get("typical_of")) == _BOTH:
        return float(-(row["score"] + row["other_score"]) / 2)
    return float(-row["other_score" if side == _OTHER else "score"])


def other_lines(first: Sketched, other: Sketched, row: Row) -> Call | None:
    """Those that the row does not open, if there are any."""
    side = first if row["typical_of"] == _OTHER else other
    has_lines = row["count"] and row["other_count"]
    return side.lines(row["relation"], row["collocate"]) if has_lines else None


@dataclass(frozen=True)
class SketchView:
    names: Sequence[str]
    """Of its one or two sides."""
    hits: Sequence[int]
    relations: Mapping[str, Sequence[Row]]
    """By title."""

    def panel(self, place: int, lines: int = 0, *, headings: bool = False) -> Panel:
        """With two sides, its first so many `lines` are shared among the three groups."""
        title, rows = list(self.relations.items())[place]
        if len(self.names) == 1:
            return Panel(title, COLUMNS[1:], Rows.of(rows), bar="score", headings=headings)
        ours, theirs = self.names
        columns = (
            "collocate",
            ResultColumn("count", int, caption=ours),
            ResultColumn("sign", str, caption=" "),
            ResultColumn("other_count", int, caption=theirs),
        )
        ordered = _best_of_each(rows, lines)
        signed = Rows.each(len(ordered), lambda at: _signed(ordered[at]))
        signed.page(0)
        return Panel(title, columns, signed, headings=headings)

    def legend(self) -> list[Block]:
        if len(self.names) == 1:
            return []
        first, other = (f"{n} ({hits:,})" for n, hits in zip(self.names, self.hits, strict=True))
        pieces = {_FIRST: f"◀ {first}", _BOTH: "  = shared  ", _OTHER: f"{other} ▶"}
        return [Marked.joined((text, _TINTS[side]) for side, text in pieces.items())]

    def digest(self) -> list[Block]:
        """The head of each pane as a line of text."""

        def entry(row: Row) -> str:
            if len(self.names) == 1:
                return f"{row['collocate']} {row['count']:,}"
            sign = _SIGNS[row["typical_of"]]
            return f"{row['collocate']} {row['count']:,}{sign}{row['other_count']:,}"

        def line(title: str, rows: Sequence[Row]) -> str:
            best = _best_of_each(rows, _ENTRIES_IN_A_DIGEST)[:_ENTRIES_IN_A_DIGEST]
            return f"{title}: {', '.join(map(entry, best))}"

        lines = [line(title, rows) for title, rows in self.relations.items()]
        return [*self.legend(), "\n".join(lines)] if lines else []


def _best_of_each(rows: Sequence[Row], most: int) -> list[Row]:
    """First the best of the three groups, so many in all; then the others, group by group."""
    groups = [[row for row in rows if row.get("typical_of", _BOTH) == side] for side in _SIGNS]
    in_turn = chain.from_iterable(zip_longest(groups[0], groups[2], groups[1]))
    best = set(map(id, islice(filter(None, in_turn), most)))
    return sorted(chain(*groups), key=lambda row: id(row) not in best)


def _signed(row: Row) -> Row:
    def tinted(text: str) -> Marked:
        return Marked(text, [Span(0, len(text), _TINTS[row["typical_of"]])])

    shown = {"collocate": tinted(row["collocate"]), "sign": tinted(_SIGNS[row["typical_of"]])}
    return Row(row | shown, opens=row.opens, word=row.word)
