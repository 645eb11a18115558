"""The menus and their questions, the same on the screen and in plain text."""
