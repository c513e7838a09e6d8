"""Settings that were stored as JSON, perhaps by a release that had fewer of them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any, TypeVar, get_args

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")


def restored(kind: type[Settings], stored: Mapping[str, Any]) -> Settings:
    """A dataclass from those of its fields that were stored; the others take their defaults."""
    present = [field for field in fields(kind) if field.name in stored]
    return kind(**{field.name: _typed(field.type, stored[field.name]) for field in present})


def _typed(annotation: Any, value: Any) -> Any:
    """A list becomes a tuple, and an object the dataclass that its field is declared to hold."""
    if isinstance(value, dict):
        for kind in (annotation, *get_args(annotation)):
            if isinstance(kind, type) and is_dataclass(kind):
                return restored(kind, value)
    return tuple(value) if isinstance(value, list) else value
