"""From whatever an author hands in to a bot that can be started."""
