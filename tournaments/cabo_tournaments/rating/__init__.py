"""From games to ratings and standings, and checking that they hold."""
