"""A word's neighbourhood, or a set of clusters, drawn in two dimensions."""

from functools import partial
from math import ceil
from typing import Annotated, Literal

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.methods import other_method
from workbench.features.vectors.clusters import Clusters, KMeans, Source, find_clusters
from workbench.features.vectors.points import DocumentPoints, point_rows
from workbench.features.vectors.similarity import similar
from workbench.models.word_space import WordSpace
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import dense
from workbench_analysis.threads import attended, interruptibly
from workbench_analysis.vectors.maps import Map, flatten, unfold
from workbench_data.errors import WorkbenchError

_NEIGHBOURS = 25
_CLUSTERED_POINTS = 300
_MOST_COLUMNS = _MOST_POINTS = 2_000
_NAMED_CLUSTERS = 20
_AXES = "PC1", "PC2"

Layout = Literal["pca", "t-sne"]
_LAYOUTS = (
    Choice("pca", "PCA", "a flat view, in which far is far"),
    Choice("t-sne", "t-SNE", "neighbours stay together, so groups stand apart"),
)


def _usual_layout(call: Call) -> Layout:
    return "t-sne" if call.value("encoder") else "pca"


def _usual_points(call: Call) -> int:
    return _NEIGHBOURS if call.value("word") else _CLUSTERED_POINTS


def map_(
    study: Study,
    source: Source,
    word: Annotated[str, About(label="Around the word")] = "",
    *,
    points: Annotated[int, About(least=2, most=_MOST_POINTS, unset=_usual_points)] | None = None,
    layout: Annotated[
        Layout | None,
        About(offers=_LAYOUTS, unset=_usual_layout, applies=lambda call: not call.value("word")),
    ] = None,
    options: KMeans,
) -> Result:
    """Plot a word among its neighbours or, without a word, the clusters.

    Args:
        word: The word at the centre.
        points: About how many to draw. Default: 25 neighbours, or 300 clustered points.
        layout: How clusters are laid out. Default: t-sne with --encoder, and otherwise pca.

    Example:
        workbench map speeches --k 4
    """
    if not word.strip():
        layout = layout or _usual_layout(study.current)
        return _clusters(study, source, options, points or _CLUSTERED_POINTS, layout)
    if options.encoder or layout == "t-sne":
        option = "--encoder" if options.encoder else "--layout t-sne"
        raise WorkbenchError(
            f"{option} is for a map of clusters, not of the word {word!r}.",
            "Leave out one of them. `search` lists the documents that are near a word.",
        )
    return _neighbourhood(study, source, word, points or _NEIGHBOURS)


def _neighbourhood(study: Study, space: str, word: str, count: int) -> Result:
    words = WordSpace.open(study, space)
    asked = words.find(word)
    cosines = words.space.cosines(asked)
    chosen = [asked, *words.space.ranked(cosines, [asked])[:count].tolist()]
    names = [words.space.words[row] for row in chosen]
    flat = flatten(words.space.directions[chosen])
    x, y = flat.coordinates.T.tolist()
    rows = [
        Row(
            {"word": name, "similarity": float(cosines[row]), "x": x[place], "y": y[place]},
            opens=study.current.changed(word=name),
            word=name,
        )
        for place, (row, name) in enumerate(zip(chosen, names, strict=True))
    ]

    def with_points(points: int) -> Call:
        return study.current.changed(points=points)

    series = [Series(f"near {names[0]}", x, y, "points", names)]
    return Result(
        {"word": names[0], "variance_shown": flat.variance_shown},
        ("word", "similarity", "x", "y"),
        Rows.of(rows),
        "The axes are the first two principal components of these words' unit vectors. They show "
        "only part of the variance, so trust the similarities over distances on the map.",
        words.model.notices,
        formats={"variance_shown": ".0%", "similarity": ".3f", "x": ".2f", "y": ".2f"},
        plot=Plot(*_AXES, series),
        headline=_kept(flat.variance_shown),
        view=flat,
        actions=[
            Action(Key.SIMILAR, "similar words", lambda r: Call(similar, space=space, word=r.word)),
            Action(Key.MORE, "more words", with_points(min(2 * count, _MOST_POINTS)), "replace"),
            Action(Key.LESS, "less", with_points(max(count // 2, 2)), "replace"),
        ],
    )


def _kept(variance: float | None) -> str:
    if variance is None:
        return "near points are alike"
    return f"the plane shows {percent(variance, 0)} of the variance"


def _clusters(study: Study, source: str, options: KMeans, count: int, layout: Layout) -> Result:
    clusters = find_clusters(study, source, options)
    found, points = clusters.found, clusters.points
    step = max(ceil(len(found.assignments) / count), 1)
    # Members run from the centre outwards, so every nth of them is a fair sample.
    samples = {n: clusters.members[n][::step] for n in clusters.by_size if clusters.sizes[n]}
    chosen = np.concatenate(list(samples.values()))
    flat, axes = _laid_out(study, clusters, chosen, layout)
    x, y = flat.coordinates.T
    # On a screen the map says where each is, and the list needs the room for its text.
    places = (ResultColumn(name, is_for_export=study.interactive) for name in "xy")
    actions = points.actions()
    if isinstance(points, DocumentPoints) and points.name is None:
        actions.append(other_method(study, points.selection.corpus.id))
    other = "t-sne" if layout == "pca" else "pca"
    actions.append(
        Action(Key.PLOT, f"plot by {other}", study.current.changed(layout=other), "replace")
    )
    return Result(
        {"k": len(clusters.sizes), "points": len(chosen), "variance_shown": flat.variance_shown},
        ("cluster", *points.member_columns, *places),
        point_rows(points, chosen, cluster=found.assignments[chosen], x=x, y=y),
        f"{axes}, over at most {_MOST_COLUMNS:,} columns. One point in {step:,} is drawn. "
        f"{clusters.definition}",
        clusters.notices,
        formats={"variance_shown": ".0%", "x": ".2f", "y": ".2f", "cluster": "d"},
        plot=_plot(study, clusters, samples, flat),
        headline=_kept(flat.variance_shown),
        view=flat,
        actions=actions,
    )


def _laid_out(study: Study, clusters: Clusters, chosen: Ints, layout: Layout) -> tuple[Map, str]:
    """The map, and what its axes are."""
    centroids = clusters.found.centroids
    # Of a column for every term, only those in which the clusters differ most shape the plane.
    columns = np.argsort(-centroids.var(axis=0), kind="stable")[:_MOST_COLUMNS]
    vectors = dense(clusters.points.vectors[chosen][:, columns])
    components = "The axes are the first two principal components of the"
    if layout == "t-sne":
        flat = interruptibly(partial(unfold, vectors), partial(study.progress, "Mapping", 0, None))
        unfolded = "t-SNE keeps neighbours together, so long distances and the axes mean nothing"
        return flat, unfolded if flat.variance_shown is None else f"{components} points"
    if len(filled := centroids[clusters.sizes > 0]) > 2:
        return flatten(vectors, filled[:, columns]), f"{components} centroids"
    return flatten(vectors), f"{components} points"


def _plot(study: Study, clusters: Clusters, samples: dict[int, Ints], flat: Map) -> Plot:
    """Few points each have their own name. Of many, each cluster has one in its midst."""
    points, are_few = clusters.points, len(clusters.found.assignments) <= 2 * _NEIGHBOURS
    terms = attended(clusters.telling_terms, study.progress) if points.unit == "document" else None
    places = np.split(flat.coordinates, np.cumsum(list(map(len, samples.values())))[:-1])
    series = []
    for rank, ((number, sample), place) in enumerate(zip(samples.items(), places, strict=True)):
        name = f"{number} {' '.join(terms[number][:2] if terms else points.names(sample[:1]))}"
        labels = points.names(sample) if are_few else [""] * len(sample)
        if rank < _NAMED_CLUSTERS and not are_few:
            labels[_midmost(place)] = name
        series.append(Series(name, place[:, 0].tolist(), place[:, 1].tolist(), "points", labels))
    axes = ("t-SNE", "") if flat.variance_shown is None else _AXES
    return Plot(*axes, series, names_regions=not are_few)


def _midmost(places: Floats) -> int:
    return int(np.square(places - np.median(places, axis=0)).sum(axis=1).argmin())
