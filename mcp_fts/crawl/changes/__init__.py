"""Comparing the disk with the index, and writing the difference."""
