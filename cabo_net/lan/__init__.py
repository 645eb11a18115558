"""Getting an authenticated, encrypted link across a LAN."""
