"""The token that guards the data. Other users of this machine can reach its loopback address too."""

import os
import re
import secrets
from pathlib import Path

from mcp_fts.errors import ConfigError
from mcp_fts.store.file import locks
from mcp_fts.store.file.connection import make_file, make_folder

VARIABLE = "MCP_FTS_TOKEN"
FILE = ".token"  # hidden, so that it is not indexed wherever the home folder lies


def load(home: Path) -> str:
    """From the environment, or else from the home folder, where it is made on first use."""
    if given := os.environ.get(VARIABLE, "").strip():
        return _checked(given, VARIABLE)
    make_folder(home)
    file = home / FILE
    with locks.lock(f"{file}.lock"):
        if not file.exists():
            make_file(file)
        if not (stored := file.read_text("utf-8-sig", "replace").strip()):
            file.write_text(stored := secrets.token_urlsafe(32), "ascii")
    return _checked(stored, str(file))


def _checked(token: str, source: str) -> str:
    if not re.fullmatch("[!-~]{1,1000}", token):
        raise ConfigError(f"{source}: a token is up to 1,000 ASCII letters, digits and signs, with no space.")
    return token
