"""Pages for vectors and clusters."""
