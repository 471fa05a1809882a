"""Access to the outside world: ALE, MAME, screen grabs, keys and emulators' windows."""
