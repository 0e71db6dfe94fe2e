"""Readers of files in which each record is a document."""
