"""Laid-out and marked-up documents, which give their text and the regions in it."""
