"""Training a classifier, testing it, and storing the run."""

from functools import partial
from typing import Any

from workbench.calls import Call
from workbench.features.classify.examples import Examples
from workbench.features.classify.options import (
    ExampleOptions,
    RecipeOptions,
    RunName,
    SplitOptions,
    is_stop_file,
    read_stop_list,
)
from workbench.features.classify.runs import KIND, Run
from workbench.features.classify.scoring import scores_of
from workbench.features.classify.trials import run_trial
from workbench.features.options import CorpusName, Replace, Yes
from workbench.results import Result
from workbench.study import Study
from workbench_storage.predictions import write_predictions


def train(
    study: Study,
    corpus: CorpusName,
    *,
    name: str,
    recipe: RecipeOptions,
    examples: ExampleOptions,
    splitting: SplitOptions,
    tune: bool = False,
    replace: Replace = False,
) -> Result:
    """Train a classifier, test it on held-out documents, and store the run.

    With no other option it uses the general recipe on a stratified 70/15/15 split. Vocabulary,
    IDF, SVD and class frequencies are fitted on the training documents alone.

    Args:
        name: What to call the run.
        tune: Choose alpha, C or k on the dev documents.

    Example:
        workbench train tweets --name general --replace
        workbench train movie-sentences --name nb --model bernoulli-nb --test-last 331 --replace
    """
    study.claim(KIND, name, replace=replace)
    gathered = Examples.gather(study, corpus, examples, recipe)
    trial = run_trial(gathered, splitting, tune=tune)
    model = study.save_model(
        KIND,
        name,
        gathered.selection,
        summary={"model": gathered.recipe.model, "accuracy": trial.outcomes.confusion.accuracy},
        details=trial.details,
        arrays=trial.arrays,
        also=partial(write_predictions, trial.predictions),
    )
    return scores_of(Run(study, model))


def retrain(
    study: Study, run: RunName, *, name: str, replace: bool = False, yes: Yes = False
) -> Result:
    """Train a run again on its corpus as it is now, with any corrected labels.

    Corrections do not move a document from one part of the split to another, so `compare` then
    shows exactly what they changed.

    Args:
        name: What to call the new run.
        replace: Replace a run of that name, which may be the old one.
        yes: Use the run's file of stop words without asking, even if it holds other words now.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench retrain nb --name nb-corrected --replace
    """
    old = Run.open(study, run)
    old.require_classifier()
    arguments: dict[str, Any] = old.model.record.call["arguments"]
    # A store may be anyone's, and a stop list's words are copied into it.
    stop_list = arguments.get("stop_words", "none")
    if is_stop_file(stop_list) and read_stop_list(stop_list) != set(old.recipe.stop_words):
        question = f"The file {stop_list!r} is not the stop list that {run!r} had. Use it?"
        study.confirm(question, yes=yes)
    changes = {"corpus": old.selection.corpus.name, "name": name, "replace": replace}
    return study.run(Call(train, **arguments | changes))
