"""The numbers inside a run: the matrix X of its documents, and the weights θ. z = θ·x."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.effects import Writes, effects
from workbench.commands.options import Overwrite
from workbench.corpus.study import Study
from workbench.features.classify.explanations import explaining
from workbench.features.classify.options import RunName
from workbench.features.classify.training_set import usage
from workbench.features.classify.weighting import require_weights
from workbench.files.writing import new_file
from workbench.models.run import Run
from workbench.models.run_network import outputs_of
from workbench.models.run_words import extras_of
from workbench.models.stored_model import left_out
from workbench.models.trial import FINAL
from workbench.results.columns import DOCUMENT, UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import ColumnParts, Places, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Bools, Floats, Ints, owners
from workbench_analysis.classify.splits import DEV, TEST
from workbench_data.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench_analysis.classify.classifier import Classifier
    from workbench_analysis.matrices.sparse import Matrix

Fold = Annotated[
    int | None,
    About(
        "After cross-validation, the model that this fold tested, and not the final one.",
        least=1,
        unset="the final model",
    ),
]

_LABEL, _FEATURE, _KIND = (ResultColumn(name, str) for name in ("label", "feature", "kind"))
_COLUMN = ResultColumn("column", int, UNGROUPED)


@dataclass(frozen=True)
class FeatureMatrix:
    """For Python: X as a scipy CSR array, or numpy's after a projection, and what each row is."""

    x: "Matrix"
    labels: Sequence[str]
    documents: Ints


@effects(Writes("npz"))
def feature_matrix(
    study: Study,
    run: RunName,
    *,
    part: Literal["train", "dev", "test"] = "train",
    fold: Fold = None,
    npz: Annotated[Path | None, About(label="Also save for scipy", fold=MORE)] = None,
    overwrite: Overwrite = False,
) -> Result:
    """The matrix X that a run's model saw: each document's feature vector, with its label.

    Column 0 is the 1 that the bias multiplies. Words and n-grams give a row for each cell that is
    not 0. Class frequencies and an SVD give a row for each document.

    Args:
        part: Which documents.
        npz: Also write X to this file, which scipy.sparse.load_npz reads.

    Example:
        workbench train tweets --name sums --preset tweet-frequencies --replace
        workbench feature-matrix sums --part test
    """
    opened = Run.open(study, run)
    opened.require_documents()
    fit = _fit_of(opened, fold)
    if part == "train" and not opened.trained_on(fit).any():
        part = "test"  # An evaluation has no other.
    classifier, wanted = opened.classifier(fit), _members(opened, part, fold)
    present, places = opened.rows_of(opened.documents[wanted])
    if not len(places):
        raise opened.all_gone(len(present), f"has in its {part} part")
    words = opened.words(places)
    extras = extras_of(opened.selection, places, opened.recipe, np.diff(words.document_bounds))
    outputs = outputs_of(opened, fit, study, opened.selection, places)
    x = classifier.design_matrix(classifier.count(words, extras, study.progress).beside(outputs))
    labels = opened.names(opened.labels[wanted][present])
    matrix = FeatureMatrix(x, labels, opened.documents[wanted][present])
    if npz:
        _save(matrix, npz, overwrite=overwrite)

    is_dense = isinstance(x, np.ndarray)
    nonzero = int(np.count_nonzero(x if isinstance(x, np.ndarray) else x.data))
    total, parts = (_by_document if is_dense else _by_cell)(matrix, classifier)
    height, width = x.shape
    here = Call(feature_matrix, run=run, fold=fold)
    names = [name for name in ("train", "dev", "test") if _in_part(opened, name, fold).any()]
    following = names[(names.index(part) + 1) % len(names)]
    actions = [Action(Key.NEXT, f"next part: {following}", here.changed(part=following), "replace")]
    weights = Action(Key.FEATURES, "features' weights θ", Call(theta, run=run, fold=fold))
    layout = "a row for each document" if is_dense else "a row for each cell that is not 0"
    meaning = "Its product with `theta` is each document's score z."
    if opened.is_delta:
        meaning = "Its values are the words' rates, which Delta turns into z-scores."
    has_theta = opened.has_weights and not opened.is_delta
    return Result(
        {"run": run, "part": part, "documents": height, "columns": width, "nonzero": nonzero},
        list(parts),
        _rows(total, parts, lambda row: explaining(opened, row["document"])),
        definition=f"X, with {layout}. {meaning}",
        notices=opened.model.notices + left_out(int((~present).sum()), "document"),
        headline=f"{part}: {height:,} × {width:,}, {percent(1 - nonzero / height / width)} zeros",
        actions=[*actions * (following != part), *[weights] * has_theta],
        view=matrix,
    )


def theta(study: Study, run: RunName, *, fold: Fold = None) -> Result:
    """A run's weights θ, one for each column of its feature matrix, so that z = θ·x.

    With two classes, the sigmoid of z is the probability of the second. With more, each class has
    its own θ, and the probabilities are the softmax of their scores, before any calibration.
    Each of several labels has its own θ and its own sigmoid.

    Example:
        workbench train tweets --name sums --preset tweet-frequencies --replace
        workbench theta sums
    """
    opened = Run.open(study, run)
    require_weights(opened)
    if opened.is_delta:
        raise WorkbenchError("Delta has no weights θ.", "`weights` gives each class's z-scores.")
    classifier, classes = opened.classifier(_fit_of(opened, fold)), opened.classes
    weights = classifier.theta
    is_binary = weights.shape[1] == 1
    parts = _column_parts(classifier, np.arange(len(weights)))
    for code, name in enumerate(["theta"] if is_binary else [f"theta({c})" for c in classes]):
        column = ResultColumn(name, float, "+.6g", caption=name.replace("theta", "θ"))
        parts[column] = weights[:, code].__getitem__

    def opens(row: Row) -> Call | None:
        if row["kind"] not in ("words", "characters"):
            return None
        return Call(usage, run=run, word=row["feature"], characters=row["kind"] == "characters")

    formula = _formula(classifier)
    vectors = Action(Key.VECTORS, "vectors X", Call(feature_matrix, run=run, fold=fold))
    return Result(
        {"run": run, "model": classifier.recipe.describe_model()}
        | ({"towards": classes[1]} if is_binary else {}),
        list(parts),
        _rows(len(weights), parts, opens),
        definition=(
            f"{formula}, where x is a row of `feature-matrix`. For Bernoulli Naive Bayes a weight "
            "is what a feature adds by being present, and the bias holds what all add when absent."
        ),
        headline=formula,
        bar="theta" if is_binary else None,
        actions=[vectors] if opened.corpus else [],
    )


def _formula(classifier: "Classifier") -> str:
    if classifier.decision.several:
        return "P(label) = sigmoid(θ·x of that label)"
    classes, raw = classifier.classes, " before calibration" if classifier.calibration else ""
    if len(classes) == 2:
        return f"P({classes[1]}) = sigmoid(θ·x){raw}"
    return f"P = softmax(θ·x of each class){raw}"


def _fit_of(run: Run, fold: int | None) -> str:
    if fold is None:
        return FINAL
    if fold > run.folds:
        remedy = f"Give one up to {run.folds}." if run.folds else "Leave out --fold."
        raise WorkbenchError(f"The run {run.name!r} has no fold {fold}.", remedy)
    return f"fold{fold - 1}"


def _in_part(run: Run, part: str, fold: int | None) -> Bools:
    if part == "train":
        return run.trained_on(_fit_of(run, fold))
    if run.folds:
        return ~run.trained_on(_fit_of(run, fold)) & (part == "test")
    return np.asarray(run.roles == (DEV if part == "dev" else TEST))


def _members(run: Run, part: str, fold: int | None) -> Bools:
    if (members := _in_part(run, part, fold)).any():
        return members
    if run.folds and part == "test":
        raise WorkbenchError(
            f"Each fold of {run.name!r} was tested by a model with features of its own.",
            f"Give --fold, from 1 to {run.folds}.",
        )
    raise WorkbenchError(f"The run {run.name!r} has no {part} part.", "Omit --part.")


def _by_document(matrix: FeatureMatrix, classifier: "Classifier") -> tuple[int, ColumnParts]:
    x = np.asarray(matrix.x)
    parts = _row_parts(matrix, lambda places: places)
    for column, (name, _) in enumerate(classifier.describe_columns(np.arange(x.shape[1]))):
        parts[ResultColumn(name, float, ".6g")] = x[:, column].__getitem__
    if not classifier.recipe.learner.votes and classifier.theta.shape[1] == 1:
        z: Floats = x @ classifier.theta[:, 0]
        parts[ResultColumn("z", float, "+.4f", caption="z = θ·x")] = z.__getitem__
    return len(x), parts


def _by_cell(matrix: FeatureMatrix, classifier: "Classifier") -> tuple[int, ColumnParts]:
    x = matrix.x
    assert not isinstance(x, np.ndarray)

    def rows_at(places: Places) -> Ints:
        cells = np.arange(*places.indices(x.nnz)) if isinstance(places, slice) else places
        return owners(x.indptr, cells.astype(x.indptr.dtype))

    parts = _row_parts(matrix, rows_at) | _column_parts(classifier, x.indices)
    return x.nnz, parts | {ResultColumn("value", float, ".6g"): x.data.__getitem__}


def _row_parts(
    matrix: FeatureMatrix, rows_at: Callable[[Places], Places]
) -> dict[ResultColumn, Any]:
    labels = np.array(matrix.labels, object)
    return {
        DOCUMENT: lambda places: matrix.documents[rows_at(places)],
        _LABEL: lambda places: labels[rows_at(places)].tolist(),
    }


def _column_parts(classifier: "Classifier", columns: Ints) -> dict[ResultColumn, Any]:
    """Names are spelled out only for the rows that are read."""

    def described(half: int, places: Places) -> list[str]:
        return [pair[half] for pair in classifier.describe_columns(columns[places])]

    return {
        _COLUMN: columns.__getitem__,
        _FEATURE: partial(described, 0),
        _KIND: partial(described, 1),
    }


def _rows(total: int, parts: ColumnParts, opens: Callable[[Row], Call | None]) -> Rows:
    def fetch(indices: Sequence[int]) -> list[Row]:
        columns = (part(np.asarray(indices)) for part in parts.values())
        lists = (each.tolist() if isinstance(each, np.ndarray) else each for each in columns)
        rows = [Row(zip(parts, values, strict=True)) for values in zip(*lists, strict=True)]
        for row in rows:
            row.opens = opens(row)
        return rows

    return Rows.by_column(total, fetch, parts)


def _save(matrix: FeatureMatrix, path: Path, *, overwrite: bool) -> None:
    """As scipy's save_npz has it, with each row's label and document besides."""
    from scipy import sparse

    x = sparse.csr_array(matrix.x)
    cells = {"format": "csr", "data": x.data, "indices": x.indices, "indptr": x.indptr}
    with new_file(path, overwrite=overwrite) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file, **cells, shape=x.shape, labels=matrix.labels, documents=matrix.documents
        )
