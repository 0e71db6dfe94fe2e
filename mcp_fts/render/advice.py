"""Messages that tell the user what to type or, in the bundle, what to set."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from mcp_fts import bundled
from mcp_fts.config import default_home
from mcp_fts.index import Index
from mcp_fts.render.markdown import code

_UPKEEP_TOOLS = ("optimize_index", "purge_index")


def add_folder(index: Index, folder: Path | None = None) -> str:
    if bundled.active():
        where = bundled.setting(bundled.FOLDERS)
        if folder:
            return f"To add it, choose it in {where}."
        return f"To add a folder, choose it in {where}. If it is there already, use the tool add_folder."
    command = _command(index, "index", folder or "FOLDER")
    return f"To add {'it' if folder else 'a folder'}, run {command} in a terminal."


def moved_folder(index: Index) -> str:
    if bundled.active():
        return (
            f"If an offline folder has moved, choose its new place in {bundled.setting(bundled.FOLDERS)}, "
            "and take the old one off there or with the tool remove_folder."
        )
    return f"If an offline folder has moved, run {_command(index, 'move', 'OLD', 'NEW')} in a terminal."


def resume(index: Index) -> str:
    return f"To go on, run {_command(index, 'resume')}."


def list_unread(index: Index) -> str:
    return f"To see what could not be read, and why, run {_command(index, 'sources', '--unread')}."


def restore_file(index: Index) -> str:
    if bundled.active():
        return (
            f"To restore a file from elsewhere, copy it into {code(str(index.settings.backup_folder))}, "
            f"or choose its folder in {bundled.setting(bundled.BACKUP_FOLDER)}. Its name must end in .db."
        )
    return f"To restore a file from elsewhere, run {_command(index, 'restore', 'FILE')} in a terminal."


def enable_tool(name: str) -> str:
    if bundled.active():
        title = bundled.UPKEEP_TOOLS if name in _UPKEEP_TOOLS else bundled.RESEARCH_TOOLS
        return f"The tool {name} is turned off. Turn on {bundled.setting(title)}."
    return f"The tool {name} is turned off. To turn it on, add it to the setting `tools` in config.toml."


def raise_limit() -> str:
    return f"The limits are set in {code(str(default_home() / 'config.toml'))}, with any text editor."


def launcher() -> list[str]:
    """What starts this installation of the program, from any folder and with any PATH."""
    # Not resolved: a virtual environment's Python is a link to one that lacks the packages.
    script = Path(sysconfig.get_path("scripts"), "mcp-fts.exe" if os.name == "nt" else "mcp-fts")
    return [str(script)] if script.is_file() else [os.path.abspath(sys.executable), "-m", "mcp_fts"]


def quoted(word: str | Path, windows: bool = os.name == "nt") -> str:
    """One argument that no shell acts on, or a placeholder where no way of quoting is safe."""
    word = str(word)
    # cmd and PowerShell agree only on double quotes, inside which each still expands something.
    if not word.isprintable() or (windows and re.search('[$%!`"“”„]', word)):
        return "PATH"
    if windows:
        return word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"'
    return shlex.quote(word)


def _command(index: Index, *words: str | Path) -> str:
    program = launcher()
    if program == [shutil.which("mcp-fts")] and "UV_RUN_RECURSION_DEPTH" not in os.environ:
        program = ["mcp-fts"]  # on the user's own PATH, not just on the one that `uv run` made
    options: list[str | Path] = [] if index.is_default else ["--db", index.path]
    return code(" ".join(map(quoted, [*program, *words, *options])))
