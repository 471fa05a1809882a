"""Parameter search, on local cores or a cluster."""
