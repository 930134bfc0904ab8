"""What each command does: authority, one transaction, the reply."""
