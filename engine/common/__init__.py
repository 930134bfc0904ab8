"""What every layer needs: refusals, typed input, dice and small pieces of text."""
