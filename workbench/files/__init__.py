"""Reading and writing users' files, other than those of a corpus."""
