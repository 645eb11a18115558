"""Both ends of submitting an entry over the LAN."""
