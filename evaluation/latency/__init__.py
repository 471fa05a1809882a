"""The latency of playing from the screen, against that of playing from RAM."""
