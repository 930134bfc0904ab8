"""/shipyard and /jump."""
