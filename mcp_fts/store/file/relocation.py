"""Moves a home folder on Windows out of AppData, where earlier releases kept it."""

import os
import shutil
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from mcp_fts.store.file import locks, written
from mcp_fts.store.file.connection import make_folder, side_files

_INDEX, _CONFIG, _MOVING = "index.db", "config.toml", ".moving"


def out_of_appdata(home: Path, environment: Mapping[str, str]) -> tuple[Path, bool]:
    """The home folder to use, and whether it has other content now.

    The command and Claude's package each had a place, so there may be two indexes. The one that was used last
    becomes the index, and the other is kept whole in a folder `earlier-N`.
    """
    local = Path(environment.get("LOCALAPPDATA") or home.parent / "AppData/Local")
    # The package's own place first: inside the package, the other name leads there too.
    places = [*sorted(local.glob("Packages/Claude_*/LocalCache/Local/mcp-fts")), local / "mcp-fts"]
    is_unfinished = not (home / _INDEX).exists() and any(home.glob(f"earlier-*/{_INDEX}"))
    if home.name != ".mcp-fts" or not (is_unfinished or any(map(Path.is_dir, places))):
        return home, False
    make_folder(home)
    with locks.lock(str(home / "move.lock")):
        # The last used first: while that cannot move, no older index may take its place.
        for old in filter(Path.is_dir, sorted(places, key=_last_used, reverse=True)):
            kept = next(it for n in count(1) if not (it := home / f"earlier-{n}").exists())
            try:
                old.rename(kept)  # in one step, and only if no older server has a file in it open
            except OSError:
                if not (home / _INDEX).exists() and not any(home.glob(f"earlier-*/{_INDEX}")):
                    return old, True  # a later start tries again
            else:
                written.forget_below(kept / _INDEX, local / "mcp-fts")
        earlier = sorted(home.glob("earlier-*"), key=_last_used)
        if earlier and not (home / _INDEX).exists():
            _move_content(earlier.pop(), home)
        for folder in reversed(earlier):
            if (folder / _CONFIG).exists() and not (home / _CONFIG).exists():  # it may keep files out
                shutil.copy(folder / _CONFIG, home)
            # So that a removal names them as holding the text.
            for file in {*folder.rglob("*.db")} - {*written.recorded(home / _INDEX, "backup")}:
                written.record(home / _INDEX, "backup", file)
    return home, True


def _move_content(folder: Path, home: Path) -> None:
    """The index goes last, so that the next start finishes a move that was cut short."""
    (folder / _MOVING).touch()
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name == _INDEX):
        is_taken = (entry.is_dir() or entry.name == _CONFIG) and (home / entry.name).exists()
        if entry.name != _MOVING and not is_taken:
            entry.replace(home / entry.name)
    (folder / _MOVING).unlink()
    if not os.listdir(folder):
        folder.rmdir()


def _last_used(folder: Path) -> tuple[bool, float]:
    """One that has lost some of its files to a move that was cut short goes on first."""
    index = folder / _INDEX
    times = [file.stat().st_mtime for file in (index, side_files(index)[0]) if file.exists()]
    return (folder / _MOVING).exists(), max(times, default=0)
