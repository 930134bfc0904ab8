"""/campaign."""
