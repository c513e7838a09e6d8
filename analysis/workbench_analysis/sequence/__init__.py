"""Labelling sequences: hidden Markov models, and part-of-speech taggers on the same Viterbi."""
