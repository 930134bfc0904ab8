"""What the store keeps about a game, beside the engine's model. Nothing here reads or writes the database."""
