"""Draws a game with what the agent makes of it, in a window or a video."""
