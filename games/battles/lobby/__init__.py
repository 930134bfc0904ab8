"""A battle before it starts: its draft, the changes to it, and the ships that players buy or bring."""
