"""Seeker missiles in flight."""
