"""`apply`: a model's answers, and how sure it is of them, as fields of a corpus."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from workbench.commands.about import MORE, About, Choice, described
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, NOTES, Changes, Destroys, effects
from workbench.commands.options import CorpusName
from workbench.corpus.origins import given_by
from workbench.corpus.selection import Selection
from workbench.corpus.settable import check_settable
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import model_notices
from workbench.features.labels.filling import Overrule, fill
from workbench.features.vectors.clusters import KMeans
from workbench.features.vectors.membership import kmeans_form, nearest_clusters
from workbench.models.kinds import DOCUMENT_SPACE, RUN, TOPICS
from workbench.models.run import Run
from workbench.models.trial import FINAL
from workbench.results.result import Result
from workbench.results.tables import quantity
from workbench_analysis.arrays import Floats, is_among
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.origins import Giver, Origin, confidence_field
from workbench_storage.assigning import Offers
from workbench_storage.models import all_models

_DIGITS = 4
_AT_A_TIME = 100_000


class Answers(NamedTuple):
    """What a model says of each document of a selection."""

    origin: Origin
    labels: Sequence[str | None]
    confidence: Floats
    definition: str
    notices: Sequence[str]


def _refuse_clustering(options: KMeans, cause: str) -> None:
    if options != KMeans(where=options.where):
        raise WorkbenchError(cause, "Leave out the options for clustering.")


def _of_run(study: Study, name: str, selection: Selection, options: KMeans) -> Answers:
    from workbench.models.classifying import language_cautions, probabilities_of

    _refuse_clustering(options, f"{name!r} is a classifier.")
    run = Run.open(study, name)
    classifier = run.classifier()
    probabilities = probabilities_of(run, selection, np.arange(len(selection)))
    labels, confidence = list[str](), np.zeros(len(selection))
    for start in range(0, len(selection), _AT_A_TIME):
        study.progress("Deciding", start, len(selection))
        some = slice(start, start + _AT_A_TIME)
        said, confidence[some] = classifier.answers(probabilities[some])
        labels += map(sys.intern, said)
    notices = run.model.notices + language_cautions(run, selection)
    learnt = run.documents[run.trained_on(FINAL)]
    if seen := int(is_among(selection.document_ids, learnt).sum()):
        notices.append(
            f"{name!r} learnt from {seen:,} of these documents, and is surer and more often right "
            "about those than about new ones."
        )
    definition = "The confidence is the run's probability for its label, or the mean for several."
    return Answers(Origin(Giver.MODEL, name), labels, confidence, definition, notices)


def _of_topics(study: Study, name: str, selection: Selection, options: KMeans) -> Answers:
    from workbench.features.topics.placing import DEFINITION, document_topics
    from workbench.models.topics import TopicModel

    _refuse_clustering(options, f"{name!r} is a topic model, which has its own options.")
    model = TopicModel.open(study, name)
    topics, confidence = document_topics(study, model, selection)
    labels = [model.label(topic) if topic else None for topic in topics.tolist()]
    notices = model_notices(name, model.details.tokenisation.rules, selection.language)
    if blank := labels.count(None):
        notices.append(
            f"Left without a topic, for lack of words that {name!r} knows: "
            f"{quantity(blank, 'document')}."
        )
    return Answers(Origin.of_topics(name), labels, confidence, DEFINITION, notices)


def _of_clusters(
    study: Study, name: str, selection: Selection, options: KMeans, *, is_space: bool
) -> Answers:
    found = nearest_clusters(study, name if is_space else None, name, selection, options)
    labels = list(map(str, found.numbers.tolist()))
    return Answers(Origin.of_clusters(name), labels, found.margins, found.definition, found.notices)


_ANSWERING: Mapping[str, Callable[[Study, str, Selection, KMeans], Answers]] = {
    RUN.family: _of_run,
    TOPICS.family: _of_topics,
    DOCUMENT_SPACE.family: partial(_of_clusters, is_space=True),
    CORPUS: partial(_of_clusters, is_space=False),
}
"""By the kind of thing that is named. Where two have one name, the earlier is meant."""


def _models(study: Study, _: Call) -> Iterator[Choice]:
    yield from (Choice(name, meaning="its topics") for name in study.names(TOPICS.family))
    for record in all_models(study.store, DOCUMENT_SPACE.family):
        if record.exact_kind == DOCUMENT_SPACE.name:
            yield Choice(record.name, meaning="the clusters of its documents")


@effects(
    Changes(CORPUS, "corpus"),
    Destroys(CORPUS, "corpus", when="replace", loss="replaces the field {field!r} of {corpus!r}"),
    Changes(NOTES, when="replace"),
)
@described(
    {
        "model": About(names=RUN.family, names_others=True, offers=_models, label="Model"),
        "field": About(label="Write the field"),
        "kind": About(label="Kind of model", unset="the first with that name", fold=MORE),
    }
    | kmeans_form(lambda call: call.value("kind") not in (RUN.family, TOPICS.family))
)
def apply(
    study: Study,
    model: str,
    corpus: CorpusName,
    *,
    field: str = "predicted",
    options: KMeans,
    kind: Literal[tuple(_ANSWERING)] | None = None,  # type: ignore[valid-type]
    replace: Overrule = False,
) -> Result:
    """Write a model's answers and confidence as fields.

    They are FIELD and FIELD_confidence. Run it again to give new documents theirs. The values are
    recorded as the model's, so nothing is trained or tested on them. They replace only other
    models' values, and `undo` takes them back.

    Args:
        model: A run, a topic model or, for clusters, document vectors or a corpus.
        field: The field to write.
        kind: What MODEL names, if several things share the name.
        replace: Turn all that people, files and rules gave into guesses too.

    Example:
        workbench copy tweets guessed-tweets --sample 500
        workbench train tweets --name moods --model bernoulli-nb --replace
        workbench apply moods guessed-tweets --field mood
    """
    kinds = [kind] if kind else list(_ANSWERING)
    if not (named := next((each for each in kinds if model in study.names(each)), None)):
        raise unknown("model", model, [name for each in kinds for name in study.names(each)])
    study.store.check_writable()
    selection = study.select_documents(corpus, options.where)
    _check_field(selection, field, replace=replace)
    answers = _ANSWERING[named](study, model, selection, options)
    confidence = np.round(answers.confidence.astype(float), _DIGITS)
    origins = [answers.origin] * len(selection)
    return fill(
        study,
        selection,
        field,
        Offers(selection.document_ids, answers.labels, origins, confidence),
        replace=replace,
        summary={"model": model},
        definition=answers.definition,
        notices=answers.notices,
    )


def _check_field(selection: Selection, field: str, *, replace: bool) -> None:
    corpus, confidence = selection.corpus, confidence_field(field)
    check_settable(corpus, field)
    if field in ("date", "split"):
        raise WorkbenchError(f"A model does not give a {field}.", "Choose another --field.")
    if confidence in corpus.fields and not replace:
        held = selection.field(confidence).blanked(given_by(selection, confidence, Giver.MODEL))
        if others := len(held) - held.counts().get(None, 0):
            raise WorkbenchError(
                f"The field {confidence!r} already holds something else than a model's "
                f"confidence, for {quantity(others, 'document')}.",
                "Choose another --field, or add --replace.",
            )
