"""The plumbing of HTTP, which knows no game."""
