"""Query expansion: each word becomes the forms that it has in the index."""
