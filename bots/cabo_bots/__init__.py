"""The built-in bots, and other people's bots in processes of their own."""
