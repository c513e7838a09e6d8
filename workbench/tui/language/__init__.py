"""Hand-written screens for language models and sequences."""
