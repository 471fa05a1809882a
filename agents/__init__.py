"""From a game's state to a direction."""
