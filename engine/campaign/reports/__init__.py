"""What a side is shown: its position in words, and its menus."""
