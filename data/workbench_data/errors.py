"""The one error class. It lives in the lowest package so that every layer can raise it."""

from collections.abc import Iterable

from workbench_data.controls import visible


class WorkbenchError(Exception):
    """A mistake that the user can put right: its cause, and a hint at the remedy."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return visible(f"{self.message} {self.hint}".rstrip())


class ChoiceError(WorkbenchError):
    """The user has to give one of several switches, each shown with what it would do."""

    def __init__(self, message: str, effects: dict[str, str]) -> None:
        offers = (f"--{switch} would {effect}." for switch, effect in effects.items())
        super().__init__(message, " ".join(offers))
        self.effects = effects


class ScriptLineError(WorkbenchError):
    """The mistake is in a line of a script, so it is told in the shell's terms even to Python."""


class AmbiguityError(WorkbenchError):
    """The user has to give an option one of several values, each shown with an example."""

    def __init__(self, message: str, hint: str, option: str, choices: dict[str, str]) -> None:
        super().__init__(message, hint)
        self.option, self.choices = option, choices


def listed(names: Iterable[str], most: int | None = None, *, quoted: bool = False) -> str:
    """A user's names for a message, with quotes around any that looks like a flag or a command."""
    every = list(names)
    named = [repr(n) if quoted or "--" in n or "`" in n else n for n in every[:most]]
    others = len(every) - len(named)
    return ", ".join(named) + (f" and {others:,} more" if others else "")


def unknown(kind: str, name: str, known: Iterable[str], otherwise: str = "") -> WorkbenchError:
    """The error for a name that does not exist, with the names that do."""
    from difflib import get_close_matches

    names = list(known)
    if close := get_close_matches(name, names, n=3):
        hint = f"Did you mean {' or '.join(map(repr, close))}?"
    elif names:
        hint = f"Choose from: {listed(names, 20)}."
    else:
        hint = otherwise
    return WorkbenchError(f"There is no {kind} named {name!r}.", hint)
