"""Battles at the table: opening them, taking orders, playing turns, and the record that they leave."""
