"""A table as it is kept on disk, by its host or as a guest's copy."""
