"""Users' regular expressions, with clear errors and with limits so that none can hang the app."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import regex
from regex import _regex_core

from workbench_analysis.arrays import Bools
from workbench_data.errors import WorkbenchError

_PARSER: Any = _regex_core
_MOST_REPEATED_PARTS = 20_000
_COPIES_ALLOWED = 8
"""Of the whole expression, however long: a list of words may stand inside a few repeats."""
_SECONDS = 2.0
_SECONDS_FOR_A_WORD = 20e-6
_SECONDS_FOR_A_CHARACTER = 1e-6
_SLOWEST_PACE = 100e-6
"""In seconds for a character: about a thousandth of the speed of a plain expression."""


class UserPattern:
    """The one way in which an expression that a user wrote is compiled and matched."""

    def __init__(
        self, expression: str, *, ignore_case: bool = False, by_line: bool = False
    ) -> None:
        self.expression = expression
        self._seconds_behind = 0.0
        flags = regex.IGNORECASE | regex.FULLCASE if ignore_case else 0
        flags |= regex.MULTILINE if by_line else 0
        try:
            most_parts = _MOST_REPEATED_PARTS + _COPIES_ALLOWED * len(expression)
            if _written_out_size(_syntax_tree(expression, flags)) > most_parts:
                raise self._fault(
                    f"is too large: its repeats make more than {most_parts:,} parts",
                    "Use smaller counts, or + or * in place of them, and fewer repeats in repeats.",
                )
            self._compiled = regex.compile(expression, flags)
        except RecursionError:
            raise self._fault("has too many levels of brackets", "Use fewer.") from None
        except (regex.error, ValueError, KeyError) as fault:
            raise self._fault(
                f"is not valid: {fault}",
                "Put a backslash before a character that should stand for itself.",
            ) from None

    @property
    def group_names(self) -> list[str]:
        return list(self._compiled.groupindex)

    def matches_whole(self, words: Sequence[str]) -> Bools:
        matches, found = self._compiled.fullmatch, np.zeros(len(words), bool)
        deadline = time.monotonic() + _SECONDS
        try:
            for index, word in enumerate(words):
                if matches(word, timeout=_SECONDS):
                    found[index] = True
                if time.monotonic() > deadline + _SECONDS_FOR_A_WORD * index:
                    raise TimeoutError
        except (TimeoutError, MemoryError) as fault:
            raise self._runaway(fault) from None
        return found

    def find_all(self, text: str) -> list[regex.Match[str]]:
        """Each text has a time limit, and so has a run of texts that are each a little slow."""
        seconds, started = _SECONDS + _SECONDS_FOR_A_CHARACTER * len(text), time.thread_time()
        try:
            found = list(self._compiled.finditer(text, timeout=seconds))
            self._seconds_behind += time.thread_time() - started - _SLOWEST_PACE * (len(text) + 1)
            self._seconds_behind = max(self._seconds_behind, 0)
            if self._seconds_behind > _SECONDS:
                raise TimeoutError
        except (TimeoutError, MemoryError) as fault:
            self._seconds_behind = 0
            raise self._runaway(fault) from None
        return found

    def _runaway(self, fault: Exception) -> WorkbenchError:
        if isinstance(fault, MemoryError):
            return self._fault(
                "needs too much memory",
                "Let a group match something before it calls itself, and repeat it less.",
            )
        return self._fault("is too slow", "Avoid a repeat inside a repeat, as in (a+)+.")

    def _fault(self, what: str, remedy: str) -> WorkbenchError:
        shown = self.expression if len(self.expression) <= 80 else f"{self.expression[:80]}…"
        return WorkbenchError(f"The regular expression {shown!r} {what}.", remedy)


def _syntax_tree(expression: str, flags: int) -> Any:
    """The first step of `regex.compile`, which has no public way to stop after it."""
    source, info = _PARSER.Source(expression), _PARSER.Info(flags, str, {})
    info.guess_encoding, source.ignore_space = regex.UNICODE, bool(info.flags & regex.VERBOSE)
    try:
        return _PARSER._parse_pattern(source, info)
    except _PARSER._UnscopedFlagSet:
        return _syntax_tree(expression, info.global_flags)


def _written_out_size(part: Any) -> int:
    """`regex` copies what is repeated once for each repeat that must occur, and once more."""
    if isinstance(part, list | tuple):
        return sum(map(_written_out_size, part))
    if not isinstance(part, _PARSER.RegexBase):
        return 0
    inner = [value for name, value in vars(part).items() if name != "_key"]
    copies: int = getattr(part, "min_count", 0) + 1
    return 1 + copies * _written_out_size(inner)
