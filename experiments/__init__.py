"""The two papers' experiments, the benchmark, and the check of the simulator against the ROM."""
