"""Translations, and the telling of moves, rounds, rules and standings."""
