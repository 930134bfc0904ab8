"""Playing a round, and ending the campaign."""
