"""Reading and writing the index's tables."""
