"""Cabo for people: the host, its clients, the table on screen and the `cabo` command."""

__version__ = "1.2.0"
