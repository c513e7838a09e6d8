"""Hidden Markov models and part-of-speech tagging."""

from workbench.commands.signature import FeatureFunction
from workbench.features.tagging.applying import tag, tag_corpus, taggers
from workbench.features.tagging.hmms import hmm, hmm_steps
from workbench.features.tagging.mistakes import tag_confusions, tag_errors
from workbench.features.tagging.training import tagger, tagger_summary

FEATURES: tuple[FeatureFunction, ...] = (
    hmm,
    hmm_steps,
    tagger,
    tagger_summary,
    tag,
    taggers,
    tag_corpus,
    tag_confusions,
    tag_errors,
)
