"""How a form names and groups a feature's options, whether or not they say so themselves."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from workbench.commands.about import FRONT, MORE, Choice
from workbench.commands.effects import Makes, declared_by
from workbench.commands.signature import Feature, Option

_IN_FRONT = 6
_USUAL_LABELS = {
    "document": "Document number",
    "overwrite": "Overwrite the file",
    "path": "File",
    "where": "Only where",
    "yes": "Don't ask first",
}
_STATED_DEFAULT = re.compile(
    r"(?:Default|Unless given): (?P<after>.+?)\.(?: |$)|; (?P<before>[^;]+) unless given\."
)


def topic_of(option: Option) -> str:
    return option.name.strip("_").replace("_", " ")


def label_of(option: Option) -> str:
    return option.about.label or _USUAL_LABELS.get(option.name) or topic_of(option).capitalize()


def stated_default(option: Option) -> str:
    """What its help says will hold if it is left out."""
    if stated := _STATED_DEFAULT.search(option.help):
        return stated["after"] or stated["before"]
    if option.about.live or option.about.replaces_typing:
        return "none yet"
    if option.help.startswith("Only "):
        return "no limit" if option.type in (int, float) else "any"
    return "none" if option.type is Path or option.many or option.about.names else "not set"


def listed_choices(option: Option) -> list[Choice]:
    """Those that are known without a store."""
    offers = [] if callable(option.about.offers) else list(option.about.offers)
    if option.choices:
        offers = [each for each in offers if each.value in (None, *option.choices)]
    described = {each.value for each in offers}
    rest = (value for value in option.choices if value not in described)
    return [*offers, *(Choice(value, "standard" if value == "default" else "") for value in rest)]


@cache
def groups_of(feature: Feature) -> dict[str, list[Option]]:
    """FRONT and then each fold, with its options in order. What is required is never folded."""
    made = [each.named_by for each in declared_by(feature, Makes)]
    options = sorted(
        feature.options.values(),
        key=lambda o: (not o.positional, bool(o.about.consent), o.name in made, o.about.rank),
    )
    folds = {option.name: _own_fold(option) for option in options}
    room = _IN_FRONT - sum(folds[o.name] == FRONT and not o.about.applies for o in options)
    unplaced = [name for name, fold in folds.items() if fold is None]
    folds |= {name: FRONT if place < room else MORE for place, name in enumerate(unplaced)}
    sizes = Counter(folds.values())
    groups: dict[str, list[Option]] = {FRONT: []}
    for option in options:
        fold = folds[option.name]
        is_worth_folding = sizes[fold] > 1 and len(options) > _IN_FRONT + 1
        groups.setdefault(fold if fold and is_worth_folding else FRONT, []).append(option)
    return dict(sorted(groups.items(), key=lambda group: group[0] == MORE))


def _own_fold(option: Option) -> str | None:
    if option.required:
        return FRONT
    if option.about.fold is not None:
        return option.about.fold
    return MORE if option.about.consent else FRONT if option.positional else None
