"""The language of `--where`: conditions on a document's fields."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from workbench_data.errors import WorkbenchError
from workbench_data.numerals import with_decimal_point

Fields = Mapping[str, Any]
_Test = Callable[[Fields], bool]

_PIECE = re.compile(
    r"""\s*((?:"[^"]*")+|(?:'[^']*')+|[<>!=]=|[<>=(),]|[^\s<>!=(),"'][^\s<>!=(),"]*|\S)"""
)
_SYNTAX = frozenset("()<>=,!\"'")
NUMERAL = re.compile(r"[-+]?(\d+(?:\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d(:\d\d){0,2})?)?)?")
MONTH = re.compile(r"\d{4}-\d\d")
_COMPARISONS = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DEEPEST = 50


@dataclass(frozen=True)
class Condition:
    fields: tuple[str, ...]
    """The fields that it reads."""
    holds: _Test


@lru_cache
def parse_condition(text: str) -> Condition:
    """Parse, for example, `label in (pos, neg) and not (date < 2014 or title = 'Emma')`."""
    parser = _Parser(text)
    test = parser.either(0)
    if parser.next:
        raise parser.expected("`and` or `or` (put quotes around a value with spaces)")
    return Condition(tuple(dict.fromkeys(parser.fields)), test)


def all_of(*conditions: str | None) -> str | None:
    """One condition that needs all of those given."""
    given = [condition for condition in conditions if condition]
    return " and ".join(f"({c})" if re.search(r"(?i)\bor\b", c) else c for c in given) or None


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

    def either(self, depth: int) -> _Test:
        tests = [self._both(depth)]
        while self._take("or"):
            tests.append(self._both(depth))
        return tests[0] if len(tests) == 1 else lambda fields: any(t(fields) for t in tests)

    def _both(self, depth: int) -> _Test:
        tests = [self._single(depth)]
        while self._take("and"):
            tests.append(self._single(depth))
        return tests[0] if len(tests) == 1 else lambda fields: all(t(fields) for t in tests)

    def _single(self, depth: int) -> _Test:
        if depth > _DEEPEST:
            raise self.expected(f"at most {_DEEPEST} levels of brackets")
        if self._take("not"):
            return _negated(self._single(depth + 1))
        if self._take("("):
            test = self.either(depth + 1)
            self._need(")")
            return test
        field = self._word("a field")
        self.fields.append(field)
        if self._take("not"):
            return _negated(self._membership(field))
        if self.next.lower() == "in":
            return self._membership(field)
        if self.next not in _COMPARISONS:
            raise self.expected("one of = != < <= > >= in")
        return _comparison(field, self._pieces.pop()[1], self._word("a value"))

    def _membership(self, field: str) -> _Test:
        self._need("in")
        self._need("(")
        tests = [_comparison(field, "=", self._word("a value"))]
        while self._take(","):
            tests.append(_comparison(field, "=", self._word("a value")))
        self._need(")")
        return lambda fields: any(test(fields) for test in tests)

    def _word(self, meaning: str) -> str:
        word = self.next
        if not word or word in _SYNTAX or word in _COMPARISONS:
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
            "Write it like: label=pos and date<2014",
        )


def _negated(test: _Test) -> _Test:
    return lambda fields: not test(fields)


def _comparison(field: str, sign: str, wanted: str) -> _Test:
    compare = _COMPARISONS[sign]
    number = float(wanted) if NUMERAL.fullmatch(wanted) else None
    is_date = _ISO_DATE.fullmatch(wanted) is not None
    if field == "date" and wanted and not is_date:
        raise WorkbenchError(f"{wanted!r} is not a date.", "Write 2014, 2014-03 or 2014-03-09.")
    if field in ("words", "document") and number is None:
        raise WorkbenchError(f"{wanted!r} is not a number.", f"Write, for example, {field}>=200.")
    text = wanted.replace(" ", "T") if is_date else wanted
    truth = {"true": 1.0, "false": 0.0}.get(wanted.lower())
    # 2,0 may be a list of two, which does not equal 2.
    wants_quantity = number is not None and (sign[0] in "<>" or "." in wanted)

    def test(fields: Fields) -> bool:
        value = fields.get(field)
        if value is None or value == "":
            return compare is (operator.ne if wanted else operator.eq)
        if is_date and isinstance(value, str) and (field == "date" or MONTH.match(value)):
            # A year or month stands for the whole of it.
            return bool(compare(value.replace(" ", "T")[: len(text)], text))
        if isinstance(value, int) and truth is not None:
            return bool(compare(value, truth))
        if wants_quantity and isinstance(value, str):
            value = with_decimal_point(value)
        if number is not None and NUMERAL.fullmatch(str(value)):
            return bool(compare(float(value), number))
        return bool(compare(str(value), wanted))

    return test
