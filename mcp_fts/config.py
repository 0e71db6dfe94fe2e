"""Settings: the shipped `config.toml`, then the user's, then the environment."""

import os
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import platformdirs

from mcp_fts.errors import ConfigError
from mcp_fts.files import real_path
from mcp_fts.model.filter_fields import FIELDS, REPLACEABLE
from mcp_fts.shipped import SHIPPED

# The others decide what is indexed. They come from the file alone, so that all processes agree.
FROM_ENVIRONMENT = (
    "workers",
    "rescan_minutes",
    "semantic_weight",
    "tools",
    "allowed_folders",
    "backup_folder",
    "export_folder",
)

# A folder of this name is never indexed, wherever it lies: exports quote documents.
EXPORTS = "mcp-fts exports"

_LEAST = {"workers": 0, "chunk_size": 200}  # every other whole number is at least 1
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: 'a list of texts, such as ["a", "b"]',
    dict: "a table",
}
_USER_FOLDERS = {
    "Documents": platformdirs.user_documents_path,
    "Desktop": platformdirs.user_desktop_path,
    "Downloads": platformdirs.user_downloads_path,
}


@dataclass(frozen=True)
class FacetRule:
    """A facet of the user's own: what `pattern` finds in a file's path or text."""

    name: str
    source: Literal["path", "text"]
    pattern: str


@dataclass(frozen=True)
class Settings:
    """One field for each setting; `config.toml` says what they mean."""

    home: Path
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    chunk_size: int
    ocr: bool
    unstructured_formats: tuple[str, ...]
    max_file_mb: int
    max_text_mb: int
    max_unpacked_mb: int
    max_nesting: int
    max_read_seconds: int
    max_memory_mb: int
    facets: tuple[FacetRule, ...]
    semantic: bool
    semantic_model: str
    workers: int
    rescan_minutes: int
    semantic_weight: float
    tools: tuple[str, ...]
    allowed_folders: tuple[Path, ...]
    backup_folder: Path
    export_folder: Path

    @property
    def facet_names(self) -> list[str]:
        return [rule.name for rule in self.facets]

    @property
    def cores(self) -> int:
        """How many indexing may use."""
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.workers or usable or 1


def default_home() -> Path:
    """On Windows it is outside AppData: what Claude's servers write there is deleted with Claude."""
    usual = platformdirs.user_data_path("mcp-fts", False)
    named = os.environ.get("MCP_FTS_HOME")
    home = Path(named).expanduser().absolute() if named else usual  # `install` names even the usual one
    return Path.home() / ".mcp-fts" if sys.platform == "win32" and home == usual else home


def load_settings(home: Path | None = None) -> Settings:
    home = home or default_home()
    defaults = _read(SHIPPED / "config.toml")
    values = dict(defaults)
    for name, value in _read(source := home / "config.toml").items():
        if name not in defaults:
            raise ConfigError(f"{source}: there is no setting `{name}`. There are: {', '.join(defaults)}.")
        values[name] = _checked(name, value, defaults[name], source)
    for name in FROM_ENVIRONMENT:
        if text := os.environ.get(variable := f"MCP_FTS_{name.upper()}"):
            values[name] = _checked(name, _from_text(text, defaults[name]), defaults[name], variable)

    values["facets"] = tuple(_facet_rule(name, rule, source) for name, rule in values["facets"].items())
    values["allowed_folders"] = tuple(
        _USER_FOLDERS[name]() if name in _USER_FOLDERS else Path.home() / Path(name).expanduser()
        for name in values["allowed_folders"]
    )
    for name in ("backup_folder", "export_folder"):
        values[name] = home / Path(values[name]).expanduser()
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return Settings(home, **values)


class CurrentSettings:
    """Call it for the settings as config.toml now has them."""

    def __init__(self, home: Path, first: Settings | None = None) -> None:
        self._home = home
        self._file = home / "config.toml"
        self._loaded = first and (self._stamp(), first)

    def __call__(self) -> Settings:
        stamp = self._stamp()
        if not self._loaded or stamp != self._loaded[0]:
            self._loaded = stamp, load_settings(self._home)
        return self._loaded[1]

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(self._file)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino


def change_settings(home: Path, **changes: bool | str) -> None:
    """Set these in the user's file. Its other lines, and the comments beside these, stay as they are."""
    from tempfile import NamedTemporaryFile

    import tomlkit

    path = Path(
        real_path(home / "config.toml")
    )  # it may be a link into the user's own collection of such files
    _read(path)  # a file that is not valid is reported as usual
    document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
    document.update(changes)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    # In one step: a server that read half the file would index what it excludes.
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(tomlkit.dumps(document).encode(errors="replace"))
    os.replace(draft.name, path)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))  # Notepad may write a byte-order mark
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path} is not UTF-8. Save it again in that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {error}. Text with backslashes goes in single quotes.") from error
    except OSError as error:
        raise ConfigError(f"{path} cannot be read: {error.strerror}.") from error


def _from_text(text: str, default: object) -> object:
    if isinstance(default, list):
        return [item.strip() for item in text.split(",") if item.strip()]
    try:
        return type(default)(text) if isinstance(default, int | float) else text
    except ValueError:
        return text


def _checked(name: str, value: Any, default: object, source: object) -> object:
    kind: Any = type(default)
    if kind is list and isinstance(value, str):
        value = [value]
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind or (kind is list and not all(isinstance(item, str) for item in value)):
        raise ConfigError(f"{source}: `{name}` must be {_KINDS[kind]}, not {value!r}.")
    if kind is int and value < (least := _LEAST.get(name, 1)):
        raise ConfigError(f"{source}: `{name}` must be at least {least}.")
    if kind is float and not 0 <= value <= 1:  # each is a share
        raise ConfigError(f"{source}: `{name}` must be from 0 to 1.")
    return value


def _facet_rule(name: str, rule: object, source: Path) -> FacetRule:
    if (name in FIELDS and name not in REPLACEABLE) or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise ConfigError(f"{source}: facet `{name}` needs a lower-case name that no built-in field has.")
    match rule:
        case {"path": str(pattern), **rest} if not rest:
            facet = FacetRule(name, "path", pattern)
        case {"text": str(pattern), **rest} if not rest:
            facet = FacetRule(name, "text", pattern)
        case _:
            raise ConfigError(f"{source}: write facets.{name} = {{ text = '...' }} or {{ path = '...' }}.")
    try:
        re.compile(pattern)
    except re.error as error:
        raise ConfigError(f"{source}: the pattern of facet `{name}` is not valid: {error}.") from error
    return facet
