"""What a campaign stores, and what its file may hold."""
