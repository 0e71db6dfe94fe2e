"""Embeddings. Only `files` may be imported without the `semantic` extra."""
