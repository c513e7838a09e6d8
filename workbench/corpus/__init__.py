"""What a feature works on: a study, its corpora, and selections of their documents."""
