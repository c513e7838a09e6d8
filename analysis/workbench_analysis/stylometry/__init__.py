"""Telling authors apart by their most frequent words."""
