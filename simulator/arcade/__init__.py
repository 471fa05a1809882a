"""The arcade board's rules, and the teams of ghosts that can replace its own."""
