"""Readers of HTML and EPUB."""
