"""k-means on words, documents or imported vectors, and browsing what it finds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from workbench.commands.about import MORE, About, Choice
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS
from workbench.commands.options import DEFAULT_SEED, Positive, Seed, StopList, Where
from workbench.commands.parser import call_named
from workbench.corpus.encodings import encoder_named
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import written_out
from workbench.corpus.study import Study
from workbench.features.encoder_option import EncoderName
from workbench.features.methods import other_method
from workbench.features.vectors.points import (
    DocumentPoints,
    Points,
    SubjectPoints,
    WordPoints,
    point_rows,
)
from workbench.features.vectors.stages import FirstPoints
from workbench.models.document_space import open_space
from workbench.models.kinds import WORD_SPACE
from workbench.models.subjects import stop_list_notices
from workbench.models.word_space import WordSpace
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Ints
from workbench_analysis.threads import attended
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.progress import Progress

if TYPE_CHECKING:
    from workbench_analysis.vectors.kmeans import Clustering

_USUAL_K = 10
_TERMS = 8
_LABELS = 4
_CAPTIONS = {"nearest": "nearest the centre", "terms": "telling terms"}

_STARTS = (
    Choice("k-means++", meaning="random points that lie far apart"),
    Choice("first", "the first points", "nothing is random, so it can be checked by hand"),
)


def _sources(study: Study, _: Call) -> Iterator[Choice]:
    yield from (Choice(name, meaning="its vectors") for name in study.names(WORD_SPACE.family))
    yield from (Choice(name, meaning="its documents") for name in study.names("corpus"))


Source = Annotated[
    str,
    About(
        "A space; or a corpus, to take its documents.",
        names=WORD_SPACE.family,
        names_others=True,
        label="Vectors or corpus",
        offers=_sources,
    ),
]


@dataclass(frozen=True)
class KMeans:
    """How to cluster.

    Attributes:
        k: How many clusters. Default: 10, or half the points if that is fewer.
        start: The first centroids: seeded k-means++, or the first k points.
        max_iter: Stop after this many rounds, if assignments are still changing.
        top: Cluster only the first N points; words run from the commonest.
        where: With a corpus, only documents that meet a condition.
    """

    k: Annotated[int | None, About(least=1, most=5000, label="Clusters", unset="10")] = None
    start: Annotated[Literal["k-means++", "first"], About(label="Start from", offers=_STARTS)] = (
        "k-means++"
    )
    max_iter: Annotated[Positive, About(label="Most rounds", fold=MORE)] = 300
    top: FirstPoints = None
    where: Where = None
    encoder: EncoderName = None
    stop_list: StopList = None
    seed: Seed = DEFAULT_SEED


@dataclass(frozen=True)
class Clusters:
    points: Points
    found: "Clustering"
    definition: str
    notices: Sequence[str]

    @cached_property
    def members(self) -> list[Ints]:
        """Each cluster's points, nearest to its centroid first."""
        order = np.lexsort((self.found.distances, self.found.assignments))
        return np.split(order, np.cumsum(self.sizes)[:-1])

    def members_of(self, cluster: int) -> Ints:
        if cluster >= (k := len(self.sizes)):
            raise WorkbenchError(f"There is no cluster {cluster}.", f"They run from 0 to {k - 1}.")
        return self.members[cluster]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.found.assignments, minlength=len(self.found.centroids))

    @property
    def by_size(self) -> list[int]:
        return list(np.argsort(-self.sizes, kind="stable").tolist())

    def telling_terms(self, progress: Progress) -> list[list[str]] | None:
        from workbench_analysis.vectors.kmeans import telling_terms

        progress("Choosing terms", 0, None)
        if (evidence := self.points.evidence()) is None:
            return None
        (weights, names), assignments = evidence, self.found.assignments
        telling = telling_terms(weights, assignments, len(self.sizes), _TERMS)
        return [[names[term] for term in terms.tolist()] for terms, _ in telling]


def find_clusters(
    study: Study, source: str, options: KMeans, *, is_corpus: bool = False
) -> Clusters:
    """Clusters are not stored: the same options always find the same ones.

    Where a space and a corpus have one name, the space is meant unless `is_corpus`.
    """
    from workbench_analysis.topics.grouping import group
    from workbench_analysis.vectors.kmeans import kmeans

    options = replace(options, stop_list=written_out(options.stop_list))
    is_space = not is_corpus and source in study.names(WORD_SPACE.family)
    points, definition, notices = _points(study, source, options, is_space=is_space)
    vectors = points.vectors[: options.top] if options.top else points.vectors
    k = _how_many(options, vectors.shape[0])
    tries_several = not is_space and options.start != "first"

    def work(progress: Progress) -> "Clustering":
        if tries_several:
            return group(vectors, k, options.seed, options.max_iter, progress)
        return kmeans(vectors, k, options.start, options.max_iter, options.seed, progress)

    run = partial(attended, work, study.progress)
    if is_space:
        found = open_space(study, source).model.cached(repr(options), run)
    else:
        found = study.select(source, options.where).cached((options, definition), run)
    start = "the first k points" if options.start == "first" else f"k-means++, seed {options.seed}"
    start = (
        f"the best of several starts by {start}, with centroids of unit length"
        if tries_several
        else start
    )
    definition = (
        f"k-means by Euclidean distance, from {start}. An empty cluster i takes point i. "
        f"Inertia is the sum of squared distances to the centroids. {definition}"
    )
    if not found.converged:
        notices.append(f"It stopped at --max-iter {options.max_iter}, before it had settled.")
    return Clusters(points, found, definition, notices)


def _points(
    study: Study, source: str, options: KMeans, *, is_space: bool
) -> tuple[Points, str, list[str]]:
    if not is_space:
        if source not in (corpora := study.names(CORPUS)):
            raise unknown("space or corpus", source, study.names(WORD_SPACE.family) + corpora)
        return _documents(study, study.select(source, options.where), options)
    if options.encoder:
        raise WorkbenchError(
            f"{source!r} is a space, and has its own vectors.",
            "Name a corpus for --encoder to read, or leave that out.",
        )
    if options.where or options.stop_list:
        option = "--where" if options.where else "--stop-list"
        raise WorkbenchError(
            f"{source!r} is a space, and {option} narrows a corpus.",
            f"Give {option} when you make the space.",
        )
    opened = open_space(study, source)
    model, definition = opened.model, opened.details.definition
    if isinstance(opened, WordSpace):
        return WordPoints(opened), definition, model.notices
    if model.record.corpus is None:
        raise WorkbenchError(
            f"The corpus of {source!r} has been removed.", "Add it and `embed-documents` again."
        )
    points = DocumentPoints(opened.space, study.select(model.record.corpus), source)
    return points, definition, model.notices


def _documents(
    study: Study, selection: Selection, options: KMeans
) -> tuple[Points, str, list[str]]:
    points = SubjectPoints.of(
        study,
        selection,
        k=_how_many(options, len(selection)),
        seed=options.seed,
        stop_list=options.stop_list,
        encoder=encoder_named(study, selection, options.encoder) if options.encoder else None,
    )
    return points, points.space.definition, stop_list_notices(selection, options.stop_list)


def _how_many(options: KMeans, points: int) -> int:
    return options.k or max(min(_USUAL_K, min(options.top or points, points) // 2), 1)


def cluster(study: Study, source: Source, *, options: KMeans) -> Result:
    """Group words or documents by k-means, and list the clusters by size.

    Example:
        workbench cluster speeches --k 4
    """
    clusters = find_clusters(study, source, options)
    points, found = clusters.points, clusters.found
    terms, labels = attended(clusters.telling_terms, study.progress), points.labels()
    mixes = [
        Counter(filter(None, (labels[i] for i in members.tolist()))) if labels else Counter[str]()
        for members in clusters.members
    ]
    telling = [name for name, values in (("terms", terms), ("labels", labels)) if values]
    # A word speaks for itself; a document's number does not.
    telling = ["nearest", *telling] if points.unit == "word" else [*telling, "nearest"]
    columns = ["cluster", "size", *telling]

    def row(number: int) -> Row:
        members = clusters.members[number]
        values = {
            "cluster": number,
            "size": len(members),
            "nearest": points.nearest(members),
            "terms": terms[number] if terms else [],
            "labels": dict(sorted(mixes[number].items(), key=lambda pair: (-pair[1], pair[0]))),
        }

        def detail() -> Sequence[Block]:
            total = mixes[number].total()
            commonest = mixes[number].most_common(_LABELS)
            mix = (f"{name} {percent(n / total, 0)}" for name, n in commonest)
            facts = {"terms": ", ".join(terms[number] if terms else ()), "labels": ", ".join(mix)}
            lines = "\n".join(f"{name}: {text}" for name, text in facts.items() if text)
            return [block for block in (lines, points.pane(members)) if block]

        return Row(
            {name: values[name] for name in columns},
            opens=Call(cluster_members, source=source, cluster=number, **asdict(options)),
            detail=detail,
        )

    order, k = clusters.by_size, len(clusters.sizes)
    summary: dict[str, Any] = {
        f"{points.unit}s": len(found.assignments),
        "k": k,
        "inertia": found.inertia,
        "iterations": found.iterations,
        "converged": found.converged,
    }
    if labelled := sum(mix.total() for mix in mixes):
        summary["purity"] = sum(max(mix.values(), default=0) for mix in mixes) / labelled
    return Result(
        summary,
        [ResultColumn(name, caption=_CAPTIONS.get(name, "")) for name in columns],
        Rows.each(k, lambda place: row(order[place]), size=clusters.sizes[order]),
        f"{clusters.definition} `terms` are those whose mean weight in the cluster most exceeds "
        "their mean outside it. Purity is the share of labels that are their cluster's commonest.",
        clusters.notices,
        f"{len(found.assignments):,} {points.unit}s in {k} clusters, inertia {found.inertia:,.2f}",
        formats={"inertia": ",.2f", "purity": ".1%", "cluster": "d"},
        actions=[
            Action(Key.PLOT, "plot a map", call_named("map", source=source, **asdict(options))),
            Action(Key.MORE, "more clusters", study.current.changed(k=k + 1), "replace"),
            Action(Key.LESS, "less: one fewer", study.current.changed(k=max(k - 1, 1)), "replace"),
            *(_into_a_field(points, source, options) if isinstance(points, DocumentPoints) else ()),
            *(
                [other_method(study, points.selection.corpus.id)]
                if isinstance(points, SubjectPoints)
                else ()
            ),
        ],
    )


def _into_a_field(points: DocumentPoints, source: str, options: KMeans) -> list[Action]:
    corpus = points.selection.corpus.name
    kind = WORD_SPACE.family if points.name else CORPUS
    applying = call_named("apply", model=source, corpus=corpus, field="cluster", **asdict(options))
    return [
        Action(
            Key.LABEL_ALL,
            "label all of it",
            lambda row: _labelling(points, row["cluster"], options),
            "form",
        ),
        Action(Key.APPLY, "apply as a field", applying.changed(kind=kind), "form"),
    ]


def _labelling(points: DocumentPoints, cluster: int, options: KMeans) -> Call:
    picking = {"cluster": cluster, "space": points.name, **asdict(options)}
    return call_named("set-field", corpus=points.selection.corpus.name, field="label", **picking)


def cluster_members(
    study: Study,
    source: Source,
    cluster: Annotated[int, About(least=0)] | None = None,
    *,
    options: KMeans,
) -> Result:
    """List the members of one cluster or of all, nearest to the centroid first.

    Args:
        cluster: Its number, as `cluster` gives it with the same options. Default: all.

    Example:
        workbench cluster-members speeches 0 --k 4
    """
    clusters = find_clusters(study, source, options)
    found, k, points = clusters.found, len(clusters.sizes), clusters.points
    order = np.concatenate(clusters.members) if cluster is None else clusters.members_of(cluster)
    actions = points.actions()
    if cluster is not None and isinstance(points, DocumentPoints):
        actions.append(
            Action(Key.LABEL_ALL, "label all", _labelling(points, cluster, options), "form")
        )
    return Result(
        {"k": k, **({} if cluster is None else {"cluster": cluster})},
        ("cluster", "distance", *clusters.points.member_columns),
        point_rows(
            clusters.points,
            order,
            cluster=found.assignments[order],
            distance=found.distances[order],
        ),
        clusters.definition,
        clusters.notices,
        empty="This cluster is empty: there are fewer different points than clusters.",
        headline=f"{len(order):,} {clusters.points.unit}s, nearest the centre first",
        formats={"cluster": "d", "distance": ".3f"},
        actions=actions,
    )
