"""Slash commands and controls. Every module here is loaded at start-up; `shared` is their plumbing."""
