"""Parsing queries, and finding their hits among tokens."""
