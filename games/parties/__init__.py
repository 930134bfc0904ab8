"""What the /party commands do."""
