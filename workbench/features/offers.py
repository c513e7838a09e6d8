"""The values that the store has for an option: its names, and a corpus's fields and labels."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from workbench.commands.about import Choice
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, MODEL
from workbench.commands.signature import Option
from workbench.corpus.conditions import equals
from workbench.corpus.field_values import examples_of, field_counts, value_counts
from workbench.corpus.region_values import RegionValues, dividing_regions
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.kinds import TAGGER
from workbench.results.tables import quantity
from workbench_data.corpora import BUNDLED
from workbench_data.errors import WorkbenchError
from workbench_data.lexicons import language_names
from workbench_storage.corpora import all_corpora, find_corpus
from workbench_storage.models import all_models

_MOST_VALUES = 30


def stored_names(study: Study | None, option: Option) -> list[Choice]:
    """What an option that names a corpus, a lab, any model or one kind of model could be."""
    kind, names = option.about.names, dict[str, str]()
    if kind == "lab":
        from workbench.scripts.lab_list import LABS

        return [Choice(name, meaning=lab.title) for name, lab in LABS.items()]
    if study and (kind == CORPUS or option.about.names_others):
        names |= {c.name: quantity(c.documents, "document") for c in all_corpora(study.store)}
    if study and kind != CORPUS:
        for model in all_models(study.store, None if kind == MODEL else kind):
            names[model.name] = f"{model.kind} of {model.corpus}" if model.corpus else model.kind
    if kind == CORPUS:
        names |= {name: "bundled; loads on first use" for name in BUNDLED if name not in names}
    if kind == TAGGER.family:
        from workbench.models.tagger import BUILT_IN

        names |= {name: "trained on Brown on first use" for name in BUILT_IN if name not in names}
    return [Choice(name, meaning=meaning) for name, meaning in names.items()]


def found_values(study: Study, call: Call, option: Option) -> list[Choice]:
    """What else is known of its values. This may be slow, but it never loads a corpus."""
    offers, takes = option.about.offers, option.about.takes
    if takes == "language":
        return [Choice(code, meaning=name) for code, name in sorted(language_names().items())]
    if call.lacks_subject or not (callable(offers) or takes):
        return []
    name = _corpus_named(study, call)
    if name in BUNDLED and not _is_loaded(study, name):
        return []
    with suppress(WorkbenchError, OSError):
        if callable(offers):
            return list(offers(study, call))
        if name and takes:
            return list(_OF_A_CORPUS[takes](study.select(name), call))
    return []


def _is_loaded(study: Study, name: str) -> bool:
    corpus = find_corpus(study.store, name)
    return corpus is not None and corpus.documents >= BUNDLED[name].size


def _corpus_named(study: Study, call: Call) -> str | None:
    """The call's corpus, or else that of its model."""
    options = call.feature.options.values()
    named = [(o.about.names, call.value(o.name)) for o in options if o.about.names]
    models = [m.corpus for m in all_models(study.store) if (m.kind, m.name) in named]
    corpora = [name for kind, name in named if kind == CORPUS]
    return next(filter(None, [*corpora, *models]), None)


def _fields(selection: Selection, _: Call) -> Iterator[Choice]:
    for name, counts in field_counts(selection).items():
        meaning = f"{quantity(len(counts), 'value')}: {examples_of(counts)}" if counts else ""
        yield Choice(name, meaning=meaning)


def _regions(selection: Selection, _: Call) -> Iterator[Choice]:
    for name in selection.region_fields:
        values = RegionValues.of(selection, name)
        tokens = values.tokens.tolist()
        if counts := Counter({str(values.groups.values[at]): tokens[at] for at in values.present}):
            yield Choice(name, meaning=f"{quantity(len(counts), 'value')}: {examples_of(counts)}")


def _groupings(selection: Selection, call: Call) -> Iterator[Choice]:
    return chain(_fields(selection, call), _regions(selection, call))


def _labels(selection: Selection, call: Call) -> Iterator[Choice]:
    for label, count in sorted(value_counts(selection, call.value("field") or "label").items()):
        yield Choice(label, meaning=quantity(count, "document"))


def _conditions(selection: Selection, _: Call) -> Iterator[Choice]:
    for name, counts in field_counts(selection).items():
        if counts and len(counts) <= _MOST_VALUES:
            for value, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
                if count < len(selection):
                    yield Choice(equals(name, value), meaning=quantity(count, "document"))
    for name, values in dividing_regions(selection):
        if len(present := values.present) <= _MOST_VALUES:
            tokens = values.tokens.tolist()
            for at in present:
                condition = equals(name, values.groups.values[at])
                yield Choice(condition, meaning=quantity(tokens[at], "token"))


_OF_A_CORPUS = {
    "field": _fields,
    "region": _regions,
    "grouping": _groupings,
    "label": _labels,
    "condition": _conditions,
}
