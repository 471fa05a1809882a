"""The viewer, which draws a game and what the agent makes of it, in a window or a video."""
