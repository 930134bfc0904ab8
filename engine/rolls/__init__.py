"""Dice notation: reading it, rolling it and working out its odds."""
