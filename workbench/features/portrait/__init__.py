"""What a corpus is like, as its overview and the home page show it."""
