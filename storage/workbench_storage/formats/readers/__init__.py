"""A module for each format, which gives a file's `Layout`. `formats.recognition` lists them."""
