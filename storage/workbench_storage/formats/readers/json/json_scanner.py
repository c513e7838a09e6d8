"""Stepping through a JSON file too large to hold, one value at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.readers.json.nested import TOO_DEEP

_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_LOOKAHEAD = 4096
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None)


def decode_at(text: str, start: int) -> tuple[Any, int]:
    """The value at `start` and its end, as leniently as Python programs write JSON.

    NaN is null, and half an emoji (left where a text was cut short) is U+FFFD.
    """
    value, end = _DECODER.raw_decode(text, start)
    if _SURROGATE.search(text, start, end):
        halves = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
        value = json.loads(halves.decode("utf-16", "replace"))
    return value, end


class Scanner:
    def __init__(self, text: Text) -> None:
        self._name = text.file.relative
        self._chunks = text.chunks()
        self._buffer = ""
        self._at = 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self._advance(space.end() if space else self._at)
            if len(self._buffer) - self._at >= _LOOKAHEAD or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.peek()
        return pattern.match(self._buffer, self._at)

    def skip(self, pattern: re.Pattern[str]) -> None:
        if match := self.sees(pattern):
            self._advance(match.end())

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = decode_at(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut_short = error.pos > len(self._buffer) - 16 or "Unterminated" in error.msg
                if not (cut_short and self._read_more()):
                    self._advance(error.pos)
                    raise self._error(f"invalid JSON ({error.msg.lower()})") from error
            except RecursionError as error:
                raise self._error(TOO_DEEP.cause) from error
            except ValueError as error:
                raise self._error("a number is too long") from error
            else:
                self._advance(end)
                return value

    def items(self) -> Iterator[int]:
        """Stop before each item of the array or object that starts here, giving its line."""
        closing = "]" if self.peek() == "[" else "}"
        self._at += 1
        while self.peek() != closing:
            yield self.line
            if self.peek() != closing:
                self._expect(",")
        self._at += 1

    def objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Those in the array that starts here, or else the one value, each with its line."""
        for line in self.items() if self.peek() == "[" else [self.line]:
            if isinstance(value := self.value(), dict):
                yield line, value

    def key(self) -> str:
        key = str(self.value())
        self._expect(":")
        return key

    def _expect(self, mark: str) -> None:
        if (found := self.peek()) != mark:
            cause = f"expecting {mark!r}" if found else "the file ends too soon"
            raise self._error(f"invalid JSON ({cause})")
        self._at += 1

    def _advance(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Double what is left in the buffer, so that a long value is parsed only a few times."""
        left = len(self._buffer) - self._at
        if left > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(self._name, "a JSON value", "Save it as JSON Lines.")
        more: list[str] = []
        for chunk in self._chunks:
            more.append(chunk)
            if sum(map(len, more)) > min(left, limits.DOCUMENT_CHARACTERS - left):
                break
        if not any(more):
            return False
        self._buffer, self._at = self._buffer[self._at :] + "".join(more), 0
        return True

    def _error(self, cause: str) -> WorkbenchError:
        return WorkbenchError(
            f"{self._name}, line {self.line}: {cause}.",
            "Correct it there: nothing after this point can be read.",
        )
