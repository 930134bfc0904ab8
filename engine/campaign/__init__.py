"""Campaigns: fleets, credits and rounds on a star map, and the battles that come of them."""
