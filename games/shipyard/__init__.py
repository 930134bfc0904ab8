"""What /shipyard and /jump do."""
