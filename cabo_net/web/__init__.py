"""The front end in a browser."""
