"""Working with an outside model: a run's split goes out, and its predictions come in."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from workbench.commands.about import About, described, folded
from workbench.commands.effects import Makes, effects
from workbench.commands.options import CorpusName, Replace
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.classify.examples import labels_of, targets_of
from workbench.features.classify.options import RunName
from workbench.features.classify.scoring import scores_of
from workbench.models.kinds import RUN
from workbench.models.label_map import parse_map
from workbench.models.run import Run
from workbench.models.saving import claim_name
from workbench.models.stored_model import all_left_out, left_out
from workbench.models.trial import ExampleOptions, RunDetails, Trial
from workbench.results.class_names import class_column
from workbench.results.columns import DOCUMENT
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import codes
from workbench_analysis.classify.label_sets import class_sizes, sets_named
from workbench_analysis.classify.splits import DEV, TRAIN
from workbench_analysis.classify.targets import are_sets, names_of
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import read_texts

if TYPE_CHECKING:
    from workbench.features.classify.outside_predictions import Outside


def parts(study: Study, run: RunName) -> Result:
    """Each document of a run with its label and its part of the split, for an outside model.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench parts nb --format csv
    """
    opened = Run.open(study, run)
    opened.require_documents()
    is_gone = opened.model.gone(opened.documents)
    ids, labels, roles = (
        each[~is_gone] for each in (opened.documents, opened.labels, opened.roles)
    )
    gone = int(is_gone.sum())
    names = {TRAIN: "train", DEV: "dev"} | ({} if opened.folds else {0: "test"})

    def part(role: int) -> str:
        return names.get(role, f"fold {role + 1}")

    def fetch(indices: Sequence[int]) -> list[Row]:
        return [
            Row(
                {
                    "document": int(ids[i]),
                    "part": part(roles[i]),
                    "label": opened.names(labels[[i]])[0],
                    "text": text,
                }
            )
            for i, text in zip(indices, read_texts(study.store, ids[list(indices)]), strict=True)
        ]

    sizes = zip(*(each.tolist() for each in np.unique(roles, return_counts=True)), strict=True)
    return Result(
        {"run": run, "parts": {part(role): size for role, size in sizes}}
        | ({"gone": gone} if gone else {}),
        [DOCUMENT, "part", class_column("label"), "text"],
        Rows(len(ids), fetch),
        notices=opened.model.notices + left_out(gone, "document"),
        empty=all_left_out(gone, "document"),
    )


@effects(Makes("run"))
@described(
    folded(
        "Columns",
        id=About(label="Document"),
        predicted=About(label="Prediction"),
        confidence=About(label="Confidence", unset="confidence, if it is there"),
        by_key=About(label="The files' own ids"),
    )
)
def import_predictions(
    study: Study,
    corpus: CorpusName,
    file: Path,
    *,
    name: str,
    examples: ExampleOptions,
    id: str = "document",
    predicted: str = "predicted",
    confidence: str | None = None,
    by_key: bool = False,
    replace: Replace = False,
) -> Result:
    """Store an outside model's predictions as a run, to browse, slice and compare like any other.

    A column p(CLASS) for every class gives it probabilities too.

    Args:
        file: A table or JSON with one row for each tested document.
        name: What to call the run.
        id: The column with the document's number, by name or by number from 1.
        predicted: The column with the predicted class, or a list of labels.
        confidence: The column with its probability; by default `confidence`, if there is one.
        by_key: The ids are those that the corpus's own files gave, not document numbers.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench predictions nb --output outside.csv --overwrite
        workbench import-predictions tweets outside.csv --name outside --replace
    """
    from workbench.features.classify.outside_predictions import Columns, Spellings, read_outside

    claim = claim_name(study, RUN, name, replace=replace)
    selection = study.select_documents(corpus, examples.where)
    names, notices = labels_of(selection, examples)
    rows = np.flatnonzero([label is not None for label in names])
    classes, labels = targets_of(names.take(rows), examples.order)
    spellings = Spellings(classes, parse_map(examples.map), several=are_sets(labels))
    outside = read_outside(file, Columns(id, predicted, confidence), spellings)
    by_row = _by_row(outside, selection, by_key=by_key)
    if not (is_test := np.isin(rows, list(by_row))).any():
        raise WorkbenchError(f"{file.name} predicts no labelled document of {corpus!r}.")

    tested, ids = [by_row[row] for row in rows[is_test].tolist()], selection.document_ids[rows]
    said = (sets_named if are_sets(labels) else codes)([each.predicted for each in tested], classes)
    sureness = np.array([each.confidence for each in tested], float)
    commonest = class_sizes(labels if is_test.all() else labels[~is_test], len(classes)).argmax()
    baseline = names_of(labels[is_test], classes).count(classes[commonest]) / len(tested)
    facts = {"baseline": baseline, "model": f"from {file.name}"}
    cut = Tokenisation.of_corpus(selection)
    details = RunDetails(classes, None, cut, examples, facts, notices, several=are_sets(labels))
    roles = np.where(is_test, 0, TRAIN).astype(np.int8)
    trial = Trial.of(details, said, sureness, documents=ids, labels=labels, roles=roles)
    if all(probabilities := [each.probabilities for each in tested]):
        arrays = {**trial.arrays, "probabilities": np.array(probabilities, np.float32)}
        trial = Trial(details, arrays)
    return scores_of(Run.save(claim, selection, trial))


def _by_row(
    outside: Iterable["Outside"], selection: Selection, *, by_key: bool
) -> dict[int, "Outside"]:
    """By the place of each one's document in the selection."""
    keys = selection.field("key") if by_key else selection.document_ids.tolist()
    row_of = {str(key): row for row, key in enumerate(keys) if key is not None}
    found: dict[int, Outside] = {}
    for each in outside:
        if (row := row_of.get(each.key or "")) is None:
            raise WorkbenchError(
                f"{each.place}: the chosen documents of {selection.corpus.name!r} include no "
                f"{each.key!r}.",
                "`parts RUN` gives the numbers; for the files' own ids, add --by-key.",
            )
        if found.setdefault(row, each) is not each:
            raise WorkbenchError(
                f"{each.place}: {each.key!r} is predicted twice.", "Keep one row for it."
            )
    return found
