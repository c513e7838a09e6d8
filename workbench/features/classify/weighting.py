"""What a run has learnt: its weightiest features, and its table of class frequencies."""

from typing import Literal

import numpy as np

from workbench.commands.call import Call
from workbench.commands.options import Positive
from workbench.corpus.study import Study
from workbench.features.classify.options import RunName
from workbench.features.classify.training_set import usage
from workbench.models.run import Run
from workbench.results.keys import Key
from workbench.results.result import Action, Result, Row, Rows
from workbench_analysis.text.collation import dictionary_ranks
from workbench_data.errors import WorkbenchError


def weights(
    study: Study,
    run: RunName,
    *,
    label: str | None = None,
    top: Positive = 20,
    by: Literal["weight", "log-probability"] = "weight",
    kind: Literal["words", "characters"] | None = None,
) -> Result:
    """The features that speak most strongly for each class.

    For Naive Bayes the weight is the log-odds: log P(feature | class), less the mean of the same
    for the other classes.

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
    classifier, is_bayes = opened.classifier(), opened.recipe.learner.is_naive_bayes
    if not opened.has_weights:
        raise WorkbenchError("kNN has no weights.", "`nearest` shows the neighbours that vote.")
    if by == "log-probability" and not is_bayes:
        raise WorkbenchError(f"{opened.recipe.model} has no log-probabilities.", "Leave out --by.")
    candidates = classifier.features_of_kind(kind)
    rows = []
    for code in range(len(opened.classes)) if label is None else [opened.class_code(label)]:
        values = {"weight": classifier.class_weights(code)}
        if is_bayes:
            values["log_probability"] = classifier.log_probabilities(code)
        ranking = values[by.replace("-", "_")]
        best = candidates[np.argsort(-ranking[candidates], kind="stable")[:top]]
        for feature, (name, unit) in zip(best.tolist(), classifier.describe(best), strict=True):
            call = Call(usage, run=run, word=name, characters=unit == "characters")
            row: dict[str, object] = {"label": opened.classes[code], "feature": name, "kind": unit}
            row |= {column: float(each[feature]) for column, each in values.items()}
            rows.append(Row(row, opens=None if unit == "extra" else call))
    here, columns = study.current, ["label", "feature", "kind", "weight"]
    actions = [Action(Key.ALL, "all classes", here.changed(label=None), "replace")] if label else []
    if is_bayes:
        columns.append("log_probability")
        other = "log-probability" if by == "weight" else "weight"
        actions.append(Action(Key.BY, f"by {other}", here.changed(by=other), "replace"))
    return Result(
        {"run": run, "model": opened.recipe.describe_model()},
        columns,
        Rows.of(rows),
        definition=(
            "log-odds = log P(feature | class) - the mean of that for the other classes."
            if is_bayes
            else "The model's own coefficients, taken back through any projection."
        ),
        empty=f"The run has no {kind} among its features.",
        actions=actions,
    )


def class_frequencies(study: Study, run: RunName) -> Result:
    """How often each word occurs in the training documents of each class.

    This is the table whose columns `train --class-frequencies` sums.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench class-frequencies nb
    """
    opened = Run.open(study, run)
    training, classes = opened.training(), opened.classes
    words = training.words
    labels = np.repeat(training.labels, np.diff(words.document_bounds))
    cells = words.ids.astype(np.int64) * len(classes) + labels
    table = np.bincount(cells, minlength=len(words.words) * len(classes)).reshape(-1, len(classes))
    order = np.lexsort(
        (dictionary_ranks(words.words, opened.tokenisation.rules), -table.sum(axis=1))
    )
    columns = [f"in {name}" if name == "word" else name for name in classes]

    def make(index: int) -> Row:
        word = words.words[order[index]]
        counts = dict(zip(columns, table[order[index]].tolist(), strict=True))
        return Row({"word": word, **counts}, opens=Call(usage, run=run, word=word), word=word)

    return Result(
        {"run": run, "tokens": dict(zip(classes, table.sum(axis=0).tolist(), strict=True))},
        ["word", *columns],
        Rows.each(len(order), make),
        definition="Occurrences in the training documents, after the run's steps.",
        notices=opened.model.notices,
    )
