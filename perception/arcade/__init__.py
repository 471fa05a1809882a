"""Reads the arcade board."""
