"""Pretrained models: which they are, where they lie, and loading them. Each needs the extra."""
