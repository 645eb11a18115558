"""Starting, confining, timing and ending a bot's process."""
