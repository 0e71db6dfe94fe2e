"""The folder that a reply's paths share, stated once."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from mcp_fts.render.view import Style

_AFTER_FOLDER = re.compile(r"(?<=[/\\])")  # an index may come from another operating system
_SHORTEST = 8  # characters; a shorter one saves less than it takes to state it


def below_root(paths: Sequence[str], style: Style) -> tuple[str, Style]:
    """A sentence that names the folder, and a style that leaves it out of paths."""
    folders = [_AFTER_FOLDER.split(path.partition(" > ")[0])[:-1] for path in paths]
    root = "".join(
        names[0] for names in takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))
    )
    if len(paths) < 2 or len(root) < _SHORTEST:
        return "", style
    return f" Paths are in {style.path(root)}", replace(
        style, path=lambda path: style.path(path.removeprefix(root))
    )
