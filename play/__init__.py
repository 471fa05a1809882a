"""Wires perception, an agent and a joystick into a game."""
