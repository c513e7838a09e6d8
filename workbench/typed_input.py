"""A file that stands in for typed text, as with `tokenize --file`."""

from contextlib import ExitStack
from pathlib import Path

from workbench_storage.reading.decoding import Text
from workbench_storage.reading.files import find_files


def read_text(path: Path) -> str:
    """All the text of a file, which may be compressed; `-` is standard input."""
    with ExitStack() as stack:
        files = find_files(path, stack).files
        return "\n".join("".join(Text(file, None).chunks()) for file in files)
