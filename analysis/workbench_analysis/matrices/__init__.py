"""The matrix arithmetic that vectors and classifiers share."""
