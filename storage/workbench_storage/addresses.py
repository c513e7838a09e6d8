"""The URIs by which SQLite opens a file without ever creating it."""

import os
from pathlib import PurePath
from typing import Literal
from urllib.parse import quote


def address_of(file: PurePath, mode: Literal["ro", "rw"]) -> str:
    """`Path.as_uri` would make a Windows network drive's server the host, which SQLite refuses."""
    path = quote(os.fsencode(file.as_posix()), safe="/:")
    return f"file:///{path.removeprefix('/')}?mode={mode}"
