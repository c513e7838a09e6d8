"""Compare corpora, times and styles."""

from workbench.commands.tasks import Task

FEATURES = {
    "keyness.keywords": Task("keywords", words="keyness distinctive compare contrast g2"),
    "timelines.trends": Task(
        "trends", words="time timeline diachronic ngram-viewer years share proportion prevalence"
    ),
    "styles.style": Task(
        "style",
        words="stylometry authorship ttr type-token lexical-diversity richness heaps "
        "sentence-length dendrogram tree stylo pca burrows delta",
    ),
    "styles.measures": Task("measures"),
    "profiles.profile": Task("profile"),
    "sketches.sketch": Task(
        "sketch",
        words="word-sketch difference grammar grammatical relations subjects objects modifiers "
        "dependencies synonyms logdice",
    ),
}
