"""Shots, hits, damage and repair."""
