"""The commands that tune `hard` and train `expert`. Run them from the `bots` folder."""
