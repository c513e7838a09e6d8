"""From characters to tokens, sentences and normal forms."""
