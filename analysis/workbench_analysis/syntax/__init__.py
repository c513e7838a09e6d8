"""Grammatical relations between words, from a parse or from tags, and sketches made of them."""
