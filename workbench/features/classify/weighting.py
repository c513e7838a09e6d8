"""What a run has learnt: its weightiest features, and its table of class frequencies."""

from functools import partial
from itertools import chain
from typing import Annotated, Literal

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.options import Positive
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.features.classify.explanations import ClassName
from workbench.features.classify.habits import habits
from workbench.features.classify.options import RunName
from workbench.features.classify.training_set import usage
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import Floats, Ints, ranges
from workbench_analysis.classify.targets import memberships
from workbench_analysis.growing import Growing, Numbering
from workbench_analysis.text.collation import dictionary_ranks
from workbench_analysis.threads import interruptibly
from workbench_data.errors import WorkbenchError

_MOST_PANELS, _TITLE_CELLS = 40, 30
_A_NETWORK_ALONE = (
    "This run has a network alone, in which no word has a weight of its own.",
    "`explain` estimates what each word adds to one text.",
)
_BESIDE_AN_ENCODER = "These are only the n-grams. `explain` shows what the encoder adds in a text."


def weights(
    study: Study,
    run: RunName,
    *,
    label: ClassName = None,
    top: Annotated[Positive, About(label="For each class")] = 20,
    by: Annotated[Literal["weight", "log-probability"], About(label="Rank by")] = "weight",
    kind: Annotated[
        Literal["words", "characters"] | None, About(label="N-grams of", unset="both")
    ] = None,
) -> Result:
    """The features that speak most strongly for each class.

    For Naive Bayes the weight is the log-odds: log P(feature | class), less the mean of the same
    for the other classes. For Delta it is the class's mean z-score, and the words that the class
    uses least are listed too.

    Args:
        label: Only this class.
        top: How many for each class.
        by: Rank Naive Bayes by its log-odds, or by log P(feature | class) alone.
        kind: Only word n-grams, or only character n-grams.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench weights nb --label neg
    """
    opened = Run.open(study, run)
    if opened.is_linear and not opened.has_weights:
        return _only_classes(opened)
    require_weights(opened)
    is_bayes = _has_log_probabilities(opened)
    if by == "log-probability" and not is_bayes:
        model = "A model of several labels" if opened.whole.details.several else opened.recipe.model
        raise WorkbenchError(f"{model} has no log-probabilities.", "Leave out --by.")
    if opened.is_delta:
        return habits(opened, label, top, kind)
    codes = range(len(opened.classes)) if label is None else [opened.class_code(label)]
    by_class = [strongest(opened, code, top, kind, by) for code in codes]
    here, columns = study.current, ["label", "feature", "kind", "weight"]
    actions = [Action(Key.ALL, "all classes", here.changed(label=None), "replace")] if label else []
    if is_bayes:
        columns.append("log_probability")
        other = "log-probability" if by == "weight" else "weight"
        actions.append(Action(Key.BY, f"by {other}", here.changed(by=other), "replace"))
    if opened.recipe.words and opened.recipe.characters:
        kinds = here.cycled("kind", (None, "words", "characters"))
        actions.append(Action(Key.NGRAM, f"n-grams: {kind or 'all'}", kinds, "replace"))
    actions.append(Action(Key.MORE, "more", here.changed(top=top * 2), "replace"))
    actions.append(Action(None, "all the weights θ", call_named("theta", run=run)))
    names = short_names(opened.classes, _TITLE_CELLS)
    has_panels = study.interactive and 1 < len(by_class) <= _MOST_PANELS and by_class[0]
    return Result(
        {"run": run, "model": opened.recipe.describe_model()},
        columns,
        Rows.of(chain.from_iterable(by_class)),
        definition=(
            "log-odds = log P(feature | class) - the mean of that for the other classes."
            if is_bayes
            else "What a feature's value adds to the log odds of the label."
            if opened.whole.details.several
            else "The model's own coefficients, taken back through any projection."
        ),
        notices=[_BESIDE_AN_ENCODER] if opened.recipe.encoder else [],
        empty=f"The run has no {kind} among its features.",
        headline=opened.recipe.describe_model(),
        bar="weight",
        panels=[_panel(*each, by) for each in zip(names, by_class, strict=True)]
        if has_panels
        else (),
        actions=actions,
    )


def require_weights(run: Run) -> None:
    run.require_classifier()
    if not run.is_linear:
        raise WorkbenchError("kNN has no weights.", "`nearest` shows the neighbours that vote.")
    if not run.has_weights:
        raise WorkbenchError(*_A_NETWORK_ALONE)


def _only_classes(run: Run) -> Result:
    """All that can be shown of a network without loading it."""
    return Result(
        {"run": run.name, "model": run.recipe.describe_model()},
        ["label"],
        Rows.of({"label": name} for name in run.classes),
        notices=[" ".join(_A_NETWORK_ALONE)],
        headline=run.recipe.describe_model(),
        actions=[Action(Key.TYPE, "type a text", call_named("predict", run=run.name))],
    )


def _has_log_probabilities(run: Run) -> bool:
    """For several labels, Naive Bayes keeps only each one's log-odds."""
    return run.recipe.learner.is_naive_bayes and not run.whole.details.several


def strongest(run: Run, code: int, top: int, kind: str | None, by: str = "weight") -> list[Row]:
    """The features that speak most for one class."""
    classifier = run.classifier()
    candidates = classifier.features_of_kind(kind)
    values = {"weight": classifier.class_weights(code)}
    if _has_log_probabilities(run):
        values["log_probability"] = classifier.log_probabilities(code)
    best = candidates[_highest(values[by.replace("-", "_")][candidates], top)]
    rows = []
    for feature, (name, unit) in zip(best.tolist(), classifier.describe(best), strict=True):
        call = Call(usage, run=run.name, word=name, characters=unit == "characters")
        row: dict[str, object] = {"label": run.classes[code], "feature": name, "kind": unit}
        row |= {column: float(each[feature]) for column, each in values.items()}
        rows.append(Row(row, opens=None if unit == "extra" else call))
    return rows


def _highest(values: Floats, top: int) -> Ints:
    """Only the leaders are sorted, as there may be hundreds of classes to do it for."""
    least = np.partition(values, -top)[-top] if top < len(values) else -np.inf
    leaders = np.flatnonzero(values >= least)
    return leaders[np.argsort(-values[leaders], kind="stable")[:top]]


def class_panel(run: Run, code: int, top: int, kind: str | None) -> Panel:
    name = short_names(run.classes, _TITLE_CELLS)[code]
    return _panel(name, strongest(run, code, top, kind), "weight")


def _panel(name: str, rows: list[Row], by: str) -> Panel:
    column = by.replace("-", "_")
    named = (
        Row(r | {"feature": feature_name(r["feature"], r["kind"])}, opens=r.opens) for r in rows
    )
    bar = column if by == "weight" else None
    return Panel(f"for {name}", ("feature", column), Rows.of(named), {column: "+.3f"}, bar)


def feature_name(name: str, kind: str) -> str:
    """A character n-gram shows its word bounds, and other kinds are told from a word too."""
    if kind == "characters":
        return f"‹{name.replace(' ', '_')}›"
    if kind == "estimate":
        return f"~{name}"
    return f"[{name}]" if kind == "extra" else name


def _class_table(run: Run) -> tuple[list[str], Ints]:
    """The words of its training documents, and their counts by class."""
    numbering, width, table = Numbering(), len(run.classes), Growing(np.int64)
    for block in run.training_blocks():
        words = block.words
        documents, labels = np.nonzero(memberships(block.labels, width))
        lengths = np.diff(words.document_bounds)[documents]
        ids = words.ids[ranges(words.document_bounds[documents], lengths)]
        cells = ids.astype(np.int64) * width + np.repeat(labels, lengths)
        own, rows = (
            np.bincount(cells, minlength=len(words.words) * width),
            numbering.of(words.words),
        )
        table.extend(np.zeros(len(numbering) * width - len(table), np.int64))
        table.values.reshape(-1, width)[rows] += own.reshape(-1, width)
    return list(numbering), table.values.reshape(-1, width)


def class_frequencies(study: Study, run: RunName) -> Result:
    """How often each word occurs in the training documents of each class.

    This is the table whose columns `train --class-frequencies` sums.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench class-frequencies nb
    """
    opened = Run.open(study, run).trainer
    classes = opened.classes
    words, table = _class_table(opened)
    ranks = partial(dictionary_ranks, words, opened.tokenisation.rules)
    order = interruptibly(
        lambda: np.lexsort((ranks(), -table.sum(axis=1))),
        partial(study.progress, "Sorting", 0, None),
    )
    columns = [
        ResultColumn(f"in {name}" if name == "word" else name, int, caption=short)
        for name, short in zip(classes, short_names(classes, 12), strict=True)
    ]

    def make(index: int) -> Row:
        word = words[order[index]]
        counts = dict(zip(columns, table[order[index]].tolist(), strict=True))
        return Row({"word": word, **counts}, opens=Call(usage, run=run, word=word), word=word)

    return Result(
        {"run": run, "tokens": dict(zip(classes, table.sum(axis=0).tolist(), strict=True))},
        ["word", *columns],
        Rows.each(len(order), make),
        definition="Occurrences in the training documents, after the run's steps.",
        headline=f"{len(order):,} words in {len(classes):,} classes",
        notices=opened.model.notices,
    )
