"""Travel between the stars: maps, plotting, fuel and the risk of a jump."""
