"""A tournament's folder, and the results in it."""
