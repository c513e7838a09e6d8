"""Text classification: features, models, evaluation and explanation."""
