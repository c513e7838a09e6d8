"""What to label next."""

import csv
import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.options import DEFAULT_SEED, CorpusName, Seed, Where
from workbench.commands.python_forms import NAMES
from workbench.corpus.draws import Draw, begin_drawing
from workbench.corpus.schemes import Scheme, remember, scheme_of
from workbench.corpus.settable import check_settable
from workbench.corpus.study import Study
from workbench.features.encoder_option import EncoderName
from workbench.features.explore.reading import read
from workbench.features.methods import usual_encoder
from workbench.results.columns import DOCUMENT
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent, quantity
from workbench_data.errors import WorkbenchError
from workbench_data.labels import labels_in

if TYPE_CHECKING:
    from workbench.features.labels.backlog import Score
    from workbench.features.labels.sitting import Outlook

_FEWEST_FOR_A_HEADLINE = 10
_DEFINITION = """\
First come the documents that would teach a model most. While it has fewer than two classes, \
typical ones that differ from one another take turns with random ones. Then the one that it is \
least sure of takes turns with the one that tells most about other such. Copies count once.

Every fifth is drawn at random, has no suggestion, and is never learnt from. The accuracy is on \
those, with Wilson's 95% interval, and `train` tests on them too. A model's guess is no label, and \
a rule's label trains but never tests. Confidence is fitted to the drawn ones too."""
_BY_MEANING = """

The model learns from the vectors of {model}, beside the words. It starts from the likeness of a \
document to each class's name. Tints show only the words' part."""


Classes = Annotated[
    str | None,
    About(
        label="Classes",
        unset="made as you go",
        python=NAMES,
    ),
]


@dataclass(frozen=True)
class Labelling:
    scheme: Scheme
    outlook: "Outlook"
    read_at: float
    """On the monotonic clock. It may lack a label that was stored after that."""
    encoder: str | None
    """That by which it learns now. The scheme may have one that has not read every document."""
    other_method: Call
    """By meaning if this is by words, and the other way round."""


def label(
    study: Study,
    corpus: CorpusName,
    *,
    field: Annotated[str, About(label="Field to fill", takes="field")] = "label",
    classes: Classes = None,
    encoder: Annotated[EncoderName, About(unset="as last time; at first, by words")] = None,
    by_words: Annotated[bool, About(label="Forget the encoder", fold=MORE)] = False,
    several: Annotated[bool, About(label="Several to a document")] = False,
    where: Where = None,
    seed: Seed = DEFAULT_SEED,
) -> Result:
    """Label documents, the most useful first, while a model learns to suggest their labels.

    In the TUI each document takes one key. Elsewhere this lists what to label next: give the
    labels with `relabel DOCUMENT LABEL --field FIELD --new`, and then ask again.

    With --encoder it needs far fewer labels, and the classes' names give the first suggestions.
    The field remembers its encoder.

    Args:
        field: The field that holds the labels. It may be a new one.
        classes: Names with commas between them, as in CSV, in the order of their keys. They are
            remembered.
        by_words: Learn from words alone again, and forget the field's encoder.
        several: Let a document have more than one of the classes. This is remembered too.
        seed: The seed by which documents are drawn. A field keeps the one that it began with.

    Example:
        workbench label tweets --field topic --classes work,family,sport
    """
    from workbench.features.labels import meanings
    from workbench.features.labels.backlog import Backlog
    from workbench.features.labels.questions import in_turn, questions
    from workbench.features.labels.sitting import Outlook

    if encoder and by_words:
        raise WorkbenchError("--encoder and --by-words exclude each other.", "Give one.")
    read_at, selection = time.monotonic(), study.select_documents(corpus, where)
    check_settable(selection.corpus, field)
    scheme = scheme_of(selection, field, _names(classes))
    notices = []
    if scheme.seed is None:
        begin_drawing(selection.whole, field)
    elif seed not in (scheme.seed, DEFAULT_SEED):
        notices.append(f"The draw for {field!r} keeps its seed, {scheme.seed}.")
    seed = seed if scheme.seed is None else scheme.seed
    scheme = replace(scheme, several=several or scheme.several, seed=seed)
    if by_words:
        scheme = replace(scheme, encoder=None, revision="", name_vectors={})
    remember(selection, scheme)
    study.progress("Finding copies", 0, None)
    draw = Draw.of(selection.whole, field, seed)
    backlog = Backlog.of(selection, draw, study.progress)
    if encoder:
        scheme = meanings.with_encoder(study, selection.whole, scheme, encoder)
        remember(selection, scheme)
    in_use = scheme.encoder
    if in_use and not encoder and (unread := meanings.unread(study, backlog, scheme)):
        way = "Press M" if study.interactive else f"Add --encoder {shlex.quote(in_use)}"
        lack = f"{in_use!r} has not read {quantity(unread, 'document')}"
        notices.append(f"This goes by words, since {lack}. {way} to go on by meaning.")
        in_use = None
    if in_use:
        backlog = meanings.by_meaning(study, backlog, scheme, is_asked_for=bool(encoder))
    plan = backlog.plan((), study.progress)
    draw.keep(study.store, plan.is_drawn)
    order, score = in_turn(plan, backlog.labelled), backlog.score(plan)

    def fetch(indices: Sequence[int]) -> list[Row]:
        return [
            Row(
                {"document": each.document, "text": each.text, "suggested": each.suggested}
                | {"confidence": each.confidence, "use": "test" if each.is_test else "train"},
                opens=Call(read, corpus=corpus, document=each.document),
            )
            for each in questions(study.store, backlog, plan, order[list(indices)])
        ]

    outlook = Outlook(backlog, plan, score=score)
    if study.interactive:
        outlook = outlook.refilled(study.store, ()).with_tints()
    low, high = score.interval if score else (None, None)
    other = None if in_use else scheme.encoder or usual_encoder(study, selection.corpus.id)
    other_method = study.current.changed(encoder=other, by_words=not other)
    return Result(
        {
            "field": field,
            **({"encoder": in_use} if in_use else {}),
            "labelled": backlog.labelled,
            "copies": len(draw.texts) - len(draw.shuffled),
            "classes": {name: backlog.class_sizes[name] for name in scheme.classes},
            "tested": len(plan.tests),
            "accuracy": score and score.accuracy,
            "accuracy_low": low,
            "accuracy_high": high,
        },
        (DOCUMENT, "text", "suggested", "confidence", "use"),
        Rows(len(order), fetch, {"document": lambda: backlog.documents[order]}),
        _DEFINITION + (_BY_MEANING.format(model=meanings.model_of(scheme)) if in_use else ""),
        notices,
        headline=progress_headline(backlog.labelled, len(order), score),
        empty=f"Each of these has a {field}. For another kind of label, name a new --field.",
        formats=dict.fromkeys(("accuracy", "accuracy_low", "accuracy_high"), ".1%"),
        view=Labelling(scheme, outlook, read_at, in_use, other_method),
    )


def progress_headline(labelled: int, waiting: int, score: "Score | None") -> str:
    parts = [f"{labelled:,} labelled", f"{waiting:,} to go"]
    if score and score.tested >= _FEWEST_FOR_A_HEADLINE:
        low, high = score.interval
        parts.append(f"about {percent(score.accuracy, 0)} ±{50 * (high - low):.0f} right")
    return " · ".join(parts)


def _names(classes: str | None) -> tuple[str, ...]:
    if classes is None:
        return ()
    try:
        names = labels_in(classes) or next(
            csv.reader([classes], skipinitialspace=True, strict=True)
        )
    except csv.Error:
        names = []
    if distinct := tuple(dict.fromkeys(filter(None, map(str.strip, names)))):
        return distinct
    raise WorkbenchError(
        f"--classes names no class as {classes!r}.",
        """Write it like --classes food,service, with double quotes round a name with a comma.""",
    )
