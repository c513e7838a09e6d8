"""Text that comes with its own tokens, tags or labels."""
