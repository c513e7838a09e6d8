"""The error browser, and the page on which a text is edited against a run."""
