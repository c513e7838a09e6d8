"""Topics: passages, their content words, and groups of passages that are alike."""
