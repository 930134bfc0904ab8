"""The language of fleet orders."""
