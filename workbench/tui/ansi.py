"""Fewer bytes for the same picture, which a slow link shows sooner."""

import re

from textual.driver import Driver

_PLAIN_STRETCH = re.compile(r"\x1b\[(?:39;49|39|49)m([^\x1b]*)\x1b\[0m")
_BLANKS = re.compile(r" {12,}")


def shortened(output: str) -> str:
    """Text in the terminal's own colours needs no codes, and its blanks are erased, not typed."""

    def erased(blanks: re.Match[str]) -> str:
        return f"\x1b[{len(blanks[0])}X\x1b[{len(blanks[0])}C"

    return _PLAIN_STRETCH.sub(lambda plain: _BLANKS.sub(erased, plain[1]), output)


def shortening(driver: type[Driver]) -> type[Driver]:
    """A driver like the given one, whose output is shortened."""

    def write(self: Driver, data: str) -> None:
        driver.write(self, shortened(data))

    return type(driver.__name__, (driver,), {"write": write})
