"""The language of `--where`: conditions on fields, as trees that run on columns."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from workbench.corpus.comparisons import NO, SIGNS, UNDECIDED, YES, FieldTest, IsKind, Relation
from workbench.corpus.fields import Column, Value
from workbench_analysis.arrays import Bools, Ints
from workbench_data.errors import WorkbenchError
from workbench_data.numerals import is_ambiguous
from workbench_data.progress import Progress, silent

_PIECE = re.compile(
    r"""\s*((?:"[^"]*")+|(?:'[^']*')+|[<>!=]=|[<>=(),]|[^\s<>!=(),"'][^\s<>!=(),"]*|\S)"""
)
# Only = takes several words. A slip then picks no document, where with != it would pick them all.
_UNQUOTED = re.compile(
    r"""(?P<start>[^\s<>!=(),"']+(?:!=$|==?))(?P<value>[^\s<>="'][^\s<>="]*\s[^<>="]+)?"""
)
_SYNTAX = frozenset("()<>=,!\"'")
_SPELT_SIGNS = {sign: sign for sign in SIGNS} | {"==": "="}
_DEEPEST = 50
_LONGEST_SHOWN = 60


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node = FieldTest | Not | And | Or


@dataclass(frozen=True)
class Condition:
    """It is an error if the answer for a document hangs on ordering a number against a text."""

    tree: Node
    fields: tuple[str, ...]
    """The fields that it reads."""

    def matching(self, column_named: Callable[[str], Column], progress: Progress = silent) -> Bools:
        """Which rows of these columns meet it."""
        columns = {name: column_named(name) for name in self.fields}
        verdicts = _on_columns(self.tree, columns, progress)
        if len(undecided := np.flatnonzero(verdicts == UNDECIDED)):
            raise _fault(self.tree, {name: c[undecided[0]] for name, c in columns.items()})
        return np.asarray(verdicts == YES)

    @property
    def goes_by_days(self) -> bool:
        """Whether no time of day matters to it."""
        of_dates = (t for t in _tests(self.tree) if isinstance(t, Relation) and t.field == "date")
        return all(len(test.wanted) <= len("2014-03-09") for test in of_dates)

    @property
    def equalities(self) -> list[Relation]:
        """Its tests that a field has a value."""
        return [
            test for test in _tests(self.tree) if isinstance(test, Relation) and test.sign == "="
        ]

    def holds(self, row: Mapping[str, Value]) -> bool:
        """The same for one row, as it is read from a file."""
        if (verdict := _on_row(self.tree, row)) == UNDECIDED:
            raise _fault(self.tree, row)
        return verdict == YES


def _tests(node: Node) -> Iterator[FieldTest]:
    if isinstance(node, FieldTest):
        yield node
        return
    for part in (node.part,) if isinstance(node, Not) else node.parts:
        yield from _tests(part)


def _on_columns(node: Node, columns: Mapping[str, Column], progress: Progress) -> Ints:
    if isinstance(node, FieldTest):
        column = columns[node.field]
        return node.verdicts(column, progress)[column.codes]
    if isinstance(node, Not):
        return YES - _on_columns(node.part, columns, progress)
    combine = np.minimum if isinstance(node, And) else np.maximum
    return reduce(combine, (_on_columns(part, columns, progress) for part in node.parts))


def _on_row(node: Node, row: Mapping[str, Value]) -> int:
    if isinstance(node, Not):
        return YES - _on_row(node.part, row)
    if not isinstance(node, (And, Or)):
        return node.verdict(row.get(node.field))
    decisive, verdict = (NO, YES) if isinstance(node, And) else (YES, NO)
    for part in node.parts:
        if (found := _on_row(part, row)) == decisive:
            return decisive
        if found == UNDECIDED:
            verdict = UNDECIDED
    return verdict


def _fault(node: Node, row: Mapping[str, Value]) -> WorkbenchError:
    """The error for a row on which a tree is undecided."""
    if isinstance(node, Not):
        return _fault(node.part, row)
    if isinstance(node, And | Or):
        return _fault(next(p for p in node.parts if _on_row(p, row) == UNDECIDED), row)
    assert isinstance(node, Relation), "only a comparison can be undecided"
    field, value = quoted(node.field), str(row[node.field])[:_LONGEST_SHOWN]
    written = f"{field}{node.sign}{quoted(node.wanted)}"
    if node.number is None:
        return WorkbenchError(
            f"{written} compares the number {value} with the text {node.wanted!r}.",
            f"Give a number, or leave the numbers out: {field} is text and {written}",
        )
    if is_ambiguous(value):
        return WorkbenchError(
            f"{written} meets {value!r}, whose comma may mark decimals or thousands.",
            f"Save the file without thousands separators, or leave it out: {field} is number.",
        )
    return WorkbenchError(
        f"{written} compares the text {value!r} with a number.",
        f"Correct such values, or leave them out: {field} is number and {written}",
    )


@lru_cache
def parse_condition(text: str) -> Condition:
    """Parse, for example, `label in (pos, neg) and not (date < 2014 or title = 'Emma')`."""
    return _parsed(with_its_quotes(text))


def with_its_quotes(text: str) -> str:
    """A shell takes them from `label=''` and `title="Pride and Prejudice"`; this puts them back."""
    if bare := _UNQUOTED.fullmatch(text.strip()):
        try:
            _parsed(text)
        except WorkbenchError:
            return f"{bare['start']}{quoted(bare['value'] or '')}"
    return text


def _parsed(text: str) -> Condition:
    parser = _Parser(text)
    tree = parser.either(0)
    if parser.next:
        raise parser.expected("`and` or `or` (put quotes around a value with spaces)")
    return Condition(tree, tuple(dict.fromkeys(parser.fields)))


def all_of(*conditions: str | None) -> str | None:
    """One condition that needs all of those given."""
    given = [with_its_quotes(condition) for condition in conditions if condition]
    return " and ".join(f"({c})" if re.search(r"(?i)\bor\b", c) else c for c in given) or None


def without_last_equality(condition: str | None) -> tuple[str | None, str | None]:
    """`title=Othello and speaker=Iago` gives `title=Othello` and `speaker`; most give neither."""
    tree = parse_condition(condition).tree if condition else None
    last = tree.parts[-1] if isinstance(tree, And) else tree
    if not (condition and isinstance(last, Relation) and last.sign == "="):
        return None, None
    written = equals(last.field, last.wanted)
    is_plain = condition.endswith(f" and {written}")
    return condition.removesuffix(f" and {written}") if is_plain else None, last.field


def negated(condition: str) -> str:
    return f"not ({with_its_quotes(condition)})"


def equals(field: str, value: object) -> str:
    """The condition that a field has this value."""
    return f"{quoted(field)}={quoted('' if value is None else str(value))}"


def quoted(text: str) -> str:
    """A field's name or a value, as a condition must spell it."""
    if re.fullmatch(r"[\w.:/-]+", text) and text.lower() not in ("and", "or", "not", "in"):
        return text
    return '"{}"'.format(text.replace('"', '""'))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._pieces = list(_PIECE.finditer(text))[::-1]
        self.fields: list[str] = []

    @property
    def next(self) -> str:
        return self._pieces[-1][1] if self._pieces else ""

    def either(self, depth: int) -> Node:
        parts = [self._both(depth)]
        while self._take("or"):
            parts.append(self._both(depth))
        return parts[0] if len(parts) == 1 else Or(tuple(parts))

    def _both(self, depth: int) -> Node:
        parts = [self._single(depth)]
        while self._take("and"):
            parts.append(self._single(depth))
        return parts[0] if len(parts) == 1 else And(tuple(parts))

    def _single(self, depth: int) -> Node:
        if depth > _DEEPEST:
            raise self.expected(f"at most {_DEEPEST} levels of brackets")
        if self._take("not"):
            return Not(self._single(depth + 1))
        if self._take("("):
            node = self.either(depth + 1)
            self._need(")")
            return node
        field = self._word("a field")
        self.fields.append(field)
        if self._take("is"):
            return Not(self._kind(field)) if self._take("not") else self._kind(field)
        if self._take("not"):
            return Not(self._membership(field))
        if self.next.lower() == "in":
            return self._membership(field)
        if self.next not in _SPELT_SIGNS:
            raise self.expected("one of = != < <= > >= in is")
        return Relation(field, _SPELT_SIGNS[self._pieces.pop()[1]], self._word("a value"))

    def _kind(self, field: str) -> Node:
        for kind in ("number", "text"):
            if self._take(kind):
                return IsKind(field, wants_number=kind == "number")
        raise self.expected("`number` or `text`")

    def _membership(self, field: str) -> Node:
        self._need("in")
        self._need("(")
        parts = [Relation(field, "=", self._word("a value"))]
        while self._take(","):
            parts.append(Relation(field, "=", self._word("a value")))
        self._need(")")
        return Or(tuple(parts))

    def _word(self, meaning: str) -> str:
        word = self.next
        if not word or word in _SYNTAX or word in _SPELT_SIGNS:
            raise self.expected(meaning)
        self._pieces.pop()
        quote = word[0]
        return word[1:-1].replace(quote * 2, quote) if quote in "\"'" else word

    def _take(self, word: str) -> bool:
        if self.next.lower() != word:
            return False
        self._pieces.pop()
        return True

    def _need(self, word: str) -> None:
        if not self._take(word):
            raise self.expected(f"`{word}`")

    def expected(self, what: str) -> WorkbenchError:
        place = f"before {self._text[self._pieces[-1].start(1) :]!r}" if self.next else "at its end"
        return WorkbenchError(
            f"The condition {self._text!r} needs {what} {place}.",
            "Write it like: label=pos and date<2014. In a command, put all of it in quotes.",
        )
