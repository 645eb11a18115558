"""What a person sees, may choose and is told, for any front end."""
