"""Where to go from a run: its mistakes, a better setting, another run, a text of one's own."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from workbench.commands.call import Call
from workbench.commands.effects import without_consent
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.features.classify.forms import SETTINGS
from workbench.features.classify.options import SplitOptions
from workbench.models.kinds import RUN
from workbench.models.run import Run
from workbench.models.run_names import run_and_label
from workbench.models.trial import ExampleOptions
from workbench.results.keys import Key
from workbench.results.result import Action
from workbench_storage.models import ModelRecord, all_models

_TASK = ("label", "map")
_SPLIT = (*(f.name for kind in (ExampleOptions, SplitOptions) for f in fields(kind)), "seed")
_MOST_RIVALS, _FOLDS_OF_A_RIVAL = 8, 10


class Rival(NamedTuple):
    """Another run that learnt the same labels of the same corpus."""

    name: str
    accuracy: float
    is_tested_alike: bool


class NextStep(NamedTuple):
    """An action, and how the pane of next steps names it."""

    action: Action
    name: str = ""
    """In a word or two. With none, it is left to the footer and the menu."""
    meaning: str = ""
    """What follows the name where there is room."""


Plan = dict[str, list[NextStep]]
"""The next steps, by what they are for."""


def rivals_of(run: Run) -> list[Rival]:
    """The one that it was remade from, then those with its split, the newest first."""
    own = run.model.record

    def is_alike(record: ModelRecord, options: Iterable[str]) -> bool:
        return _arguments(record, options) == _arguments(own, options)

    records = [
        record
        for record in all_models(run.study.store, RUN.family)
        if record.id != own.id and record.corpus_id == own.corpus_id and is_alike(record, _TASK)
    ]
    records.sort(key=lambda r: (r.id != run.details.remade_from, not is_alike(r, _SPLIT), -r.id))
    return [
        Rival(r.name, r.summary["accuracy"], is_alike(r, _SPLIT) and r.revision == own.revision)
        for r in (records[:_MOST_RIVALS] if run.corpus and run.label is None else ())
    ]


def editions_of(name: str, study: Study) -> list[tuple[int, int]]:
    """Whatever changes when a run is replaced, or has a threshold stored; empty if it has gone."""
    records = all_models(study.store, RUN.family)
    whole, _ = run_and_label(name, [record.name for record in records])
    return [(record.id, record.rewrites) for record in records if record.name == whole]


def comparisons(run: Run, part: str = "test", rivals: list[Rival] | None = None) -> list[Action]:
    """The likeliest has the key, and the menu has the others."""
    return [
        Action(
            None if place else Key.COMPARE,
            f"compare with {rival.name}",
            call_named("compare", first=rival.name, second=run.name, part=part),
        )
        for place, rival in enumerate(rivals_of(run) if rivals is None else rivals)
    ]


def tuning(run: Run) -> list[Action]:
    if not _can_learn(run) or (parameter := run.recipe.parameter) is None:
        return []
    return [Action(Key.TUNE, f"tune {SETTINGS[parameter]}", call_named("tune", run=run.name))]


def next_steps(run: Run, part: str, rivals: list[Rival]) -> Plan:
    return {
        "look": [*_looking(run, part)],
        "improve": [*_improving(run, part, rivals)],
        "use": [*_using(run.whole)],
    }


def _looking(run: Run, part: str) -> Iterator[NextStep]:
    if run.corpus:
        mistakes = Action(Key.MISTAKES, "read mistakes", _on(run, "errors", part=part))
        yield NextStep(mistakes, "mistakes", "and the words behind them")
        slices = Action(None, "where the mistakes concentrate", _on(run, "slices", part=part))
        yield NextStep(slices, "weak spots", "where mistakes gather")
        yield NextStep(Action(None, "each document's part of the split", _on(run, "parts")))
    if run.corpus and "trained" in run.details.facts and not run.folds:
        drift = Action(None, "words that have drifted since training", _on(run.whole, "drift"))
        yield NextStep(
            drift, "" if run.whole.is_trained_here else "drift", "words that have changed"
        )
    if _can_learn(run):
        suspects = Action(Key.SUSPECTS, "suspect labels", _on(run, "suspects"))
        yield NextStep(suspects, "suspect labels", "to accept or reject")
    if run.is_delta:
        habits = Action(Key.FEATURES, "top features", _on(run, "weights"))
        yield NextStep(habits, "habits", "words used more, and less")
    elif run.has_weights:
        features = Action(Key.FEATURES, "top features", _on(run, "weights"))
        yield NextStep(features, "top features", "of each class")
        yield NextStep(Action(None, "weights θ", _on(run, "theta")))
    if _can_learn(run):
        yield NextStep(Action(Key.VECTORS, "vectors X", _on(run, "feature-matrix")))
    yield NextStep(Action(None, "every prediction, to export", _on(run, "predictions", part=part)))
    yield NextStep(Action(None, "confusion matrix", _on(run, "confusion", part=part)))
    yield NextStep(
        Action(None, "how far to trust its confidence", _on(run, "reliability", part=part))
    )
    if "dev_accuracy" in run.details.facts:
        other = "dev" if part == "test" else "test"
        scores = _on(run, "scores", part=other)
        yield NextStep(Action(Key.SCORES, f"{other} scores", scores, "replace"))


def _improving(run: Run, part: str, rivals: list[Rival]) -> Iterator[NextStep]:
    for tune in tuning(run):
        yield NextStep(tune, tune.label, "out of fold" if run.folds else "on the dev documents")
    if _can_learn(run.whole):
        threshold = Action(Key.THRESHOLD, "threshold", _on(run, "threshold"))
        yield NextStep(threshold, "threshold", "of precision and recall")
    if _can_learn(run) and not run.recipe.learner.tunes_encoder:
        curve = Action(Key.LEARNING, "learning curve", _on(run, "learning-curve"))
        yield NextStep(curve, "learning curve", "would labels help?")
    if _can_learn(run):
        variant = Action(Key.TRAIN, "train a variant", _variant(run), "form")
        yield NextStep(variant, "train", "a variant")
        if not run.recipe.encoder:
            encoded = _with_model(run, "encoder")
            yield NextStep(Action(None, "train with a pretrained encoder", encoded, "form"))
    for each in comparisons(run, part, rivals) or _training_a_rival(run):
        yield NextStep(each, "compare" if each.key else "", each.label.removeprefix("compare "))


def _using(run: Run) -> Iterator[NextStep]:
    if run.is_imported:
        return
    typing = Action(Key.TYPE, "type a text", _on(run, "predict"))
    yield NextStep(typing, "type a text", "and watch it decide")
    if run.corpus and run.is_delta:
        disputed = Action(Key.DOCUMENTS, "disputed documents", _on(run, "predict", unseen=True))
        yield NextStep(disputed, "disputed", "texts, and who is nearest")
    if run.corpus:
        applying = call_named("apply", model=run.name, corpus=run.corpus)
        yield NextStep(Action(Key.APPLY, "apply", applying, "form"), "apply", "it, as a field")
    yield NextStep(Action(None, "label the texts of a file", _on(run, "predict"), "form"))
    name = unused_name(f"{run.whole.name}-tested", run.study.names(RUN.family))
    testing = Action(None, "test on other documents", _on(run.whole, "evaluate", name=name), "form")
    yield NextStep(testing, "evaluate", "on other documents")
    if run.is_linear:
        export = Action(None, "export to a model file", _exporting(run.whole), "form")
        yield NextStep(export, "export model", "as one file")


def _exporting(run: Run) -> Call:
    return _on(run, "export-model", path=Path(f"{run.name.replace('/', '-')}.model"))


def _can_learn(run: Run) -> bool:
    return bool(run.corpus) and run.is_trained_here


def _on(run: Run, command: str, **options: Any) -> Call:
    return call_named(command, run=run.name, **options)


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    used = set(taken)
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name not in used)


def _variant(run: Run) -> Call:
    """Its own options under a new name, for the user to change."""
    name = unused_name(run.name, run.study.names(RUN.family))
    call = call_named("train", **run.model.record.call.get("arguments", {}))
    return without_consent(call.changed(corpus=run.corpus, name=name))


def _training_a_rival(run: Run) -> list[Action]:
    """The form for another model, on the same documents and split."""
    if not _can_learn(run):
        return []
    model = "logistic" if run.recipe.learner.is_naive_bayes else "multinomial-nb"
    model = "nb-logistic" if run.recipe.encoder or run.is_delta else model
    return [Action(Key.COMPARE, "compare with a new run", _with_model(run, model), "form")]


def _with_model(run: Run, model: str) -> Call:
    name = unused_name(f"{run.corpus}-{model}", run.study.names(RUN.family))
    same = {k: v for k, v in _arguments(run.model.record, _SPLIT).items() if v is not None}
    if run.is_delta and run.folds and not same.keys() & {"folds", "split"}:
        same["folds"] = min(run.folds, _FOLDS_OF_A_RIVAL)  # It too then tests every document.
    return call_named("train", corpus=run.corpus, name=name, model=model, **same)


def _arguments(record: ModelRecord, options: Iterable[str]) -> dict[str, Any]:
    return {name: record.call.get("arguments", {}).get(name) for name in options}
