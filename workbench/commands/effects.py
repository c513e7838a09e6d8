"""What a command does to the store and to files, declared above its function:

    @effects(Destroys(MODEL, "name", loss="removes a model"))
    def forget(study: Study, name: ModelName, *, yes: Yes = False) -> Result: ...

A command that declares nothing only looks, and `Study.run` holds it to that. Scripts, the history
and the TUI go by these declarations, so a new command is entered in no list.
"""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, TypeVar

from workbench.commands.call import Call
from workbench.commands.signature import Feature, FeatureFunction

CORPUS = "corpus"
MODEL = "model"
NOTES = "notes"
"""Documents' marks, notes, coded lines and records of corrected labels."""
HISTORY = "history"
EVERYTHING = (CORPUS, MODEL, NOTES, HISTORY)


@dataclass(frozen=True)
class Effect:
    _: KW_ONLY
    when: str | None = None
    """The option without which the command does not have this effect."""


@dataclass(frozen=True)
class ReadsAll(Effect):
    """It reads all of these parts of the store. What its options name needs no declaring."""

    parts: Iterable[str]


@dataclass(frozen=True)
class Changes(Effect):
    """It adds to a part of the store, and nothing is lost."""

    part: str
    named_by: str | None = None
    """The option that names what is changed. Without one, it may be anything in that part."""


@dataclass(frozen=True)
class Loads(Changes):
    """It adds the documents that a corpus lacks, and sums up what that corpus then holds."""


@dataclass(frozen=True)
class Destroys(Changes):
    """It removes or replaces something, so a script must ask first."""

    _: KW_ONLY
    loss: str
    """As in "line 3 removes a model". An option's name in braces stands for its value."""


@dataclass(frozen=True)
class Makes(Effect):
    """It stores a model of this kind."""

    kind: str
    named_by: str = "name"
    like: str | None = None
    """The option that names a model whose recipe it repeats."""


@dataclass(frozen=True)
class Annotates(Effect):
    """It quickly sets one value on one document, so the TUI shows that before it is stored."""

    column: str
    """The column that shows the value in a row of the document."""
    value: Callable[[Call], Any]
    stored_as: str
    """Its name in the result's summary."""
    named_by: str = "document"
    is_of_a_line: bool = False
    """Whether the value is that of a line of the document: its `start` and `end`, in a `scheme`."""


@dataclass(frozen=True)
class Writes(Effect):
    """It writes the file that an option names."""

    named_by: str
    also: Callable[[Path], Iterable[Path]] = lambda _: ()
    """The files that it writes beside that one."""
    folder: Callable[[Path], Path] | None = None
    """A folder of further files that it may make."""


@dataclass(frozen=True)
class RunsScript(Effect):
    """It runs other commands, each of which is held to its own declaration."""

    at_once: tuple[str, ...]
    """The options with which it runs them even in the TUI, which otherwise lists them."""
    prefix: str | None = None
    """How the name of all that it stores begins. A script without one cannot be another's step."""


@dataclass(frozen=True)
class NeverEnds(Effect):
    """It goes on until it is interrupted."""


E = TypeVar("E", bound=Effect)
F = TypeVar("F", bound=FeatureFunction)

_DECLARED: dict[FeatureFunction, tuple[Effect, ...]] = {}


def effects(*declared: Effect) -> Callable[[F], F]:
    def declare(function: F) -> F:
        _DECLARED[function] = declared
        return function

    return declare


def declared_by(feature: Feature, sort: type[E]) -> list[E]:
    """The effects of one sort that a command has with some options or other."""
    return [each for each in _DECLARED.get(feature.function, ()) if isinstance(each, sort)]


def effects_of(call: Call, sort: type[E]) -> list[E]:
    """The effects of one sort that a call has with the options that it was given."""
    declared = declared_by(call.feature, sort)
    return [each for each in declared if each.when is None or call.value(each.when)]


def may_change_store(call: Call) -> bool:
    return any(effects_of(call, sort) for sort in (Changes, Makes, RunsScript))


def model_made_by(call: Call) -> tuple[str, str] | None:
    """The kind and name of the model that it stores."""
    return next(((each.kind, call.value(each.named_by)) for each in effects_of(call, Makes)), None)


def losses_of(call: Call) -> list[str]:
    values = {name: call.value(name) for name in call.feature.options}
    return [each.loss.format_map(values) for each in effects_of(call, Destroys)]


def files_written_by(call: Call) -> list[Path]:
    return [file for each, path in _writings(call) for file in (path, *each.also(path))]


def folders_made_by(call: Call) -> list[Path]:
    return [each.folder(path) for each, path in _writings(call) if each.folder]


def _writings(call: Call) -> list[tuple[Writes, Path]]:
    writings = effects_of(call, Writes)
    return [(each, path) for each in writings if (path := call.value(each.named_by))]


def can_be_a_step(call: Call) -> bool:
    """A script can run only a script of which it is known what it may change."""
    return all(each.prefix for each in effects_of(call, RunsScript))


def runs_script_at_once(call: Call) -> bool:
    return any(call.value(name) for each in effects_of(call, RunsScript) for name in each.at_once)


def only_looks(call: Call) -> bool:
    """Whether the TUI can run it and leave the store and every file as they are."""
    changes = any(effects_of(call, sort) for sort in (Changes, Makes))
    return not (changes or files_written_by(call) or runs_script_at_once(call))


def without_consent(call: Call) -> Call:
    """Consent is for one occasion: this is the call without its --yes, --overwrite or --replace."""
    options = call.feature.options.values()
    return call.changed(**{option.name: False for option in options if option.about.consent})
