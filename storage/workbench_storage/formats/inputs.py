"""What a reader is given, and how a reader is described."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import File
from workbench_storage.formats.options import InputFormat, ReadOptions
from workbench_storage.formats.records import Layout
from workbench_storage.formats.streams import CHUNK

_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")


@dataclass
class Input:
    """A file, with what the user said of it."""

    file: File
    options: ReadOptions
    companions: dict[str, File] = field(default_factory=dict)
    """The files that label its lines."""

    @cached_property
    def text(self) -> Text:
        return Text(self.file, self.options.encoding or _own_encoding(self.file))

    @property
    def encoding(self) -> str | None:
        """None if it has not been read as text."""
        return self.text.encoding if "text" in vars(self) else None


@dataclass(frozen=True)
class Format:
    name: InputFormat
    read: Callable[[Input], Layout]
    suffixes: str = ""
    """Parted by spaces. Where formats share one, `looks_like` decides, and else the last has it."""
    looks_like: Callable[[Input], bool] | None = None
    """Whether its text has this format. It is asked of every file whose suffix says nothing."""
    has_signature: Callable[[File], bool] | None = None
    """Whether its first bytes are this format's, which counts for more than its name."""
    opens_with: str = "."
    """A pattern that a file's first visible character must match before it is asked either."""
    fewest_lines: int = 0
    """Nor is `looks_like` asked of a text with fewer lines, of which at most three are counted."""


def _own_encoding(file: File) -> str | None:
    """A printed export has no byte order mark, and control characters would make it look binary."""
    begins_so = file.head(12).startswith((b"document,", b"document\t", b'"document"'))
    return "utf-8" if begins_so and _CONTROL.search(file.head(CHUNK)) else None
