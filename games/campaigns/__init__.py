"""What /campaign does."""
