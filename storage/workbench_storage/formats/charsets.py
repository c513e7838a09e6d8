"""Asking chardet for the encoding of a file, or of many small ones at once."""

import codecs

EXAMINED = 64 << 20

_MAY_SWITCH = bytes([*range(9), *range(14, 32), 127]) + b"+~"
"""Control characters, and the signs with which UTF-7 and HZ leave ASCII."""


def encoding_of(data: bytes) -> str | None:
    """None if it is not text."""
    import chardet

    encoding = chardet.detect(data, max_bytes=EXAMINED)["encoding"]
    # ASCII is UTF-8 that has not needed an accent yet.
    return "utf-8" if encoding == "ascii" else encoding and codecs.lookup(encoding).name


class Batch:
    """Small files that were found together.

    A call of chardet costs as much as all other work on such a file, so it is first asked about
    all of them, joined. It names UTF-8 only if every byte fits, so that answer holds for each.
    Any other is a guess from the whole, and each file is then asked about on its own.
    """

    def __init__(self) -> None:
        self.contents: list[bytes] = []
        self._settled: set[bytes] | None = None

    def encoding_of(self, content: bytes) -> str | None:
        if self._settled is None:
            self._settled = set()
            joinable = list(filter(_can_be_joined, self.contents))
            # Those with accents go apart, so that one old file does not unsettle all the others.
            for is_ascii in (True, False):
                alike = [each for each in joinable if each.isascii() == is_ascii]
                if len(alike) > 1 and encoding_of(b"\n".join([*alike, b""])) == "utf-8":
                    self._settled.update(alike)
        return "utf-8" if content in self._settled else encoding_of(content)


def _can_be_joined(content: bytes) -> bool:
    """Among others, chardet would overlook a file's byte order mark, escapes or binary bytes."""
    is_even = len(content.translate(None, _MAY_SWITCH)) == len(content)
    return is_even and not content.startswith(codecs.BOM_UTF8)
