"""The settings `include` and `exclude`."""

import os
from collections.abc import Callable
from functools import lru_cache

from mcp_fts.text.normalise import clean


def is_anchored(pattern: str) -> bool:
    """Whether it starts at an added folder. Any other applies at any depth, even inside an archive."""
    return "/" in pattern.replace("\\", "/").rstrip("/")


@lru_cache(8)
def matcher(*patterns: str) -> Callable[[str], bool] | None:
    if not patterns:
        return None
    from wcmatch import glob

    globs = []
    for pattern in patterns:
        pattern = clean(pattern).replace("\\", "/")
        pattern = pattern.removeprefix("./").lstrip("/") if is_anchored(pattern) else "**/" + pattern
        globs += [pattern, pattern.rstrip("/") + "/**"]  # a folder stands for all below it
    flags = glob.GLOBSTAR | glob.IGNORECASE | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    compiled = glob.compile(globs, flags=flags, limit=0)
    return lambda relative: compiled.match(clean(relative).replace(os.sep, "/"))


def unanchored(pattern: str) -> str:
    """The pattern as it would apply from any folder."""
    return "**/" + pattern.replace("\\", "/").removeprefix("./").lstrip("/")


def at_any_depth(patterns: tuple[str, ...]) -> list[str]:
    return [pattern for pattern in patterns if not is_anchored(pattern)]
