"""The front end in lines of text."""
