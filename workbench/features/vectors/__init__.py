"""Vectors and clusters."""

from workbench.commands.tasks import Task

FEATURES = {
    "embedding.embed": Task(
        "word vectors",
        words="embeddings word2vec glove word-vectors ppmi svd lsa distributional semantics",
    ),
    "embedding.thresholds": Task("vocabulary sizes"),
    "similarity.similar": Task(
        "similar words",
        words="synonyms neighbours neighbors cosine similarity most-similar",
        is_quick=True,
    ),
    "similarity.shared_contexts": Task("shared contexts", is_quick=True),
    "analogies.analogy": Task("analogy", words="king queen arithmetic", is_quick=True),
    "evaluation.evaluate_space": Task("scores", words="wordsim simlex spearman"),
    "documents.embed_documents": Task(
        "document vectors", words="tf-idf lsa lsi doc2vec document-term"
    ),
    "searching.similar_documents": Task("similar documents", words="cosine duplicates"),
    "searching.search": Task("search", words="retrieval ranked ir relevance"),
    "clusters.cluster": Task("clusters", words="k-means clustering topics themes unsupervised"),
    "clusters.cluster_members": Task("members", is_quick=True),
    "maps.map_": Task("map", words="pca visualise visualize scatter projection t-sne"),
    "stages.vectors": Task("vectors"),
    "stages.contexts": Task("contexts", is_quick=True),
    "encoders.encoders": Task(
        "pretrained models", words="download hugging-face hub neural bert gpu"
    ),
    "exchange.export_vectors": Task("export", words="word2vec gensim"),
    "exchange.import_vectors": Task("word vectors", words="word2vec glove fasttext pretrained"),
}
