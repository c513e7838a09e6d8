"""Accuracy as a model's parameter varies, for one pipeline or several."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from decimal import Decimal
from operator import itemgetter
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import described
from workbench.commands.call import Call
from workbench.commands.options import CorpusName
from workbench.commands.parser import shell_words
from workbench.commands.python_forms import PythonForm
from workbench.commands.signature import About, feature_of
from workbench.corpus.study import Study
from workbench.features.classify.examples import Examples
from workbench.features.classify.forms import SETTINGS, SWEEP_FORM
from workbench.features.classify.options import RecipeOptions, RunName, SplitOptions, TuneBy
from workbench.features.classify.partition import Partition
from workbench.features.classify.python_forms import Values
from workbench.features.classify.report import ConfusionCells
from workbench.features.classify.training import (
    parameter_of,
    partition_like,
    recipe_today,
    retrain,
    train,
)
from workbench.models.run import Run
from workbench.models.trial import ExampleOptions
from workbench.results.columns import ResultColumn
from workbench.results.panels import Panel
from workbench.results.plot import Plot, Series
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.classify.learners import GRIDS, WHOLE_NUMBERS
from workbench_analysis.classify.metrics import Confusion
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Aim, Targets, achieved, are_sets, is_right
from workbench_data.errors import WorkbenchError, unknown

MOST_VALUES = 1000
_BASE = "base"
_MOST_CLASSES_PREVIEWED = 40
_CAPTIONS = {"accuracy": "accuracy", "macro_f1": "macro F1"}

TriedValues = Annotated[Values, About(label="Values to try", unset="the usual range")]


@dataclass(frozen=True)
class Tuning:
    """What the page of a sweep needs."""

    parameter: str
    aim: Aim
    training: Callable[[Row], Call]
    """The call that trains with a row's value."""

    @property
    def measure(self) -> str:
        """The column that says which value is best."""
        return self.aim.replace("-", "_")

    def setting(self, row: Mapping[str, Any]) -> str:
        return f"{SETTINGS[self.parameter]} = {row[self.parameter]:g}"


def _variant_text(changes: Mapping[str, Any]) -> str:
    """The reverse of `_changes`."""
    feature, words = feature_of(sweep), []
    for name, value in feature.checked(dict(changes)).items():
        option = feature.options[name]
        text = ",".join(value) if option.many else value
        words.append(option.switch(value) if option.type is bool else f"{option.flag}={text}")
    return shlex.join(word.removeprefix("--") for word in words)


_VARIANTS = PythonForm(
    "Mapping[str, Any] | Iterable[Mapping[str, Any]]",
    'dicts of options, such as [{"stem": True}, {"ngrams": (1, 2)}]',
    _variant_text,
)


@described(SWEEP_FORM)
def sweep(
    study: Study,
    corpus: CorpusName,
    *,
    values: Values = None,
    variant: Annotated[Sequence[str], About(python=_VARIANTS)] = (),
    on_test: bool = False,
    tune_by: TuneBy = "accuracy",
    recipe: RecipeOptions,
    examples: ExampleOptions,
    splitting: SplitOptions,
) -> Result:
    """Accuracy on the dev documents at each value of alpha, C, k or MFW, with the best marked.

    It takes the options of `train`. Where the split has no dev part, one is set aside from the
    training documents. With --folds, each value is scored out of fold.

    Args:
        values: A list such as 0.1,1,10, or FIRST:LAST:STEP. Each parameter has a default range.
        variant: Another pipeline for the same plot, as changed options: 'stem stop-words=nltk'.
        on_test: Score on the test documents. The best accuracy is then no fair estimate.

    Example:
        workbench sweep movie-sentences --preset count-vectorizer --variant ngrams=1-2
    """
    variants = {text or _BASE: _changes(text) for text in ("", *variant)}
    options = {name: replace(recipe, **changes) for name, changes in variants.items()}
    language = study.select(corpus).language
    parameter = _parameter([each.recipe(language) for each in options.values()])
    grid = _values(values, parameter) if values else GRIDS[parameter]
    for value in grid:
        recipe.recipe(language).with_parameter(value).check()

    def partitions() -> Iterator[tuple[str, Partition]]:
        for name, chosen in options.items():
            gathered = Examples.gather(
                study, corpus, examples, chosen.recipe(language), is_general=chosen.is_general
            )
            yield name, Partition(gathered, splitting)

    def training(row: Row) -> Call:
        chosen = options[row["pipeline"]]
        name = f"{corpus}-{chosen.recipe(language).model}"
        settings = asdict(chosen) | {parameter: row[parameter]} | asdict(examples)
        return Call(train, corpus=corpus, name=name, **settings, **asdict(splitting))

    base = options[_BASE].recipe(language)
    return _swept(
        study, partitions(), base, grid, Tuning(parameter, tune_by, training), on_test=on_test
    )


def tune(
    study: Study, run: RunName, *, values: TriedValues = None, tune_by: TuneBy = "accuracy"
) -> Result:
    """Find the best alpha, C, k or MFW for a stored run: a sweep with its own recipe and split.

    `retrain RUN --value BEST --name NEW` then trains with it, and `compare` shows what it gained.

    Args:
        values: A list such as 0.1,1,10, or FIRST:LAST:STEP. Each parameter has a default range.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench tune nb
    """
    opened = Run.open(study, run)
    parameter, recipe = parameter_of(opened), recipe_today(opened, reread=False)
    own = getattr(recipe, parameter)
    grid = _values(values, parameter) if values else sorted({*GRIDS[parameter], own})
    for value in grid:
        recipe.with_parameter(value).check()

    def training(row: Row) -> Call:
        return Call(retrain, run=run, name=f"{run}-tuned", value=row[parameter])

    partitions = [(run, partition_like(opened, study, recipe))]
    tuning = Tuning(parameter, tune_by, training)
    result = _swept(study, partitions, recipe, grid, tuning)
    result.summary["own"], result.formats = own, {**result.formats, "own": "g"}
    if study.interactive and own in grid:
        figure = percent(result.rows[grid.index(own)][tuning.measure])
        result.lead = [f"{run} has {SETTINGS[parameter]} = {own:g}, which gets {figure} here."]
    return result


def _swept(
    study: Study,
    partitions: Iterable[tuple[str, Partition]],
    base: Recipe,
    grid: Sequence[float],
    tuning: Tuning,
    *,
    on_test: bool = False,
) -> Result:
    parameter, part = tuning.parameter, "test" if on_test else "dev"
    measure, caption = tuning.measure, _CAPTIONS[tuning.measure]
    rows: list[Row] = []
    notices: list[str] = []
    for name, partition in partitions:
        notices += [*partition.examples.notices, *partition.works.notices]
        part = "folds" if partition.folds else part
        labels, predictions = _predictions(partition, grid, on_test)
        own = [
            _row(partition.examples, labels, said, {"pipeline": name, parameter: value}, tuning)
            for value, said in zip(grid, predictions, strict=True)
        ]
        max(own, key=itemgetter(measure))["best"] = True
        rows += own
    bests = [row for row in rows if row["best"]]
    best = max(bests, key=itemgetter(measure))
    if part != "dev":
        where = "the test documents (--on-test)" if part == "test" else "every fold"
        notices.append(f"The best value is chosen on {where}, so its {caption} is too hopeful.")
    lead: Sequence[Block] = _each_best(bests, tuning) if study.interactive else [bests]
    # On the screen, a column or a setting that never varies is left out.
    constant = {"pipeline": len(bests) == 1, "best": len(grid) == 1}
    names = [name for name in rows[0] if not (study.interactive and constant.get(name))]
    winner = best["pipeline"] if len(grid) == 1 < len(bests) else tuning.setting(best)
    if study.interactive and _is_still_rising(rows, best, measure):
        notices.append("The best is at the end of the values tried. Options can try further ones.")
    captions = {parameter: SETTINGS[parameter], **_CAPTIONS}
    return Result(
        {"scored_on": part, "parameter": parameter, "best": best[parameter]}
        | {name: best[name] for name in ("pipeline", "accuracy", "macro_f1", "correct", "tested")}
        | {"base": base.describe()},
        [ResultColumn(name, caption=captions.get(name, "")) for name in names],
        Rows.of(rows),
        definition=f"The best is the first value with the highest {caption}.",
        notices=list(dict.fromkeys(notices)),
        headline=f"best on {part}: {winner}, {percent(best[measure])}"
        + ("" if tuning.aim == "accuracy" else f" {caption}"),
        formats={"accuracy": ".2%", "macro_f1": ".2%", parameter: "g", "best": "g"},
        start=rows.index(best),
        lead=lead if len(grid) > 1 else [],
        plot=_plot(rows, tuning, f"{caption} on {part}"),
        view=tuning,
    )


def _row(
    examples: Examples, labels: Targets, said: Targets, setting: dict[str, Any], tuning: Tuning
) -> Row:
    classes, correct = examples.classes, int(is_right(labels, said).sum())
    figures = {
        "correct": correct,
        "tested": len(labels),
        "accuracy": correct / len(labels),
        "macro_f1": achieved("macro-f1", labels, said, len(classes)),
        "best": False,
    }

    def preview() -> list[Panel]:
        cells = ConfusionCells(classes, Confusion.of(labels, said, len(classes)).counts)
        return [Panel(f"confusion matrix at {tuning.setting(setting)}", view=cells)]

    has_matrix = len(classes) <= _MOST_CLASSES_PREVIEWED and not are_sets(labels)
    is_shown = has_matrix and examples.study.interactive
    return Row(setting | figures, preview=preview if is_shown else None)


def _is_still_rising(rows: list[Row], best: Row, measure: str) -> bool:
    curve = [row for row in rows if row["pipeline"] == best["pipeline"]]
    ends = [curve[:2], curve[:-3:-1]] if len(curve) > 2 else []
    return any(end is best and end[measure] > inner[measure] for end, inner in ends)


def _each_best(bests: list[Row], tuning: Tuning) -> list[str]:
    """In a line, since the plot needs the screen."""
    each = (f"{r['pipeline']} {percent(r[tuning.measure])} ({tuning.setting(r)})" for r in bests)
    return [" · ".join(each)] if len(bests) > 1 else []


def _plot(rows: list[Row], tuning: Tuning, y_label: str) -> Plot:
    """A curve for each pipeline or, at a single value, the pipelines side by side."""
    parameter, measure = tuning.parameter, tuning.measure
    names = list(dict.fromkeys(row["pipeline"] for row in rows))
    if len(names) == len(rows):
        points = Series(y_label, range(len(rows)), [row[measure] for row in rows], "points")
        return Plot("pipeline", y_label, [points], x_names=names)

    def coordinates(some: list[Row]) -> tuple[list[float], list[float]]:
        return [row[parameter] for row in some], [row[measure] for row in some]

    curves = [Series(n, *coordinates([r for r in rows if r["pipeline"] == n])) for n in names]
    marks = Series("best", *coordinates([row for row in rows if row["best"]]), "points")
    return Plot(parameter, y_label, [*curves, marks], log_x=parameter == "c")


def _predictions(
    partition: Partition, grid: Sequence[float], on_test: bool
) -> tuple[Targets, list[Targets]]:
    """The labels of the held-out documents, and what is said of them at each value."""
    examples, (splits, _) = partition.examples, partition.splits()
    if not on_test and not partition.folds:
        split = partition.with_dev(splits[0])
        splits = [split._replace(test=split.dev)]
    experiment = examples.experiment
    by_split = [experiment.sweep(grid, split.train, split.test) for split in splits]
    labels = np.concatenate([examples.targets[split.test] for split in splits])
    return labels, [np.concatenate(each) for each in zip(*by_split, strict=True)]


def _parameter(recipes: Sequence[Recipe]) -> str:
    parameter, *others = {recipe.parameter for recipe in recipes}
    if parameter is None or others:
        raise WorkbenchError(
            "A sweep needs models with the same one of alpha, C, k and MFW.",
            "Sweep each --model by itself.",
        )
    return parameter


def _changes(variant: str) -> dict[str, Any]:
    """'stem stop-words=nltk no-case' as typed options."""
    known, changes = [field.name for field in fields(RecipeOptions)], dict[str, Any]()
    for word in shell_words(variant):
        flag, equals, text = word.removeprefix("--").partition("=")
        name = flag.removeprefix("no-").replace("-", "_")
        if name not in known:
            raise unknown("pipeline option", flag, (each.replace("_", "-") for each in known))
        option = feature_of(sweep).options[name]
        if bool(equals) == (option.type is bool):
            example = flag if equals else f"{flag}=VALUE"
            raise WorkbenchError(f"The variant {variant!r} is unclear.", f"Write {example}.")
        if option.type is bool:
            changes[name] = not flag.startswith("no-")
        else:
            changes[name] = option.checked(text.split(",") if option.many else text)
    return changes


def _values(text: str, parameter: str) -> list[float]:
    hint = f"Give up to {MOST_VALUES:,} values, as 0.1,1,10 or as FIRST:LAST:STEP, like 0.1:3:0.1."
    try:
        if ":" in text:
            first, last, step = map(Decimal, text.split(":"))
            count = min(int((last - first) / step) + 1, MOST_VALUES + 1)
            values = [float(first + step * index) for index in range(count)]
        else:
            values = list(map(float, text.split(",")))
    except (ValueError, ArithmeticError):
        values = []
    if not 0 < len(values) <= MOST_VALUES:
        raise WorkbenchError(f"--values cannot be {text!r}.", hint)
    if (is_whole := parameter in WHOLE_NUMBERS) and not all(each.is_integer() for each in values):
        example = "1:15:2" if parameter == "k" else "100:1000:100"
        raise WorkbenchError(
            f"{SETTINGS[parameter]} is a whole number.", f"Give, for example, --values {example}."
        )
    return sorted({int(value) if is_whole else value for value in values})
