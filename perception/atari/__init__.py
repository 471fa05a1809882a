"""Reads the Atari 2600 game, from its RAM or its frames."""
