"""A classifier as one file, and serving it. Nothing here needs a store."""
