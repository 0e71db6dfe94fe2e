"""Readers of files that are text from end to end, cited by line."""
