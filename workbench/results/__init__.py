"""What a feature gives back, and each way of showing or saving it."""
