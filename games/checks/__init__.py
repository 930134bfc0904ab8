"""Checks, and what a referee does with them."""
