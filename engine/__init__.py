"""The rules. Pure: no clock, files, network or global randomness."""
