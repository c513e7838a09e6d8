"""The JSON objects that are known by sight. `nested.py` lists them.

Each module has the `KEYS` of which such an object has at least one, and `rows`, which gives the
rows that the object stands for, or None if it has another shape after all.
"""

from collections.abc import Callable

from workbench_storage.formats.records import Record

Notify = Callable[[str], None]
"""Tells the user something, once however often it is called."""


def object_at(record: Record, key: str) -> Record:
    """Empty if anything else is there, so that an odd file never raises."""
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def objects_at(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
