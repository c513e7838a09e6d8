"""Annotating a corpus, hidden Markov models, and part-of-speech taggers."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.tagging.annotating import annotate
from workbench.features.tagging.applying import tag, taggers
from workbench.features.tagging.corpus_tags import tag_corpus
from workbench.features.tagging.hmms import hmm, hmm_steps
from workbench.features.tagging.mistakes import tag_confusions, tag_errors
from workbench.features.tagging.training import tagger, tagger_summary

FEATURES: dict[FeatureFunction, Task] = {
    annotate: Task(
        "annotation", words="pos part-of-speech tagset lemmatise parse dependencies ner entities"
    ),
    hmm: Task("trellis", words="viterbi hidden-markov forward-backward trellis eisner decoding"),
    hmm_steps: Task("working"),
    tagger: Task("tagger", words="pos part-of-speech"),
    tagger_summary: Task("summary"),
    tag: Task("tags", words="pos part-of-speech tagging nouns verbs adjectives"),
    taggers: Task("taggers"),
    tag_corpus: Task("tagged"),
    tag_confusions: Task("confusions"),
    tag_errors: Task("mistakes"),
}
