"""Puts the wiping of deleted data on the clock, and keeps outages from counting against a server."""

from cogs.shared import on_outage, on_tick
from games import servers
from games.store import wiping

on_outage(servers.allow_for_outage)
on_tick(wiping.due_jobs)
