"""Orders in plain words, which are put into the notation before the referee takes them."""
