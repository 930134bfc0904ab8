"""The five rule sets, their options and their lists of steps."""
