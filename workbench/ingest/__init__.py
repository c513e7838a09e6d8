"""Adding files to a corpus, so that each row is one document however often it is seen."""
