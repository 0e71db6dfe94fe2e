"""Messages that tell the user what to type or, in the bundle, what to set."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from mcp_fts import bundled
from mcp_fts.errors import ConfigError, Damaged, FtsError, IndexGone, IsBackup, KeptOut, message
from mcp_fts.render.markdown import code

_UPKEEP_TOOLS = ("optimize_index", "purge_index")


@dataclass(frozen=True)
class Setup:
    """What a message has to know of this installation."""

    index: Path | None = None  # if it is not the usual one
    home: Path = Path()
    may_add: bool = False  # the reader is a model that has the tool add_folder


def explained(error: FtsError | OSError, setup: Setup) -> str:
    """An error's message, with the way out where that depends on how the program was installed."""
    steps, in_bundle = "", bundled.active()
    if isinstance(error, Damaged):
        how = "`mcp-fts restore FILE`, or move it away and index your folders again"
        if in_bundle:
            how = (
                "the tool restore_index. Or quit Claude, delete that file and start Claude again, which "
                f"indexes anew the folders in {bundled.setting(bundled.FOLDERS)}"
            )
        steps = f"Put a backup in its place with {how}. Your documents are not affected."
    elif isinstance(error, IsBackup):
        how = "quit Claude, move it into the backup folder, and then use the tool restore_index"
        steps = f"To go on from it, {how if in_bundle else 'restore it with `mcp-fts restore FILE`'}."
    elif isinstance(error, IndexGone):
        how = "quit Claude and start it again" if in_bundle else "index your folders again"
        steps = f"If it was deleted, {how}."
    elif isinstance(error, KeptOut):
        steps = add_folder(setup, Path(error.path))
        if in_bundle:
            steps += " If it is there already, take it off, save, and choose it again."
    elif isinstance(error, ConfigError) and in_bundle:
        steps = f"Mend config.toml in {setup.home}, then quit Claude and start it again."
    return f"{message(error)} {steps}".replace("\n ", "\n").strip() if steps else message(error)


def add_folder(setup: Setup, folder: Path | None = None) -> str:
    ask = "Ask the user which folder to search, and call add_folder." if setup.may_add and not folder else ""
    if bundled.active():
        # The tool takes only some folders, so the setting is named beside it.
        where = bundled.setting(bundled.FOLDERS)
        if ask:
            return f"{ask} The user can also choose any folder in {where}."
        return f"To add {'it' if folder else 'a folder'}, choose it in {where}."
    if ask:
        return ask
    command = _command(setup, "index", folder or "FOLDER")
    return f"To add {'it' if folder else 'a folder'}, run {command} in a terminal."


def moved_folder(setup: Setup) -> str:
    if bundled.active():
        return (
            f"If an offline folder has moved, choose its new place in {bundled.setting(bundled.FOLDERS)}, "
            "and take the old one off there or with the tool remove_folder."
        )
    return f"If an offline folder has moved, run {_command(setup, 'move', 'OLD', 'NEW')} in a terminal."


def resume(setup: Setup) -> str:
    return f"To go on, run {_command(setup, 'resume')}."


def list_unread(setup: Setup) -> str:
    return f"To see what could not be read, and why, run {_command(setup, 'sources', '--unread')}."


def restore_file(setup: Setup, backup_folder: Path) -> str:
    if bundled.active():
        return (
            f"To restore a file from elsewhere, copy it into {code(str(backup_folder))}, "
            f"or choose its folder in {bundled.setting(bundled.BACKUP_FOLDER)}. Its name must end in .db."
        )
    return f"To restore a file from elsewhere, run {_command(setup, 'restore', 'FILE')} in a terminal."


def enable_tool(name: str) -> str:
    if bundled.active():
        title = bundled.UPKEEP_TOOLS if name in _UPKEEP_TOOLS else bundled.RESEARCH_TOOLS
        return f"The tool {name} is turned off. Turn on {bundled.setting(title)}."
    return f"The tool {name} is turned off. To turn it on, add it to the setting `tools` in config.toml."


def raise_limit(setup: Setup) -> str:
    return f"The limits are set in {code(str(setup.home / 'config.toml'))}, with any text editor."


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


def _command(setup: Setup, *words: str | Path) -> str:
    program = launcher()
    if program == [shutil.which("mcp-fts")] and "UV_RUN_RECURSION_DEPTH" not in os.environ:
        program = ["mcp-fts"]  # on the user's own PATH, not just on the one that `uv run` made
    options: list[str | Path] = ["--db", setup.index] if setup.index else []
    return code(" ".join(map(quoted, [*program, *words, *options])))
