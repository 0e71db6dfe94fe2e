"""The tables of a page. In doubt there is none, or no header: a figure under a wrong name misleads.

There are two methods, which Tabula and Camelot call lattice and stream. `lattice.py` reads a table whose
rules enclose every cell. `stream.py` finds all others by the alignment of their text, and by their rules:

1. `cells.py`    a line's phrases as `Cells`, each a figure or words
2. `areas.py`    the lines of a body
3. `columns.py`  its `Column`s
4. `names.py`    the `Header` above it, with `groups.py` for the names over several columns
5. `rows.py`     its rows, of one line or several

`overleaf.py` ties a table to the one on the page before. The distances are all in `../tolerances.py`.
"""
