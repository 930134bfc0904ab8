"""/party, its panel and its posts."""
