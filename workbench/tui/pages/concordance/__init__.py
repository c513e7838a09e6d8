"""The concordance: its lines, and sorting, counting and coding them."""
