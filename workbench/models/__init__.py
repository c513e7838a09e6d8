"""Each kind of stored model: how it is written, and what can be read back."""
