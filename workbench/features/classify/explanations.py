"""One text under the microscope: the steps that it passes, its vector, and its score."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.features.classify.delta_explanations import explained_by_delta, sum_of_pulls
from workbench.features.classify.options import DocumentId, RunName
from workbench.features.classify.verdicts import Verdict, read_by_label, spelled
from workbench.models.run import Run
from workbench.models.run_network import fetch_network
from workbench.models.run_words import tokens_of
from workbench.results.keys import Key
from workbench.results.marks import Marked, Span
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.classify.preprocessing import trail
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.text.language import Language
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument
from workbench_storage.formats.options import ReadOptions

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution

ESTIMATES = (
    "What a word adds through the network is an estimate, since it reads each in its context. "
    "`context` is what is put down to no word. The score itself is exact."
)

OptionalText = Annotated[str | None, About("A text; with --document, one to stand in its place.")]


WholeFile = Annotated[
    Path | None, About("Take all of this file's text, in place of a TEXT.", label="Or a file")
]


def _classes(study: Study, call: Call) -> Iterator[Choice]:
    return (Choice(name, name) for name in Run.open(study, call.value("run")).classes)


ClassName = Annotated[str | None, About(label="Class", offers=_classes, unset="all classes")]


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
    file: WholeFile = None,
    by: Annotated[Literal["feature", "word"], About(label="List by")] = "feature",
    label: Annotated[ClassName, About(unset="as the prediction suggests")] = None,
) -> Result:
    """A text's vector, and exactly how it adds up to the model's score.

    The score is the lead of the predicted class over the true one if it is wrong, else over the
    runner-up: bias + absent + Σ value · weight. With two classes its sigmoid is the confidence.
    Among several labels it is one label's, and its sigmoid is that label's probability.
    For Delta it is the difference of two Deltas, and each word's rates and z-scores are given.

    Args:
        by: List the model's features, or trace them onto the words.
        label: The class to weigh the prediction against, or the one of several labels to explain.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench explain nb "a warm and tender bore"
    """
    opened = Run.open(study, run)
    neighbours = call_named("nearest", run=run, text=text, document=document, file=file)
    if opened.recipe.learner.votes:
        return study.run(neighbours)
    subject = subject_of(opened, text, document, file)
    fetch_network(opened)
    reading, verdicts = read_by_label(opened, subject.text, subject.document, label)
    similar = Action(Key.SIMILAR, "similar documents", neighbours)
    if opened.is_delta:
        tints = call_named(
            "predict", run=run, text=subject.text if file else text, document=document
        )
        ways_on = [similar, Action(Key.TYPE, "type in it", tints)]
        return explained_by_delta(opened, reading, subject.document, ways_on)
    why, is_estimated = reading.why, reading.estimates is not None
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
        "predicted": why.answer,
        "confidence": why.confidence,
        **_about_the_label(reading, verdicts),
        "against": why.sides[1],
        "bias": why.bias,
        "absent": absent_term(opened, reading),
        "present": float(why.contributions.sum()),
        **({"context": reading.context} if is_estimated else {}),
        "score": why.score,
        "sigmoid": float(np.exp(-np.logaddexp(0, -why.score))),
        **({"calibration": why.scale} if why.scale != 1 else {}),
        "vector": _projected(opened, reading),
        "unknown": reading.unknown_words(),
    }
    working = _working(opened, reading, verdicts) if study.interactive else []
    if opened.recipe.class_frequencies and len(opened.classes) == 2 and not verdicts:
        theta = reading.classifier.theta[:, 0]
        summary |= {"theta": theta.tolist(), "z": float(theta @ summary["vector"])}
        working.append(_product_in_words(summary, opened.classes[1], why.probabilities[1]))
    other = "word" if by == "feature" else "feature"
    here = Call(explain, run=run, text=text, document=document, file=file, by=by, label=label)
    return Result(
        summary,
        ["feature", "kind", "value", "weight", "contribution"],
        Rows.of(rows),
        definition=(
            f"score = bias + absent + Σ value · weight, the log odds of {why.sides[0]} against "
            f"{why.sides[1]}. `absent` is Bernoulli's evidence from the features that the text "
            "lacks. By word, an n-gram's contribution is shared equally among the words or "
            "characters that it covers. Any calibration is already in the weights."
        ),
        notices=opened.cautions(document)
        + opened.model.notices
        + ([ESTIMATES] if is_estimated else []),
        headline=f"{why.sides[0]} {sureness(why.probability)}   score {why.score:+.2f}",
        empty="The model knows no feature of this text.",
        lead=[*working, tinted(reading)],
        bar="contribution",
        actions=[
            *_other_labels(here, why.sides[0], verdicts),
            Action(Key.BY, f"by {other}", here.changed(by=other), "replace"),
            Action(
                None,
                "the text through each step",
                Call(pipeline, run=run, text=subject.text if file else text, document=document),
            ),
            similar,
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
    tokens = tokens_of(opened, subject.text, subject.document).document(0)
    steps = step_rows(opened.recipe, opened.tokenisation.rules, tokens)
    fetch_network(opened)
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


def subject_of(
    run: Run, text: str | None, document: int | None, file: Path | None = None
) -> Subject:
    if file and text is not None:
        raise WorkbenchError("There are two things to look at.", "Give a TEXT or a --file.")
    text = _text_of(file) if file else text
    if text is None and document is None:
        raise WorkbenchError("There is nothing to look at.", "Give a TEXT, or --document N.")
    stored = None if document is None else run.document(document)
    text = stored.text if stored and text is None else text
    return Subject(text or "", stored, run.fit_for(document))


def _text_of(file: Path) -> str:
    from workbench_storage.formats.row_streams import RowStream

    with ExitStack() as stack:
        pages = RowStream(file, ReadOptions(), stack, keeps_files_whole=True).pages()
        rows = [row for page in pages for row in page]
    if len(files := {str(row.others.get("file")) for row in rows}) > 1:
        raise WorkbenchError(
            f"{file} holds {len(files):,} files, and this looks at one text.",
            "Name one of them. `predict RUN --file` takes them all.",
        )
    return "\n\n".join(row.document.text for row in rows)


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


def terms_of(run: Run, reading: "Attribution") -> str:
    """What adds up to the score. The text's term takes up the rounding, so the figures do too."""
    if run.is_delta:
        return sum_of_pulls(reading)
    why, absent = reading.why, absent_term(run, reading)
    others = {"bias": why.bias} | ({} if absent is None else {"absent words": absent})
    name = "text"
    if reading.estimates is not None:
        name, others = "words", {"context": reading.context} | others
    text = round(why.score, 2) - sum(round(term, 2) for term in others.values())
    return ", ".join(f"{name} {term:+z.2f}" for name, term in ({name: text} | others).items())


def is_by_threshold(reading: "Attribution") -> bool:
    """Whether a stored threshold made it say another class than the likeliest."""
    why = reading.why
    return not reading.classifier.decision.several and why.probability < why.probabilities.max()


def _verdict_on(reading: "Attribution", verdicts: Sequence[Verdict]) -> Verdict | None:
    return next((each for each in verdicts if each.label == reading.why.sides[0]), None)


def _about_the_label(reading: "Attribution", verdicts: Sequence[Verdict]) -> dict[str, object]:
    if (verdict := _verdict_on(reading, verdicts)) is None:
        return {}
    return {name: getattr(verdict, name) for name in ("label", "probability", "threshold")}


def _working(run: Run, reading: "Attribution", verdicts: Sequence[Verdict]) -> list[str]:
    why = reading.why
    (towards, against), terms = why.sides, terms_of(run, reading)
    if verdict := _verdict_on(reading, verdicts):
        return [
            f"It says {spelled(why.answer)}. {towards} is {verdict.in_words()}.",
            f"{terms} = score {why.score:+z.2f}, whose sigmoid is {sureness(why.probability)}",
        ]
    lead = "leads" if why.score >= 0 else "trails"
    lines = [f"{towards} {lead} {against} by {abs(why.score):.2f}: {terms}"]
    if is_by_threshold(reading):
        limits = (f"{name} from {percent(at)}" for name, at in run.thresholds.items())
        lines.append(f"It is not the likeliest class, but the run says {', '.join(limits)}.")
    if why.scale != 1:
        lines.append(f"Calibration has multiplied each of the model's weights by {why.scale:.3g}.")
    return lines


def _other_labels(here: Call, label: str, verdicts: Sequence[Verdict]) -> list[Action]:
    if not verdicts:
        return []
    labels = [each.label for each in verdicts]
    following, before = (labels[(labels.index(label) + step) % len(labels)] for step in (1, -1))
    return [
        Action(Key.NEXT_LABEL, f"label {following}", here.changed(label=following), "replace"),
        Action(Key.PREVIOUS_LABEL, f"label {before}", here.changed(label=before), "replace"),
    ]


def _product_in_words(summary: dict[str, Any], towards: str, chance: float) -> str:
    pairs = zip(summary["theta"], summary["vector"], strict=True)
    product, z = " ".join(f"{weight:+.6g}×{value:g}" for weight, value in pairs), summary["z"]
    scaled = f"{summary['calibration']:.4g} × z" if "calibration" in summary else "z"
    return f"z = θ·x = {product} = {z:.4f}\nP({towards}) = sigmoid({scaled}) = {chance:.4f}"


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
