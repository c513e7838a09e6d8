"""What each kind's module provides: a class that gives a stored model its types and its uses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from workbench.corpus.study import Study
from workbench.models.kinds import ModelKind
from workbench.models.stored_model import Model, find_model
from workbench_data.errors import WorkbenchError
from workbench_data.settings import restored

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Details = TypeVar("Details", bound="DataclassInstance")


@dataclass(frozen=True)
class OpenedModel(Generic[Details]):
    """A subclass is the one place that packs its kind's details and arrays, and unpacks them."""

    kind: ClassVar[ModelKind]
    details_type: ClassVar[type]
    """A dataclass. A field that is added to it needs a default that means what older models did."""

    study: Study
    model: Model

    @classmethod
    def open(cls, study: Study, name: str) -> Self:
        model = find_model(study, cls.kind.family, name)
        if model.kind is not cls.kind:
            raise cls.wrong_kind(model)
        return cls(study, model)

    @classmethod
    def wrong_kind(cls, model: Model) -> WorkbenchError:
        """The error for another kind of its family."""
        return WorkbenchError(
            f"{model.record.name!r} is a {model.kind.name}, not a {cls.kind.name}.",
            f"Make one with `{cls.kind.trainer}`.",
        )

    @property
    def name(self) -> str:
        return self.model.record.name

    @property
    def corpus(self) -> str | None:
        """Its corpus's name today; None if it had none, or that has been removed."""
        return self.model.record.corpus

    @property
    def where(self) -> str | None:
        """The condition that chose the documents it was made from."""
        where: str | None = self.model.record.call["arguments"].get("where")
        return where

    @property
    def summary(self) -> Mapping[str, Any]:
        """A few figures to show."""
        return self.model.record.summary

    @cached_property
    def details(self) -> Details:
        return restored(self.details_type, self.model.details)

    @property
    def settled_options(self) -> Mapping[str, Any]:
        """What became of options that its call may have left to a preset or a default."""
        return {}

    @property
    def word_form(self) -> Callable[[str], str] | None:
        """What it makes of a word before keeping it, such as a stem."""
        return None


def opened_as_its_kind(study: Study, model: Model) -> OpenedModel[Any]:
    opened_by: type[OpenedModel[Any]] = resolve_name(model.kind.opened_by)
    return opened_by(study, model)
