"""Instruments that measure wakka itself. They are not installed: run `python -m lab` in a clone."""
