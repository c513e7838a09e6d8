"""The schema, reading files, loading and queries. All SQL lives here."""
