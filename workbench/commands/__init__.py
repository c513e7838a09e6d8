"""Describing a feature once, and calling it from a command line, a form or Python."""
