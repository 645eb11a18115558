"""A contest that stays up: people send versions, and each is played until its rating is known."""
