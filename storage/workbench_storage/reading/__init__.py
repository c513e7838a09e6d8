"""Users' files as documents.

`find_files` opens up folders and archives; `Reading` recognises one file's format and columns
and streams its documents.
"""

from workbench_storage.reading.files import File, Listing, find_files
from workbench_storage.reading.options import DateOrder, InputFormat, ReadOptions, Unit
from workbench_storage.reading.reader import Bookmark, Reading

__all__ = [
    "Bookmark",
    "DateOrder",
    "File",
    "InputFormat",
    "Listing",
    "ReadOptions",
    "Reading",
    "Unit",
    "find_files",
]
