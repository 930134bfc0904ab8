"""Gathers the views and events that a battle's reports, maps and replays are made from."""
