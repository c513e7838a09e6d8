"""Training a classifier, testing it, and storing the run."""

import shlex
from dataclasses import replace as with_changes
from typing import Annotated

from workbench.commands.about import About, described
from workbench.commands.call import Call
from workbench.commands.effects import Makes, effects
from workbench.commands.options import CorpusName, Replace, YesToAll
from workbench.corpus.stop_lists import is_stop_file, read_stop_list
from workbench.corpus.study import Study
from workbench.features.classify.examples import Examples
from workbench.features.classify.forms import TRAIN_FORM
from workbench.features.classify.options import (
    RecipeOptions,
    RunName,
    SplitOptions,
    TuneBy,
)
from workbench.features.classify.partition import Partition
from workbench.features.classify.scoring import scores, scores_of
from workbench.features.classify.trials import run_trial
from workbench.models.calls import stored_call
from workbench.models.kinds import RUN
from workbench.models.run import Run
from workbench.models.saving import claim_name
from workbench.models.trial import ExampleOptions
from workbench.results.result import Result
from workbench_analysis.classify.recipe import Recipe
from workbench_data.errors import WorkbenchError
from workbench_data.settings import restored
from workbench_storage.splits import Dealt


@effects(Makes("run"))
@described(TRAIN_FORM)
def train(
    study: Study,
    corpus: CorpusName,
    *,
    name: str,
    recipe: RecipeOptions,
    examples: ExampleOptions,
    splitting: SplitOptions,
    tune: bool = False,
    tune_by: TuneBy = "accuracy",
    replace: Replace = False,
) -> Result:
    """Train a classifier, test it on held-out documents, and store the run.

    With no other option it uses the general recipe on a stratified 70/15/15 split. Vocabulary,
    IDF, SVD and class frequencies are fitted on the training documents alone.

    Args:
        name: What to call the run.
        tune: Choose alpha, C, k or MFW on the dev documents.

    Example:
        workbench train tweets --name general --replace
        workbench train speeches --label president --model delta --name who --replace
        workbench train movie-sentences --name nb --model bernoulli-nb --test-last 331 --replace
    """
    claim = claim_name(study, RUN, name, replace=replace)
    chosen = recipe.recipe(study.select(corpus).language)
    gathered = Examples.gather(
        study, corpus, examples, chosen, is_general=recipe.is_general, only_fits=not tune
    )
    gathered = gathered.with_usual_c() if recipe.c is None else gathered
    trial = run_trial(Partition(gathered, splitting), tune=tune_by if tune else None)
    return scores_of(Run.save(claim, gathered.selection, trial))


@effects(Makes("run", like="run"))
def retrain(
    study: Study,
    run: RunName,
    *,
    name: str,
    value: Annotated[float | None, About(label="α, C, k or MFW", unset="as it was")] = None,
    replace: Replace = False,
    yes: YesToAll = False,
) -> Result:
    """Train a run again on its corpus as it is now, with any corrected labels.

    Each document keeps its part of the split, whatever has been added, removed or corrected, so
    `compare` then shows exactly what that changed.

    Args:
        name: What to call the new run.
        value: Another alpha, C, k or MFW for its model, such as the best that `tune` found.
        replace: Replace a run of that name, which may be the old one.
        yes: Read the run's file of stop words again, in place of the words stored with the run.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench retrain nb --name nb-corrected --replace
    """
    old = Run.open(study, run)
    old.require_training()
    # A store may be anyone's, so a file that it names is not read unasked.
    result = _remake(old, name, replace=replace, reread=yes, value=value)
    if is_stop_file(file := old.recipe.stop_list) and not yes:
        news = f"It has the stop words stored with {run!r}. With --yes, {file!r} is read again."
        result.notices = [*result.notices, news]
    return result


def refresh_run(old: Run, *, keep: bool, yes: bool) -> Result:
    """Make a run again under its own name, reading its file of stop words if the user agrees."""
    old.require_training()
    if is_stop_file(file := old.recipe.stop_list):
        old.study.confirm(f"Read the file {file!r} as the stop list of {old.name!r}?", yes=yes)
    return _remake(old, old.name, replace=True, keep=keep)


def partition_like(old: Run, study: Study, recipe: Recipe, *, only_fits: bool = False) -> Partition:
    """A run's examples as its corpus has them today, each in the part that it had."""
    arguments = stored_call(old.model.record).arguments
    options, corpus = restored(ExampleOptions, arguments), old.selection.corpus.name
    is_general = restored(RecipeOptions, arguments).is_general
    examples = Examples.gather(
        study, corpus, options, recipe, is_general=is_general, only_fits=only_fits
    )
    return Partition(examples, restored(SplitOptions, arguments), Dealt(old.documents, old.roles))


def recipe_today(old: Run, *, reread: bool) -> Recipe:
    """With the stop words of a language that has changed, or of a file that is to be `reread`."""
    language, stop_list = old.selection.language, old.recipe.stop_list
    if stop_list and (reread if is_stop_file(stop_list) else language != old.tokenisation.rules):
        return old.recipe.with_stop_words(read_stop_list(stop_list, language))
    return old.recipe


def parameter_of(run: Run) -> str:
    run.require_training()
    if run.recipe.parameter is None:
        raise WorkbenchError(
            f"{run.recipe.model} has no setting to tune.", "Train another --model."
        )
    return run.recipe.parameter


def _remake(
    old: Run,
    name: str,
    *,
    replace: bool,
    keep: bool = False,
    reread: bool = True,
    value: float | None = None,
) -> Result:
    """Train with a run's own recipe and parts. To `keep` a run that is replaced is to rename it."""
    corpus = old.selection.corpus.name
    call = stored_call(old.model.record).changed(corpus=corpus, name=name, replace=replace)
    if value is not None:
        call = call.changed(
            tune=False, **{parameter_of(old): int(value) if value.is_integer() else value}
        )
    study = with_changes(old.study, call=call)
    claim = claim_name(study, RUN, name, replace=replace)
    recipe = recipe_today(old, reread=reread)
    if value is not None:
        recipe = recipe.with_parameter(call.value(parameter_of(old)))
        recipe.check()
    aim = call.value("tune_by") if call.value("tune") else None
    partition = partition_like(old, study, recipe, only_fits=not aim)
    kept = spare_name(study, name) if keep else None
    trial = run_trial(partition, tune=aim, thresholds=old.details.thresholds)
    run = Run.save(claim, partition.examples.selection, trial, after=old, keep_as=kept)
    result = scores_of(run)
    result.call = Call(scores, run=name)
    return tell_of_kept(result, kept, name)


def tell_of_kept(result: Result, kept: str | None, name: str) -> Result:
    if kept:
        comparison = " ".join(map(shlex.quote, ("compare", kept, name)))
        news = f"The old run is kept as {kept!r}; `{comparison}` shows what changed."
        result.summary["kept"], result.notices = kept, [news, *result.notices]
    return result


def spare_name(study: Study, name: str) -> str:
    """After the highest so far, so that the numbers run in order of age."""
    stem = f"{name}-before-"
    endings = (each.removeprefix(stem) for each in study.names(RUN.family) if each.startswith(stem))
    return f"{stem}{max(map(int, filter(str.isdecimal, endings)), default=0) + 1}"
