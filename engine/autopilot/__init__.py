"""The pilots, which turn a goal into an ordinary plot from the owner's view alone."""
