"""Finds the game on the screen, and learns how it looks there."""
