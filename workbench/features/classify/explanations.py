"""One text under the microscope: the steps that it passes, its vector, and its score."""

from dataclasses import dataclass
from functools import partial
from math import exp
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.features.classify.options import DocumentId, RunName
from workbench.models.run import Run
from workbench.results.keys import Key
from workbench.results.result import Action, Block, Marked, Result, Row, Rows, Span
from workbench.results.tables import percent
from workbench_analysis.classify.preprocessing import trail
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.text.language import Language
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution

OptionalText = Annotated[str | None, About("A text; with --document, one to stand in its place.")]


@dataclass(frozen=True)
class Subject:
    """A stored document, a new text, or a new text in a document's place."""

    text: str
    document: StoredDocument | None
    fit: str


def explain(
    study: Study,
    run: RunName,
    text: OptionalText = None,
    *,
    document: DocumentId | None = None,
    by: Literal["feature", "word"] = "feature",
) -> Result:
    """A text's vector, and exactly how it adds up to the model's score.

    The score is the lead of the predicted class over the true one if it is wrong, else over the
    runner-up: bias + absent + Σ value · weight. With two classes its sigmoid is the confidence.

    Args:
        by: List the model's features, or trace them onto the words.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench explain nb "a warm and tender bore"
    """
    opened = Run.open(study, run)
    if opened.recipe.learner.votes:
        return study.run(call_named("nearest", run=run, text=text, document=document))
    subject = subject_of(opened, text, document)
    reading = opened.read(subject.text, subject.document)
    why, classes = reading.why, opened.classes
    rows = [
        Row(
            {"feature": e.name, "kind": e.kind, "value": e.value, "weight": e.weight}
            | {"contribution": e.contribution},
            opens=None
            if e.kind == "extra"
            else call_named("usage", run=run, word=e.name, characters=e.kind == "characters"),
        )
        for e in (reading.by_word() if by == "word" else reading.by_feature())
    ]
    summary: dict[str, Any] = {
        "predicted": classes[why.towards],
        "confidence": float(why.probabilities[why.towards]),
        "against": classes[why.against],
        "bias": why.bias,
        "absent": absent_term(opened, reading),
        "present": float(why.contributions.sum()),
        "score": why.score,
        "sigmoid": 1 / (1 + exp(-why.score)),
        "vector": _projected(opened, reading),
        "unknown": reading.unknown_words(),
    }
    working = [_sum_in_words(summary)] if study.interactive else []
    if opened.recipe.class_frequencies and len(classes) == 2:
        theta = reading.classifier.theta[:, 0]
        summary |= {"theta": theta.tolist(), "z": float(theta @ summary["vector"])}
        working.append(_product_in_words(summary, classes[1]))
    other = "word" if by == "feature" else "feature"
    here = Call(explain, run=run, text=text, document=document, by=other)
    return Result(
        summary,
        ["feature", "kind", "value", "weight", "contribution"],
        Rows.of(rows),
        definition=(
            "score = bias + absent + Σ value · weight, the predicted class's lead. `absent` is "
            "Bernoulli's evidence from the features that the text lacks. By word, an n-gram's "
            "contribution is shared equally among the words or characters that it covers."
        ),
        notices=opened.cautions(document) + opened.model.notices,
        headline=f"{summary['predicted']} {sureness(summary['confidence'])}"
        f"   score {why.score:+.2f}",
        empty="The model knows no feature of this text.",
        lead=[*working, tinted(reading)],
        bar="contribution",
        actions=[
            Action(Key.BY, f"by {other}", here, "replace"),
            Action(
                None,
                "the text through each step",
                Call(pipeline, run=run, text=text, document=document),
            ),
            Action(
                Key.SIMILAR,
                "similar documents",
                call_named("nearest", run=run, text=text, document=document),
            ),
        ],
    )


def pipeline(
    study: Study, run: RunName, text: OptionalText = None, *, document: DocumentId | None = None
) -> Result:
    """A text passing through each of a run's steps, and what each one dropped.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench pipeline nb "It isn't a BAD film, @critic :)"
    """
    opened = Run.open(study, run)
    subject = subject_of(opened, text, document)
    tokens = opened.tokens(subject.text, subject.document).document(0)
    steps = step_rows(opened.recipe, opened.tokenisation.rules, tokens)
    reading = opened.read(subject.text, subject.document)
    known = [w for w, k in zip(reading.words.document(0), reading.why.known, strict=True) if k]
    steps.append(_step("vocabulary", known, reading.unknown_words()))
    rows = [Row(step, detail=partial(_step_detail, step)) for step in steps]
    return Result(
        {
            "pipeline": opened.recipe.describe(),
            "features": reading.classifier.encoder.feature_count,
            "nonzero": int(np.count_nonzero(reading.why.values)),
            "vector": _projected(opened, reading),
        },
        ["step", "count", "dropped", "words"],
        Rows.of(rows),
        notices=opened.edit_notices(document),
        headline=f"{len(tokens):,} tokens, of which the model knows {len(known):,}",
        actions=[
            Action(Key.EXPLAIN, "explain", Call(explain, run=run, text=text, document=document))
        ],
    )


def subject_of(run: Run, text: str | None, document: int | None) -> Subject:
    if text is None and document is None:
        raise WorkbenchError("There is nothing to look at.", "Give a TEXT, or --document N.")
    stored = None if document is None else run.document(document)
    text = stored.text if stored and text is None else text
    return Subject(text or "", stored, run.fit_for(document))


def explaining(run: Run, document: int) -> Call | None:
    """The call that explains a document's prediction; an outside model's has none."""
    return None if run.is_imported else Call(explain, run=run.name, document=document)


def step_rows(recipe: Recipe, language: Language, tokens: list[str]) -> list[dict[str, Any]]:
    return [_step(*step) for step in trail(recipe, language, tokens)]


def sureness(confidence: float | None, digits: int = 1) -> str:
    """Naive Bayes is often sure to a dozen nines, which tell a reader no more than three do."""
    if confidence is None:
        return ""
    most = 1 - 10 ** -(2 + digits)
    return f">{percent(most, digits)}" if most < confidence < 1 else percent(confidence, digits)


def absent_term(run: Run, reading: "Attribution") -> float | None:
    """What the words that a text lacks add to its score, if its model counts those."""
    return reading.why.absent if run.recipe.learner.weighs_absence else None


def tinted(reading: "Attribution") -> Marked:
    """The text with each token's contribution as a tint, the weightiest at full strength.

    A tint is positive towards the later of the two classes, so a class keeps its colour.
    """
    why, contributions = reading.why, reading.contributions
    tints = contributions / (np.abs(contributions).max(initial=0) or 1)
    tints *= 1 if why.towards > why.against else -1
    starts, ends = reading.starts.tolist(), reading.ends.tolist()
    spans = [Span(starts[t], ends[t], float(tints[t])) for t in np.flatnonzero(tints).tolist()]
    spans += [Span(starts[t], ends[t], "unknown") for t in np.flatnonzero(reading.unknown).tolist()]
    return Marked(reading.text, sorted(spans, key=lambda span: span.start))


def _sum_in_words(summary: dict[str, Any]) -> str:
    terms = {"text": summary["present"], "bias": summary["bias"], "absent words": summary["absent"]}
    added = ", ".join(f"{name} {term:+.2f}" for name, term in terms.items() if term is not None)
    return f"{summary['predicted']} leads {summary['against']} by {summary['score']:.2f}: {added}"


def _product_in_words(summary: dict[str, Any], towards: str) -> str:
    pairs = zip(summary["theta"], summary["vector"], strict=True)
    product, z = " ".join(f"{weight:+.6g}×{value:g}" for weight, value in pairs), summary["z"]
    chance = summary["confidence"] if summary["predicted"] == towards else 1 - summary["confidence"]
    return f"z = θ·x = {product} = {z:.4f}\nP({towards}) = sigmoid(z) = {chance:.4f}"


def _step(name: str, words: list[str], dropped: list[str]) -> dict[str, Any]:
    return {
        "step": name,
        "count": len(words),
        "dropped": " ".join(dropped),
        "words": " ".join(words),
    }


def _step_detail(step: dict[str, Any]) -> list[Block]:
    return [step["words"], *([f"dropped: {step['dropped']}"] if step["dropped"] else [])]


def _projected(run: Run, reading: "Attribution") -> list[float] | None:
    """The dense vector that stands in for the words; class frequencies begin with the bias's 1."""
    if reading.classifier.encoder.projection is None:
        return None
    vector: list[float] = reading.projected().tolist()
    return [1.0, *vector] if run.recipe.class_frequencies else vector
