"""Battles on Discord: the lobby, orders, reports and the GM's powers."""
