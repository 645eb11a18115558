"""Collecting entries, and admitting them to a tournament."""
