"""Where things are: hexes, or the open table."""
