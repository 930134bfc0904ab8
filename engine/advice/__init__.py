"""Help for a captain, from that captain's view alone: odds, previews, and sheets written by menus and buttons."""
