"""How a person follows and plays a game, whether on the table or in lines of text."""
