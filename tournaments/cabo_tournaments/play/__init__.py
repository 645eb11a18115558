"""Playing batches of games, here or on a cluster."""
