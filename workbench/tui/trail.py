"""A page's title: the way to it, as places in plain words."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from workbench.commands.call import Call
from workbench.commands.catalogue import task_of
from workbench.results.tables import shown

BETWEEN = " › "
_LONGEST_PLACE = 40


def places_of(call: Call) -> list[str]:
    """Its corpus or model, with any subcorpus; what it shows; and of which word."""
    options = [option for option in call.feature.options.values() if option.positional]
    given = [(option, call.value(option.name)) for option in options]
    subjects = [shown(value) for option, value in given if value and option.about.names]
    others = [_spaced(value) for option, value in given if value and not option.about.names]
    subject = " and ".join(subjects)
    if where := "where" in call.feature.options and call.value("where"):
        subject = f"{subject} ({where})"
    about = " ".join(others)
    about = about if len(about) <= _LONGEST_PLACE else f"{about[: _LONGEST_PLACE - 1]}…"
    return list(filter(None, [subject, task_of(call.feature).place, about]))


def _spaced(value: object) -> str:
    return " ".join(map(shown, value)) if isinstance(value, tuple | list) else shown(value)


def trail(pages: Iterable[Sequence[str]], width: int) -> str:
    """The places of each page in turn. Those in the middle give way if there is no room."""
    places: list[str] = []
    own = 0
    for page in filter(None, pages):
        subject, *rest = page
        if places and _corpus_in(subject) == _corpus_in(places[0]):
            places[0] = subject
        elif subject not in places:
            rest = [subject, *rest]
        places += rest[1:] if rest[:1] == places[-1:] else rest
        own = len(rest)
    while len(places) > own + 1 and cell_len(BETWEEN.join(places)) > width:
        first_kept = 2 if places[1] == "…" else 1
        if len(places) - own <= first_kept:
            break
        places[1 : first_kept + 1] = ["…"]
    return BETWEEN.join(places)


def _corpus_in(subject: str) -> str:
    return subject.partition(" (")[0]
