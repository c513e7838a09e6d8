"""Users' regular expressions: clear errors, and a time limit so that none can hang the app."""

from collections.abc import Iterator
from contextlib import contextmanager

import regex

from workbench_data.errors import WorkbenchError

_SECONDS = 2.0
_SECONDS_FOR_A_CHARACTER = 1e-6


def compile_pattern(expression: str, *, ignore_case: bool = False) -> regex.Pattern[str]:
    try:
        return regex.compile(expression, regex.IGNORECASE if ignore_case else 0)
    except regex.error as fault:
        raise WorkbenchError(
            f"The regular expression {expression!r} is not valid: {fault}.",
            "Put a backslash before a character that should stand for itself.",
        ) from None


@contextmanager
def within_time_limit(expression: str, characters: int) -> Iterator[float]:
    """Gives the `timeout` for a search through so many characters, and explains its expiry."""
    try:
        yield _SECONDS + characters * _SECONDS_FOR_A_CHARACTER
    except TimeoutError:
        raise WorkbenchError(
            f"The regular expression {expression!r} is too slow.",
            "Avoid a repeat inside a repeat, as in (a+)+.",
        ) from None
