"""Text, counts, language models, sequences, vectors and classifiers: no SQL, no UI."""
