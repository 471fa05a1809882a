"""The arcade-style game, and the teams of ghosts that can replace its own."""
