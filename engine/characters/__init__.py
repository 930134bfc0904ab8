"""Player characters: their abilities, skills, checks and places in a crew."""
