"""What battles and campaigns share: people round a table, and the clock that keeps them moving."""
