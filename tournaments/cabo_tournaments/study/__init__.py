"""What a tournament's games and entries show, besides who won."""
