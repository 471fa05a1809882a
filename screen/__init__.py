"""A game in a live window: finding it, starting it, sending it keys and measuring their delay."""
