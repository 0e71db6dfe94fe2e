"""The server as Claude Desktop starts it from the bundle, with the settings of bundle/manifest.json."""

import logging
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mcp_fts import bundled
from mcp_fts.cli.common import prepare_streams
from mcp_fts.config import EXPORTS, Settings
from mcp_fts.crawl import folder_list
from mcp_fts.index import Index
from mcp_fts.server.mcp import stdio
from mcp_fts.server.service import Service
from mcp_fts.shipped import SHIPPED
from mcp_fts.store.file.connection import make_file, make_folder

_SWITCHES = {"MCP_FTS_BUNDLE_RESEARCH": "research", "MCP_FTS_BUNDLE_UPKEEP": "admin"}  # to a group of tools
_BACKUP_FOLDER = "MCP_FTS_BUNDLE_BACKUP_FOLDER"


class _BundleIndex(Index):
    """Lays the bundle's settings over those of config.toml."""

    def __init__(self, folders: Sequence[Path]) -> None:
        super().__init__()
        self._listed = folders
        self._groups = [group for name, group in _SWITCHES.items() if os.environ.get(name) == "true"]

    @property
    def settings(self) -> Settings:
        own = super().settings
        # A listed folder that was removed by a tool can then be added again by one.
        allowed = (*own.allowed_folders, *self._listed)
        return replace(own, tools=(*own.tools, *self._groups), allowed_folders=allowed)


def main() -> None:
    """The arguments are the folders to search."""
    prepare_streams()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    os.environ[bundled.VARIABLE] = "1"
    for chosen in _chosen([os.environ.get(_BACKUP_FOLDER, "")]):
        os.environ["MCP_FTS_BACKUP_FOLDER"] = str(chosen)
        os.environ["MCP_FTS_EXPORT_FOLDER"] = str(chosen / EXPORTS)
    folders = _chosen(sys.argv[1:])
    with _BundleIndex(folders) as index:
        _offer_config(index.home)

        def start() -> None:
            folder_list.follow(index.open(), folders)
            index.keep_current()

        # With faulty settings it serves all the same: of a server that exits, Claude Desktop shows no reason.
        stdio.serve(Service(index, start))


def _chosen(values: Sequence[str]) -> list[Path]:
    """A setting that has no value arrives empty, or as its unexpanded `${...}`."""
    given = (value for value in values if value.strip() and not value.startswith("${"))
    return [Path.home() / os.path.expanduser(value) for value in given]


def _offer_config(home: Path) -> None:
    """Messages name settings of config.toml, so there is one to open, with every default commented out."""
    _, settings = (SHIPPED / "config.toml").read_text("utf-8").split("\n\n", 1)
    heading = "# The settings of mcp-fts. To change one, delete the # before its name and edit its value.\n\n"
    with suppress(OSError):  # above all, if it exists
        make_folder(home)
        make_file(home / "config.toml")
        (home / "config.toml").write_text(heading + re.sub(r"(?m)^(?=[^#\n])", "# ", settings), "utf-8")
