"""Vectors and clusters."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.vectors.analogies import analogy
from workbench.features.vectors.clusters import cluster, cluster_members
from workbench.features.vectors.documents import embed_documents
from workbench.features.vectors.embedding import embed, thresholds
from workbench.features.vectors.encoders import encoders
from workbench.features.vectors.evaluation import evaluate_space
from workbench.features.vectors.exchange import export_vectors, import_vectors
from workbench.features.vectors.maps import map_
from workbench.features.vectors.searching import search, similar_documents
from workbench.features.vectors.similarity import shared_contexts, similar
from workbench.features.vectors.stages import contexts, vectors

FEATURES: dict[FeatureFunction, Task] = {
    embed: Task(
        "word vectors",
        words="embeddings word2vec glove word-vectors ppmi svd lsa distributional semantics",
    ),
    thresholds: Task("vocabulary sizes"),
    similar: Task(
        "similar words",
        words="synonyms neighbours neighbors cosine similarity most-similar",
        is_quick=True,
    ),
    shared_contexts: Task("shared contexts", is_quick=True),
    analogy: Task("analogy", words="king queen arithmetic", is_quick=True),
    evaluate_space: Task("scores", words="wordsim simlex spearman"),
    embed_documents: Task("document vectors", words="tf-idf lsa lsi doc2vec document-term"),
    similar_documents: Task("similar documents", words="cosine duplicates"),
    search: Task("search", words="retrieval ranked ir relevance"),
    cluster: Task("clusters", words="k-means clustering topics themes unsupervised"),
    cluster_members: Task("members", is_quick=True),
    map_: Task("map", words="pca visualise visualize scatter projection t-sne"),
    vectors: Task("vectors"),
    contexts: Task("contexts", is_quick=True),
    encoders: Task("pretrained models", words="download hugging-face hub neural bert gpu"),
    export_vectors: Task("export", words="word2vec gensim"),
    import_vectors: Task("word vectors", words="word2vec glove fasttext pretrained"),
}
