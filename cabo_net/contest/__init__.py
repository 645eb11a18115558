"""Contests as people meet them: submitting an entry, a league's pages, and the report."""
