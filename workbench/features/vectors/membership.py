"""Which of a corpus's documents belong to which cluster, for the commands that write that down."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import NamedTuple

import numpy as np

from workbench.commands.about import FRONT, About
from workbench.commands.call import Call
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.vectors.clusters import Clusters, KMeans, find_clusters
from workbench.features.vectors.points import DocumentPoints
from workbench.models.kinds import DOCUMENT_SPACE
from workbench.results.result import StaleNotice
from workbench_analysis.arrays import Floats, Ints
from workbench_data.errors import WorkbenchError, unknown


def kmeans_form(applies: Callable[[Call], object] | None = None) -> dict[str, About]:
    """For a command that takes the options of `cluster`, whose --where is then its own too."""
    folded = {each.name: About(fold="Clustering", applies=applies) for each in fields(KMeans)}
    return folded | {"where": About("Only documents that meet a condition.", fold=FRONT)}


class Memberships(NamedTuple):
    numbers: Ints
    margins: Floats
    definition: str
    notices: Sequence[str]


def documents_in_cluster(
    study: Study, selection: Selection, space: str | None, cluster: int, options: KMeans
) -> Ints:
    """The ids of those that `cluster-members` lists."""
    if space and space not in (spaces := study.names(DOCUMENT_SPACE.family)):
        raise unknown("space", space, spaces, "`embed-documents` makes one.")
    clusters, points = _clusters(study, space, selection.corpus.name, options)
    if points.selection.corpus.id != selection.corpus.id:
        raise WorkbenchError(
            f"The vectors {space!r} are of the corpus {points.selection.corpus.name!r}.",
            "`apply` gives another corpus's documents their nearest clusters.",
        )
    members = clusters.members_of(cluster)
    return points.space.ids[members[~points.space.gone(members)]]


def nearest_clusters(
    study: Study, space: str | None, corpus: str, selection: Selection, options: KMeans
) -> Memberships:
    """For any documents, among the clusters of stored vectors, or else of a corpus as it is."""
    from workbench_analysis.vectors.kmeans import nearest_centroids

    if corpus != selection.corpus.name:
        options = replace(options, where=None)  # It speaks of the documents that are to be placed.
    clusters, points = _clusters(study, space, corpus, options)
    found, ids = clusters.found, selection.document_ids
    numbers, margins = nearest_centroids(points.vectors_of(study, selection), found.centroids)
    # The documents that were clustered stay where they are listed, even if it had not settled.
    clustered = np.arange(len(found.assignments))
    clustered = clustered[~points.space.gone(clustered)]
    _, places, own = np.intersect1d(ids, points.space.ids[clustered], return_indices=True)
    numbers[places] = found.assignments[clustered[own]]
    # Keeping the vectors as they are is what keeps the clusters' numbers.
    notices = [each for each in clusters.notices if not isinstance(each, StaleNotice)]
    if space is None:
        notices.append(
            f"The clusters of {corpus!r} are found afresh when it changes, and may then be others. "
            "To keep them, find `topics` and apply those."
        )
    definition = (
        "A document's cluster is that of the nearest centroid. The confidence is no probability: "
        "it is 1 - the distance to that centroid / the distance to the next, so 0 lies on a border."
    )
    return Memberships(numbers, margins, f"{definition} {clusters.definition}", notices)


def _clusters(
    study: Study, space: str | None, corpus: str, options: KMeans
) -> tuple[Clusters, DocumentPoints]:
    options = replace(options, where=None) if space else options
    clusters = find_clusters(study, space or corpus, options, is_corpus=space is None)
    if not isinstance(clusters.points, DocumentPoints):
        raise WorkbenchError(
            f"The vectors {space!r} are of words, and not of documents.",
            "Name a corpus, or vectors that `embed-documents` made.",
        )
    return clusters, clusters.points
