"""What the index holds, for both searching and indexing."""
