"""The rule sets, as records of parts."""
