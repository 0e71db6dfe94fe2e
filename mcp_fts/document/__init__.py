"""The model of a document: blocks as readers give them, and text with spans as the index stores it."""
