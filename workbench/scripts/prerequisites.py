"""Which earlier steps of a script a step rests on, by what their commands declare."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from workbench.commands.effects import (
    CORPUS,
    MODEL,
    Changes,
    Makes,
    ReadsAll,
    RunsScript,
    effects_of,
)
from workbench.files.writing import real_path
from workbench.models.run_names import run_and_label
from workbench.scripts.parser import Script, Step
from workbench_data.paths import expanded_path

_PARTS_WITH_NAMES = {CORPUS, MODEL}


@dataclass
class _Needs:
    names: set[str] = field(default_factory=set)
    """Every word that the steps were given, since any may name a corpus, a model or a file."""
    parts: set[str] = field(default_factory=set)
    """The parts of the store that they read whole."""

    def add(self, step: Step) -> None:
        """What a step stores afresh is not needed from before it, but whatever it reads is."""
        arguments = dict(step.call.arguments)
        for made in effects_of(step.call, Makes):
            self.names.discard(arguments.pop(made.named_by))
        for given in arguments.values():
            values = given if isinstance(given, tuple) else [given]
            self.names |= {str(value) for value in values if isinstance(value, str | Path)}
        for reading in effects_of(step.call, ReadsAll):
            self.parts.update(reading.parts)

    def depend_on(self, step: Step) -> bool:
        return (
            any(self._include(part, name) for part, name in changed_by(step))
            or any(map(self._reach, step.files))
            or any(
                self._begin_with(each.prefix or "") for each in effects_of(step.call, RunsScript)
            )
        )

    def _include(self, part: str, name: str | None) -> bool:
        may_be_any = name is None and part in _PARTS_WITH_NAMES
        return may_be_any or part in self.parts or self._names(part, name)

    def _names(self, part: str, name: str | None) -> bool:
        if part == MODEL and name is not None:
            return any(run_and_label(each, [name])[0] == name for each in self.names)
        return name in self.names

    def _reach(self, file: Path) -> bool:
        """Whether a name is this file, however spelt, or a folder that holds it."""
        places = (
            real_path(expanded_path(name)) for name in self.names if name and "\0" not in name
        )
        return any(map(real_path(file).is_relative_to, places))

    def _begin_with(self, prefix: str) -> bool:
        reads_all = bool(self.parts & _PARTS_WITH_NAMES)
        return reads_all or any(name.startswith(prefix) for name in self.names)


def changed_by(step: Step) -> set[tuple[str, str | None]]:
    """Each part of the store that a step changes, with the name of what it changes, if known."""
    call = step.call
    changed = {
        (each.part, each.named_by and call.value(each.named_by))
        for each in effects_of(call, Changes)
    }
    return changed | {(MODEL, call.value(each.named_by)) for each in effects_of(call, Makes)}


def prerequisites(script: Script, step: Step, *, loading: Collection[int] = ()) -> list[Step]:
    """The earlier steps that make or change whatever a step reads, and theirs in turn.

    `loading` has the numbers of the steps that would load a bundled corpus by using it.
    """
    needs, found = _Needs(), []
    needs.add(step)
    for earlier in reversed(script.steps[: step.number - 1]):
        if needs.depend_on(earlier) or (CORPUS in needs.parts and earlier.number in loading):
            needs.add(earlier)
            found.append(earlier)
    return found[::-1]
