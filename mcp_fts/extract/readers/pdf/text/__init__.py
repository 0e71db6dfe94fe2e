"""A PDF's text layer: its characters mended, and measured as words and phrases."""
