"""From a grab of the screen to a frame as the game drew it."""
