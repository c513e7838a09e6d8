"""Everything a user can ask for. Each area lists its features in a plain tuple, FEATURES."""
