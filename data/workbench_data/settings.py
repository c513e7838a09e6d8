"""Settings that were stored as JSON, perhaps by a release that had fewer of them."""

from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")


def restored(kind: type[Settings], stored: Mapping[str, Any]) -> Settings:
    """A dataclass from those of its fields that were stored; the others take their defaults."""
    values = {field.name: stored[field.name] for field in fields(kind) if field.name in stored}
    return kind(**{name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})
