"""Compare corpora, times and styles."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.compare.keyness import keywords
from workbench.features.compare.profiles import profile
from workbench.features.compare.sketches import sketch
from workbench.features.compare.styles import measures, style
from workbench.features.compare.timelines import trends

FEATURES: dict[FeatureFunction, Task] = {
    keywords: Task("keywords", words="keyness distinctive compare contrast g2"),
    trends: Task(
        "trends", words="time timeline diachronic ngram-viewer years share proportion prevalence"
    ),
    style: Task(
        "style",
        words="stylometry authorship ttr type-token lexical-diversity richness heaps "
        "sentence-length dendrogram tree stylo pca burrows delta",
    ),
    measures: Task("measures"),
    profile: Task("profile"),
    sketch: Task(
        "sketch",
        words="word-sketch difference grammar grammatical relations subjects objects modifiers "
        "dependencies synonyms logdice",
    ),
}
