"""A battle in plain words, made from a view and its events."""
