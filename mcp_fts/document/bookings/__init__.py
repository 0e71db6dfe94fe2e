"""The day and the amount of a line. `document.py` is where indexing starts."""
