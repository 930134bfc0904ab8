"""Scenario files, and the battles that they set up."""
