"""A word's neighbourhood, or a set of clusters, drawn in two dimensions."""

from math import ceil
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.vectors.clusters import KMeans, Source, find_clusters
from workbench.features.vectors.points import point_rows
from workbench.features.vectors.similarity import similar
from workbench.models.word_space import WordSpace
from workbench.results.keys import Key
from workbench.results.result import Action, Plot, Result, Row, Rows, Series
from workbench.results.tables import percent
from workbench_analysis.matrices.sparse import dense
from workbench_analysis.vectors.maps import flatten

_NEIGHBOURS = 25
_CLUSTERED_POINTS = 300
_MOST_COLUMNS = _MOST_POINTS = 2_000
_NAMED_CLUSTERS = 20
_AXES = "PC1", "PC2"


def _usual_points(call: Call) -> int:
    return _NEIGHBOURS if call.value("word") else _CLUSTERED_POINTS


def map_(
    study: Study,
    source: Source,
    word: Annotated[str, About(label="Around the word")] = "",
    *,
    points: Annotated[int, About(least=2, most=_MOST_POINTS, unset=_usual_points)] | None = None,
    options: KMeans,
) -> Result:
    """Plot a word among its neighbours or, without a word, the clusters.

    Args:
        word: The word at the centre.
        points: About how many to draw. Default: 25 neighbours, or 300 clustered points.

    Example:
        workbench map speeches --k 4
    """
    if word.strip():
        return _neighbourhood(study, source, word, points or _NEIGHBOURS)
    return _clusters(study, source, options, points or _CLUSTERED_POINTS)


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


def _kept(variance: float) -> str:
    return f"the plane shows {percent(variance, 0)} of the variance"


def _clusters(study: Study, source: str, options: KMeans, count: int) -> Result:
    clusters = find_clusters(study, source, options)
    found, points = clusters.found, clusters.points
    step = max(ceil(len(found.assignments) / count), 1)
    numbers = [number for number in clusters.by_size if clusters.sizes[number]]
    # Members run from the centre outwards, so every nth of them is a fair sample.
    samples = [clusters.members[number][::step] for number in numbers]
    chosen = np.concatenate(samples)
    # Of a column for every term, only those in which the clusters differ most shape the plane.
    columns = np.argsort(-found.centroids.var(axis=0), kind="stable")[:_MOST_COLUMNS]
    landmarks = found.centroids[numbers][:, columns] if len(numbers) > 2 else None
    flat = flatten(dense(points.vectors[chosen][:, columns]), landmarks)
    terms = clusters.telling_terms() if points.unit == "document" else None
    places = np.split(flat.coordinates, np.cumsum([len(sample) for sample in samples])[:-1])
    series = []
    for rank, (number, sample, place) in enumerate(zip(numbers, samples, places, strict=True)):
        name = f"{number} {' '.join(terms[number][:2] if terms else points.names(sample[:1]))}"
        labels = [name, *[""] * (len(sample) - 1)] if rank < _NAMED_CLUSTERS else []
        if len(found.assignments) <= 2 * _NEIGHBOURS:
            labels = points.names(sample)
        series.append(Series(name, place[:, 0].tolist(), place[:, 1].tolist(), "points", labels))
    x, y = flat.coordinates.T
    return Result(
        {"k": len(clusters.sizes), "points": len(chosen), "variance_shown": flat.variance_shown},
        ("cluster", *points.member_columns, "x", "y"),
        point_rows(points, chosen, cluster=found.assignments[chosen], x=x, y=y),
        f"The axes are the first two principal components of the "
        f"{'points' if landmarks is None else 'centroids'}, over at most {_MOST_COLUMNS:,} "
        f"columns. One point in {step:,} is drawn. {clusters.definition}",
        clusters.notices,
        formats={"variance_shown": ".0%", "x": ".2f", "y": ".2f", "cluster": "d"},
        plot=Plot(*_AXES, series),
        headline=_kept(flat.variance_shown),
        view=flat,
        actions=points.actions(),
    )
