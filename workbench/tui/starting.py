"""The call with which a command starts when it is chosen from a menu."""

from typing import Any

from workbench.commands.call import Call
from workbench.commands.catalogue import find_feature
from workbench.commands.effects import CORPUS, MODEL, Loads, Makes, declared_by
from workbench.features.contents import numbered_name
from workbench.models.run_names import run_and_label
from workbench.tui.glance import Glance
from workbench_data.errors import WorkbenchError, unknown


def starting_call(glance: Glance, command: str, subject: dict[str, str]) -> Call:
    """It works on what is in view, and has an unused name for the model that it makes."""
    feature, corpus = find_feature(command), glance.corpus_of(subject)
    kind = next((kind for kind in subject if kind != CORPUS), "")
    in_view = {CORPUS: corpus, MODEL: subject.get(kind), **subject}
    makes = declared_by(feature, Makes)
    # Files must not go into a corpus only because it happened to be selected.
    filled = [each.named_by for each in declared_by(feature, Loads)]
    arguments: dict[str, Any] = {}
    for option in feature.options.values():
        if option.name not in filled and (name := in_view.pop(option.about.names, None)):
            arguments[option.name] = name
            if option.about.kind_option:
                arguments[option.about.kind_option] = kind
        if option.about.starts_off and not makes:
            arguments[option.name] = False
    call = Call(feature.function, **arguments)
    return call.changed(**unused_names(glance, call))


def with_subject(glance: Glance, call: Call, subject: dict[str, str]) -> Call:
    """A typed call, with what is in view for the names that it lacks and otherwise as typed."""
    in_view = starting_call(glance, call.feature.name, subject)
    lacking = in_view.arguments.keys() & {option.name for option in call.missing}
    return call.changed(**{name: in_view.value(name) for name in lacking})


def unused_names(glance: Glance, call: Call) -> dict[str, str]:
    """For the options that name a model which the call makes, where it gives no name."""
    options = call.feature.options.values()
    corpus = glance.corpus_of(
        {o.about.names: call.value(o.name) for o in options if o.about.names and not o.many}
    )
    taken = {item.name for item in glance.contents()}
    names: dict[str, str] = {}
    for made in declared_by(call.feature, Makes):
        if not call.value(made.named_by):
            names[made.named_by] = numbered_name(
                corpus or call.feature.name, {*taken, *names.values()}
            )
    return names


def unknown_name(glance: Glance, call: Call) -> WorkbenchError | None:
    """For a call that waits for typing, and so would not yet find out that it names nothing."""
    for option in call.feature.options.values():
        if option.about.names and (value := call.arguments.get(option.name)):
            known = [choice.value for choice in glance.names_for(option)]
            for name in value if option.many else [value]:
                if run_and_label(name, known)[0] not in known and not glance.is_behind:
                    return unknown(option.about.names, name, known)
    return None
