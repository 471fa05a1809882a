"""Finds the game on the screen, learns its palette and measures its key delay."""
