"""Highlighting: the passages that a hit shows."""
