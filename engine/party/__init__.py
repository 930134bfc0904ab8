"""A role-playing group: its members, ships, purse and travels."""
