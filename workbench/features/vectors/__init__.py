"""Vectors and clusters."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.vectors.analogies import analogy
from workbench.features.vectors.clusters import cluster, cluster_members
from workbench.features.vectors.documents import embed_documents, search, similar_documents
from workbench.features.vectors.embedding import embed, thresholds
from workbench.features.vectors.evaluation import evaluate_space
from workbench.features.vectors.exchange import export_vectors, import_vectors
from workbench.features.vectors.maps import map_
from workbench.features.vectors.similarity import shared_contexts, similar
from workbench.features.vectors.stages import contexts, vectors

FEATURES: dict[FeatureFunction, Task] = {
    embed: Task("word vectors"),
    thresholds: Task("vocabulary sizes"),
    similar: Task("similar words", is_quick=True),
    shared_contexts: Task("shared contexts", is_quick=True),
    analogy: Task("analogy", is_quick=True),
    evaluate_space: Task("scores"),
    embed_documents: Task("document vectors"),
    similar_documents: Task("similar documents"),
    search: Task("search"),
    cluster: Task("clusters"),
    cluster_members: Task("members", is_quick=True),
    map_: Task("map"),
    vectors: Task("vectors"),
    contexts: Task("contexts", is_quick=True),
    export_vectors: Task("export"),
    import_vectors: Task("word vectors"),
}
