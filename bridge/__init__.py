"""The outside world, raw: ALE, screen grabs, keys and emulator windows."""
