"""Turns a grab of the screen, at any zoom and in any colours, into a frame as the game drew it."""
