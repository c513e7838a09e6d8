"""A run's classifier to and from a file that needs no store."""

from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.effects import Makes, Writes, effects
from workbench.commands.options import Overwrite, Replace
from workbench.commands.parser import call_named
from workbench.corpus.stop_lists import is_stop_file
from workbench.corpus.study import Study
from workbench.features.classify.options import RunName
from workbench.features.serving.evaluation import evaluate
from workbench.features.serving.pretrained import names_pretrained, pretrained_classifier
from workbench.files.writing import new_file
from workbench.models.borrowed import PortableRun, PretrainedRun
from workbench.models.kinds import PORTABLE
from workbench.models.run import Run
from workbench.models.saving import claim_name
from workbench.pretrained.identity import Pretrained
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path

if TYPE_CHECKING:
    from workbench.portable.model import PortableModel

_KINDS = {"words": "words", "phrases": "phrases", "character_ngrams": "character n-grams"}


@effects(Writes("path"))
def export_model(
    study: Study,
    run: RunName,
    path: Annotated[Path, About(label="File to write")],
    *,
    overwrite: Overwrite = False,
) -> Result:
    """Write a run's classifier as one file, with no documents in it.

    `workbench.load_model(PATH)` serves the file with no store, and `import-model` brings it into
    another. It holds the words, phrases and character n-grams that are the classifier's features.

    Args:
        path: The file to write, such as reviews.model.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench export-model nb tweets.model --overwrite
    """
    from workbench.portable.model_file import write_model

    opened, path = Run.open(study, run).whole, expanded_path(path)
    opened.require_classifier()
    if opened.recipe.learner.votes:
        raise WorkbenchError(
            f"The run {opened.name!r} is kNN, which classifies by its training documents "
            "themselves, so no file of it could leave them out.",
            "Train another --model, and export that.",
        )
    with new_file(path, overwrite=overwrite) as draft, draft.open("wb") as file:
        study.progress(f"Writing {path.name}", 0, None)
        write_model(model := _portable(opened), file)
    result = _contents(model, run=opened.name, path=str(path), bytes=path.stat().st_size)
    result.headline = f"Wrote {path.name}, {max(result.summary['bytes'] / 1e6, 0.1):,.1f} MB"
    result.notices = [*_privacy_notices(model, result), *opened.model.notices]
    if study.interactive:
        result.lead = [
            "To use it in Python, with no store:\n"
            f"  model = workbench.load_model({str(path)!r})\n"
            '  model.predict(["a text", "another"])'
        ]
    return result


@effects(Makes("run"))
def import_model(
    study: Study,
    path: Annotated[Path, About(label="File, or name on the hub", words="hugging-face pretrained")],
    *,
    name: str,
    encoder: Annotated[Path | None, About(label="Encoder's folder", fold=MORE)] = None,
    replace: Replace = False,
) -> Result:
    """Store a classifier from elsewhere as a run, to predict, explain, apply and evaluate with.

    Args:
        path: A file that `export-model` wrote; or a text classifier's name on the Hugging Face
            hub, or its folder, for which the extra [neural] is needed.
        name: What to call the run.
        encoder: For a file that was made with an encoder in a folder, where that folder now lies.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench export-model nb tweets.model --overwrite
        workbench import-model tweets.model --name brought --replace
    """
    from workbench.portable.model_file import read_model
    from workbench_analysis.classify.predictor import Predictor

    claim, path = claim_name(study, PORTABLE, name, replace=replace), expanded_path(path)
    model = pretrained_classifier(study, path) if names_pretrained(path) else read_model(path)
    model = model.with_folder(str(encoder)) if encoder else model
    # A tokenizer or a stemmer that cannot be had is refused before storing.
    Predictor(model.classifier, model.cutting.cutter).prepare()
    run = (PortableRun if model.classifier.vocabularies else PretrainedRun).store(claim, model)
    result = _contents(model, run=name)
    result.headline = f"Imported {name}, of {len(model.classifier.classes):,} classes"
    result.actions = [
        Action(Key.TYPE, "type a text", call_named("predict", run=name)),
        Action(Key.SCORES, "scores on a corpus", Call(evaluate, run=name), "form"),
    ]
    if run.has_weights:
        result.actions.append(Action(Key.FEATURES, "top features", call_named("weights", run=name)))
    return result


def _portable(run: Run) -> "PortableModel":
    from workbench.portable.model import Cutting, PortableModel, Sizes

    classifier, recipe, details = run.classifier(), run.classifier().recipe, run.details
    if is_stop_file(recipe.stop_list):  # The recipe has its words, and a path may be private.
        encoder = replace(classifier.encoder, recipe=replace(recipe, stop_list="from a file"))
        classifier = replace(classifier, encoder=encoder)
    cutting = Cutting(*(getattr(run.tokenisation, part.name) for part in fields(Cutting)))
    sizes = Sizes(
        details.facts.get("trained", 0), details.facts.get("nonzero", 0), details.calibrated_on
    )
    return PortableModel(classifier, cutting, sizes, dict(details.thresholds)).stripped()


def _contents(model: "PortableModel", **summary: object) -> Result:
    """What vocabulary it holds or, if it has none, its classes."""
    from workbench_analysis.classify.census import census_of

    classifier = model.classifier
    census = census_of(classifier, model.sizes.trained)
    rows = [
        Row({"kind": _KINDS[kind], "features": count, "from_one_document": rare})
        for kind, (count, rare) in census.items()
    ]
    summary |= {"model": classifier.recipe.describe_model(), "classes": list(classifier.classes)}
    if pretrained := Pretrained.of(classifier.recipe):
        summary |= {"encoder": pretrained.name, "revision": pretrained.revision}
    if not classifier.vocabularies:
        return Result(summary, ["class"], Rows.of({"class": name} for name in classifier.classes))
    is_known = all(rare is not None for _, rare in census.values())
    return Result(
        summary | {kind: count for kind, (count, _) in census.items()},
        [
            ResultColumn("kind", str, caption="it holds"),
            "features",
            *([ResultColumn("from_one_document", int)] if is_known else []),
        ],
        Rows.of(rows),
        definition="The classifier's features, which anyone who has the file can read.",
    )


def _privacy_notices(model: "PortableModel", contents: Result) -> Iterator[str]:
    classifier = model.classifier
    if classifier.vocabularies:
        yield _of_its_words(model, contents)
    if pretrained := Pretrained.of(classifier.recipe):
        place = (
            "a copy of this folder" if pretrained.is_folder else "the extra [neural] and this model"
        )
        yield f"The file names {str(pretrained)!r} and does not hold it: its user needs {place}."


def _of_its_words(model: "PortableModel", contents: Result) -> str:
    least = model.classifier.recipe.min_documents
    held = "The file holds no documents, but its words and phrases can be read."
    if least > 1:
        return f"{held} Each was in at least {least:,} training documents."
    rare = [row["from_one_document"] for row in contents.rows]
    which = "Rare ones come" if None in rare else f"Of its features, {sum(rare):,} come"
    if not any(rare) and None not in rare:
        return f"{held} None comes from a single document."
    return (
        f"{held} {which} from single documents, and may be names or addresses. To leave those "
        "out, train with --min-documents 2 or more."
    )
