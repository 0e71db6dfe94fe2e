"""The names of the rules that keep a path out of the index. `extract/skip.py` adds the kinds of files."""

HIDDEN = "hidden"
CLUTTER = "clutter folder"
EXCLUDED = "excluded by a setting"
NOT_INCLUDED = "not included by a setting"
LINK = "link"
SPECIAL = "pipe, socket or device"
OWN = "mcp-fts's own file"
REMOVED = "removed"
SECRET = "secret"
CONTENT = "no document, or a secret, by its content"
UNREADABLE_FOLDER = "folder that cannot be read"

# What these keep out is private: its text is erased at once, and no tool shows its paths.
PRIVATE = frozenset({EXCLUDED, NOT_INCLUDED, REMOVED, SECRET, CONTENT, HIDDEN})
