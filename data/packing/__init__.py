"""Turning the published editions into texts with regions. `pack.py` runs it."""
