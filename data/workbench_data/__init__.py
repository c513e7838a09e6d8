"""Bundled corpora and lexicons, their catalogue and credits."""
