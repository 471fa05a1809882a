"""The vocabulary: directions, mazes and the state of a game."""
