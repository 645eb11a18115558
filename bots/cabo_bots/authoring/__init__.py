"""For a bot's author: a first bot, and the check."""
