"""Vectors and clusters."""

from workbench.commands.signature import FeatureFunction
from workbench.features.vectors.clusters import cluster, cluster_members
from workbench.features.vectors.documents import embed_documents, search, similar_documents
from workbench.features.vectors.embedding import embed, thresholds
from workbench.features.vectors.evaluation import evaluate_space
from workbench.features.vectors.exchange import export_vectors, import_vectors
from workbench.features.vectors.maps import map_
from workbench.features.vectors.similarity import analogy, shared_contexts, similar
from workbench.features.vectors.stages import contexts, vectors

FEATURES: tuple[FeatureFunction, ...] = (
    embed,
    thresholds,
    similar,
    shared_contexts,
    analogy,
    evaluate_space,
    embed_documents,
    similar_documents,
    search,
    cluster,
    cluster_members,
    map_,
    vectors,
    contexts,
    export_vectors,
    import_vectors,
)
