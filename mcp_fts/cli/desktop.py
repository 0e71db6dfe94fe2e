"""Claude Desktop's configuration file: where it is, and how to add a server without harming the rest."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from mcp_fts.errors import ConfigError
from mcp_fts.files import real_path

SERVER_NAME = "mcp-fts"
_FILE_NAME = "claude_desktop_config.json"


def config_files(platform: str, home: Path, environment: Mapping[str, str]) -> list[Path]:
    """The files that Claude Desktop reads on this system. They need not exist yet."""

    def folder(variable: str, default: str) -> Path:
        return Path(environment.get(variable) or home / default)

    if platform == "darwin":
        return [home / "Library/Application Support/Claude" / _FILE_NAME]
    if platform != "win32":
        return [folder("XDG_CONFIG_HOME", ".config") / "Claude" / _FILE_NAME]
    # The packaged (MSIX) app reads a copy of its own, and the usual file only while it has none.
    usual = folder("APPDATA", "AppData/Roaming") / "Claude" / _FILE_NAME
    packages = sorted((folder("LOCALAPPDATA", "AppData/Local") / "Packages").glob("Claude_*"))
    packaged = [package / "LocalCache/Roaming/Claude" / _FILE_NAME for package in packages]
    return [path for path in (*packaged, usual) if path.exists()] or packaged or [usual]


def read(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        config = json.loads(data) if data.strip() else {}
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise ConfigError(
            f"{path} is not valid JSON ({error}), so it was left alone. Mend it first."
        ) from error
    if not isinstance(config, dict) or not isinstance(config.get("mcpServers") or {}, dict):
        raise ConfigError(f'{path} is not of the form {{"mcpServers": {{...}}}}, so it was left alone.')
    return config


def register(path: Path, entry: Mapping[str, Any]) -> Path | None:
    """Put the entry in, and return the copy of the old file if one was replaced."""
    config = read(path)
    servers = config.get("mcpServers") or {}
    old = servers.get(SERVER_NAME)
    new = (old if isinstance(old, dict) else {}) | dict(entry)
    if isinstance(old, dict) and isinstance(old.get("env"), dict):
        new["env"] = old["env"] | entry["env"]  # the user's own settings stay
    if new == old:
        return None
    config["mcpServers"] = servers | {SERVER_NAME: new}

    path = Path(real_path(path))  # a link into a repository of dotfiles stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    copy = _keep_copy(path) if path.exists() else None
    # Written beside it and renamed, so never half there; for its owner alone, as other entries hold keys.
    descriptor, written = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "w", encoding="ascii") as file:
            file.write(json.dumps(config, indent=2) + "\n")
        os.replace(written, path)
    finally:
        Path(written).unlink(missing_ok=True)
    return copy


def _keep_copy(path: Path) -> Path:
    copy = path.with_name(f"{path.name}.{datetime.now():%Y%m%d-%H%M%S-%f}.bak")
    shutil.copy2(path, copy)
    return copy
