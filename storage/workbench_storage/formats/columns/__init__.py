"""Giving a table's columns their roles, and reading their cells as labels, dates and fields."""
