"""Language models, hashtags and tagging."""

from workbench.features.language import (
    generation,
    hashtags,
    hmms,
    models,
    playground,
    scoring,
    tag_errors,
    tagger_training,
    tagging,
)
from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = (
    models.lm,
    models.lm_summary,
    models.lm_ngrams,
    models.arpa,
    scoring.perplexity,
    scoring.surprises,
    generation.generate,
    playground.playground,
    playground.next_words,
    playground.backoff,
    hashtags.hashtags,
    hashtags.segment,
    hashtags.hashtag,
    hashtags.maxmatch,
    hmms.hmm,
    hmms.hmm_steps,
    tagger_training.tagger,
    tagger_training.tagger_summary,
    tagging.tag,
    tagging.taggers,
    tagging.tag_corpus,
    tag_errors.tag_confusions,
    tag_errors.tag_errors,
)
