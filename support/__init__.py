"""Kernels, records, safe files and progress bars. Nothing here knows of Pac-Man."""
