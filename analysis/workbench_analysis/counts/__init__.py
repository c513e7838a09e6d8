"""Counting: n-grams, queries, association and keyness."""
