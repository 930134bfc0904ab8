"""The computer's strategies."""
