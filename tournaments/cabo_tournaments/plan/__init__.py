"""All that is fixed before the first game: the settings, the schedule and the secret."""
