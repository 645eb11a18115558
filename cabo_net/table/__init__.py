"""A table: the host's and the client's logic, and the thin loops that run them."""
