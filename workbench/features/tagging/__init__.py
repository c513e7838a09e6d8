"""Annotating a corpus, hidden Markov models, and part-of-speech taggers."""

from workbench.commands.tasks import Task

FEATURES = {
    "annotating.annotate": Task(
        "annotation", words="pos part-of-speech tagset lemmatise parse dependencies ner entities"
    ),
    "hmms.hmm": Task(
        "trellis", words="viterbi hidden-markov forward-backward trellis eisner decoding"
    ),
    "hmms.hmm_steps": Task("working"),
    "training.tagger": Task("tagger", words="pos part-of-speech"),
    "training.tagger_summary": Task("summary"),
    "applying.tag": Task("tags", words="pos part-of-speech tagging nouns verbs adjectives"),
    "applying.taggers": Task("taggers"),
    "corpus_tags.tag_corpus": Task("tagged"),
    "mistakes.tag_confusions": Task("confusions"),
    "mistakes.tag_errors": Task("mistakes"),
}
