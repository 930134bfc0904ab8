"""Designing ships: what a design costs, what it can do and which rules it breaks."""
