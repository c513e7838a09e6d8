"""N-gram language models: estimating, scoring, generating and exporting."""
