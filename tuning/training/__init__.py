"""`wakka train`: the look-ahead's network learns a game by playing it."""
