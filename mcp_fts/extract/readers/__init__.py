"""A reader for each format. `formats.py` says which module reads which file."""
