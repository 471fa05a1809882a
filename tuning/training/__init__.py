"""`wakka train`: the look-ahead's network learns the 2600 game by playing it."""
