"""Stored models of every kind: listing them, making them again and removing them."""

from collections.abc import Iterator
from dataclasses import replace as with_changes
from typing import Annotated, Literal

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, MODEL, Destroys, ReadsAll, effects
from workbench.commands.options import CorpusName, Replace, Yes, YesToAll
from workbench.commands.parser import call_named
from workbench.commands.signature import About, FeatureFunction
from workbench.corpus.study import Study
from workbench.features.contents import contents, model_figures, numbered_name, state_of
from workbench.models.calls import overview_of, stored_call
from workbench.models.kinds import EVALUATION, FAMILIES, KINDS, RUN
from workbench.models.opened import opened_as_its_kind
from workbench.models.stored_model import Model
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import to_the_minute
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.models import ModelRecord, all_models, remove_model

_NONE_YET = "No model has been made from this corpus yet. The keys below, and m, make one."

Kind = Annotated[
    Literal[FAMILIES] | None,  # type: ignore[valid-type]
    About("The kind of model, if several share the name."),
]
ModelName = Annotated[
    str,
    About(
        "A stored run, language model, tagger, space or topic model.",
        names=MODEL,
        kind_option="kind",
    ),
]


@effects(ReadsAll([CORPUS, MODEL]))
def models(study: Study, corpus: CorpusName | None = None, *, kind: Kind = None) -> Result:
    """List the stored runs, language models, taggers, spaces and topics, and which are stale.

    Args:
        corpus: Only those made from this corpus.
        kind: Only models of this kind.

    Example:
        workbench lm tweets --name tweet-pairs --order 2 --replace
        workbench models
    """
    records = all_models(study.store, kind)
    if corpus:
        if corpus not in study.names(CORPUS):
            raise unknown(CORPUS, corpus, study.names(CORPUS))
        records = [record for record in records if record.corpus == corpus]
    stale = sum(record.stale for record in records)
    trainers = ", ".join(
        dict.fromkeys(f"`{each.trainer}`" for each in KINDS if kind in (None, each.family))
    )
    columns = ["name", "kind", "corpus", "stale", "made", "figures"]
    rows = list(map(_row, records))
    if study.interactive:
        columns = ["name", "state", *([] if corpus else ["corpus"]), "figures", "made"]
        for row, record in zip(rows, records, strict=True):
            row["state"] = state_of(record)
    return Result(
        {"stale": stale},
        columns,
        Rows.of(rows),
        "A model is stale when what it read of its corpus has changed since. Times are in UTC.",
        headline=f"{len(records):,} stored, {stale:,} stale",
        empty=_NONE_YET
        if corpus and study.interactive
        else f"No {kind or 'model'} is stored. Make one with: {trainers}.",
        actions=[
            *(_ways_to_make(study, corpus) if corpus and study.interactive else ()),
            Action(Key.UPDATE, "update", lambda row: _on(refresh, row), "apply"),
            Action(Key.REMOVE, "remove", lambda row: _on(forget, row), "apply"),
        ],
    )


def _ways_to_make(study: Study, corpus: str) -> Iterator[Action]:
    taken = {record.name for record in all_models(study.store)}
    name = numbered_name(corpus, taken)
    tools = next(
        item.tools for item in contents(study) if (item.kind, item.name) == (CORPUS, corpus)
    )
    for tool in tools:
        if tool.command in {kind.trainer for kind in KINDS}:
            yield Action(
                tool.key, tool.label, call_named(tool.command, corpus=corpus, name=name), "form"
            )


def _on(feature: FeatureFunction, row: Row) -> Call:
    return Call(feature, name=row["name"], kind=row["kind"])


def _row(record: ModelRecord) -> Row:
    figures = [f"{name} {value}" for name, value in model_figures(record)]
    values = {
        "name": record.name,
        "kind": record.kind,
        "corpus": record.corpus,
        "stale": bool(record.stale),
        "made": to_the_minute(record.created),
        "figures": ", ".join(figures),
    }
    return Row(
        values, opens=overview_of(record), detail=lambda: [*figures, " ", str(stored_call(record))]
    )


@effects(Destroys(MODEL, "name", loss="removes a model"))
def forget(study: Study, name: ModelName, *, kind: Kind = None, yes: Yes = False) -> Result:
    """Remove a stored model. Its corpus, marks and notes stay.

    Example:
        workbench lm tweets --name tweet-pairs --order 2 --replace
        workbench forget tweet-pairs --yes
    """
    record = _find(study, name, kind)
    study.confirm(f"Remove the {record.kind} {name!r}?", yes=yes)
    remove_model(study.store, record.id, study.progress)
    summary = {"forgotten": name, "kind": record.kind}
    return Result(summary, headline=f"Removed the {record.kind} {name}")


@effects(Destroys(MODEL, "name", loss="replaces a model"))
def refresh(
    study: Study,
    name: ModelName,
    *,
    kind: Kind = None,
    replace: Replace = False,
    yes: YesToAll = False,
) -> Result:
    """Make a stored model again, with the same options, from its corpus as it is now.

    A run's documents keep their parts of the split, and the old run is kept to compare with.

    Args:
        replace: Do not keep the old run.
        yes: Read a stop list that the model's command names without asking.

    Example:
        workbench lm tweets --name tweet-pairs --order 2 --replace
        workbench refresh tweet-pairs
    """
    record = _find(study, name, kind)
    opened = opened_as_its_kind(study, Model.read(study, record))
    # A store may be anyone's, so its word is taken only for the options of a training command.
    call = stored_call(record)
    if call.feature.name != opened.kind.trainer:
        raise WorkbenchError(
            f"The {record.kind} {name!r} was not trained on a corpus, so it is not made again.",
            f"The store says that it came from: {call}",
        )
    if record.corpus is None:
        raise WorkbenchError(
            f"The corpus of the {record.kind} {name!r} has been removed.",
            f"Add it again, and then run: {call.changed(name=name, replace=True)}",
        )
    if opened.kind is EVALUATION:
        from workbench.features.serving.evaluation import refresh_evaluation
        from workbench.models.borrowed import Evaluation

        return refresh_evaluation(Evaluation(study, opened.model), keep=not replace)
    if opened.kind is RUN:
        from workbench.features.classify.training import refresh_run
        from workbench.models.run import Run

        return refresh_run(Run(study, opened.model), keep=not replace, yes=yes)
    call = call.changed(corpus=record.corpus, name=name, replace=True)
    left_open = {name for name in call.feature.options if call.value(name) is None}
    left_open.add("stop_list")  # Its words were kept, so that no file is read unasked.
    left_open.add("encoder")  # The name that was typed may be a path from another folder.
    settled = {name: value for name, value in opened.settled_options.items() if name in left_open}
    return with_changes(study, downloads="never").run(call, settled=settled)


def _find(study: Study, name: str, kind: str | None) -> ModelRecord:
    records = all_models(study.store, kind)
    found = [record for record in records if record.name == name]
    if not found:
        names = (record.name for record in records)
        raise unknown(kind or "model", name, names, "This store has none.")
    if len(found) > 1:
        kinds = " or --kind ".join(record.kind for record in found)
        raise WorkbenchError(f"{name!r} names more than one model.", f"Add --kind {kinds}.")
    return found[0]
