"""What a type alone cannot say of an option, for help, completion, search and forms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from workbench.commands.python_forms import PythonForm

if TYPE_CHECKING:
    from workbench.commands.call import Call
    from workbench.corpus.study import Study

FRONT = ""
"""In place of a fold: the option is always in view."""
MORE = "More"
"""The last fold, for what belongs in no other."""


@dataclass(frozen=True)
class Choice:
    value: Any
    """None stands for leaving the option out."""
    name: str = ""
    """In plain words, where the value is not."""
    meaning: str = ""
    brings: Mapping[str, Any] = field(default_factory=dict)
    """Options that a form has only with this choice, and the values that they start with."""


@dataclass(frozen=True, eq=False)
class About:
    """As in `Annotated[int, About(least=1)]`. One around another adds to it."""

    help: str = ""
    names: str = ""
    """The kind of stored thing that it names: "corpus", "run", ..."""
    names_others: bool = False
    """It may name a thing of another kind instead, so a form lets it be typed."""
    takes: Literal["field", "region", "grouping", "label", "condition", "language"] | None = None
    """What else its values are, for forms and completion to offer those of the corpus.

    A field is one of documents, a region one of regions, and a grouping either.
    """
    kind_option: str = ""
    """For a model of any kind, the option that says which."""
    live: bool = False
    """The TUI gives it an input line, and runs the call again as the user types."""
    primer: str = ""
    """What the TUI shows under that line while it is blank."""
    replaces_typing: bool = False
    """It gives the input that is otherwise typed, as a file of sentences does."""
    prepares: bool = False
    """With it the first answer is slow. The TUI runs the call once before any typing, which would
    cancel that work at each key."""
    alone: str = ""
    """The value that its flag stands for when none follows."""
    starts_off: bool = False
    """A view that is chosen from the TUI's menus starts with this switch off."""
    consent: Literal["losses", "anything", "overwriting", "replacing"] | None = None
    """What this switch agrees to: the losses that the command declares, anything that it may ask,
    overwriting a file, or replacing what is stored. Consent is never stored or repeated."""
    least: float | None = None
    most: float | None = None
    python: PythonForm | None = None
    """What Python may give besides, such as a tuple for a range."""
    python_only: str = ""
    """The stub's type for an option that no shell or form has. The feature checks its value."""

    # The rest is for forms and search. Each call that they are given is the form as it stands.

    label: str = ""
    """Its name in a student's words."""
    words: str = ""
    """Other terms by which people look for it."""
    inverted: bool = False
    """The label says what the switch does when it is off: "Hide stop words"."""
    fold: str | None = None
    """The group that it is folded in, or FRONT. Otherwise it is in front if there is room."""
    rank: int = 0
    """Lower ones come earlier in their group, and equal ones as in the signature."""
    unset: "str | Callable[[Call], object] | None" = None
    """What holds when it is left out, where its default is None."""
    applies: "Callable[[Call], object] | None" = None
    """While this is false, a form hides the option and leaves it out."""
    offers: "Sequence[Choice] | Callable[[Study, Call], Iterable[Choice]]" = ()
    """Its known values. Others may be typed, unless its type is a Literal."""
    preview: "Callable[[Study, Call], str] | None" = None
    """A line that the form shows, of what the values so far would do."""

    def over(self, inner: "About") -> "About":
        said = (each.name for each in fields(self) if getattr(self, each.name) != each.default)
        return replace(inner, **{name: getattr(self, name) for name in said})


Owner = TypeVar("Owner", bound=Callable[..., Any])

_DESCRIBED: dict[object, Mapping[str, About]] = {}


def described(abouts: Mapping[str, About]) -> Callable[[Owner], Owner]:
    """Above a feature or a dataclass of options: more about them, by name, as one table."""

    def describe(owner: Owner) -> Owner:
        _DESCRIBED[owner] = abouts
        return owner

    return describe


def descriptions_by(owner: object) -> Mapping[str, About]:
    return _DESCRIBED.get(owner, {})


def folded(fold: str, **abouts: About) -> dict[str, About]:
    """A part of such a table: the options of one fold."""
    return {name: replace(about, fold=fold) for name, about in abouts.items()}


def given(name: str, *values: object) -> "Callable[[Call], bool]":
    """For `applies`: another option has one of these values or, without any, has a value."""
    return lambda call: call.value(name) in values if values else bool(call.value(name))
