"""Query text to a typed tree, and filter values as people type them."""
