"""What a model or a REST client may reach. A document's text may try to steer the model."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.files import real_path
from mcp_fts.model.catalog import Statistics
from mcp_fts.model.crawl import Report
from mcp_fts.model.replies import UnderWay
from mcp_fts.model.skips import PRIVATE
from mcp_fts.operations import offered
from mcp_fts.operations.call import Call, T
from mcp_fts.render import advice
from mcp_fts.render.advice import Setup
from mcp_fts.render.markdown import code
from mcp_fts.store.backup import backups

JOB_SECONDS = 5  # a call waits this long for its job, then reports progress; clients give up after a minute
UPKEEP_SECONDS = 20  # likewise, for a backup, a restore or an optimisation

_PLAIN_NAME = re.compile(r"\w[\w .()-]{0,99}")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)")


class SandboxedCall(Call):
    requester = "tool"

    def wait(self, job: int) -> Report | None:
        return self.index.wait(job, timeout=JOB_SECONDS)

    def upkeep(self, name: str, work: Callable[[], T], *, writes: bool = True) -> T | UnderWay:
        upkeep = self.index.upkeep
        done = upkeep.run(name, work, self.describe, UPKEEP_SECONDS, writes=writes)
        return done or UnderWay(None, upkeep.status or "")

    def statistics(self, limit: int | None) -> Statistics:
        """What the user keeps out is counted, and not named."""
        found = super().statistics(limit)
        return replace(
            found, skipped=[replace(it, examples=()) if it.rule in PRIVATE else it for it in found.skipped]
        )

    def document(self, path: str) -> str:
        return path

    def new_folder(self, path: str) -> Path:
        """The folder that `path` really leads to, if it may be added. A refusal does not say what exists."""
        given, allowed = _from_home(path), self.index.settings.allowed_folders
        roots = [*allowed, *self.index.folders()]
        if not _on_foreign_share(given, roots):
            folder = Path(real_path(given))
            if any(_visibly_below(folder, Path(real_path(root))) for root in roots):
                return folder
        names = ", ".join(code(str(root)) for root in allowed) or "empty"
        raise InvalidRequest(
            f"Only the user can add {code(str(given))}: this tool takes visible folders below an added one, "
            f"or below the setting `allowed_folders` ({names}). {advice.add_folder(self.setup, given)}"
        )

    def indexed_path(self, path: str) -> Path:
        """The crawler refuses a path below no added folder. A mere name is left for it to recognise."""
        given = _from_home(path)
        if _on_foreign_share(given, self.index.folders()):
            raise NotFound(f"{code(str(given))} is below no added folder.")
        return given if os.path.lexists(given) else Path(os.path.expanduser(path))

    def new_backup(self, name: str) -> Path:
        path = self.index.settings.backup_folder / _file_name(name, ".db")
        if os.path.lexists(path):
            raise InvalidRequest(
                f"There already is a backup {code(path.name)}. Choose another name, or none."
            )
        return path

    def existing_backup(self, name: str) -> Path:
        """Looked up among the backups, and never used as a path."""
        folder = self.index.settings.backup_folder
        known = [Path(backup.path) for backup in backups.listing(folder)]
        for path in known:
            if name in (path.name, path.stem, str(path)):
                return path
        names = ", ".join(code(path.name) for path in known[:20]) or "none"
        raise NotFound(
            f"There is no backup named {name!r:.100}. There are: {names}. "
            f"{advice.restore_file(self.setup, folder)}"
        )

    def new_export(self, name: str, suffix: str) -> Path:
        return self.index.settings.export_folder / _file_name(name, suffix)


class ToolCall(SandboxedCall):
    """A model's call, whose advice may name a tool. A REST reply is shown to a person."""

    @property
    def setup(self) -> Setup:
        return replace(super().setup, may_add="add_folder" in offered(self.index.settings.tools))


def _from_home(path: str) -> Path:
    """A server's working folder could be any, so a relative path starts at the user's home."""
    if not path.strip() or "\0" in path or len(path) > 4096:
        raise InvalidRequest("Give a folder's path, such as ~/Documents/Taxes.")
    return Path.home() / os.path.expanduser(path)


def _file_name(name: str, suffix: str) -> str:
    if not _PLAIN_NAME.fullmatch(name) or _WINDOWS_DEVICE.match(name):
        raise InvalidRequest("`name` is a short plain name, such as spring-2024, and not a path.")
    return name.removesuffix(suffix) + suffix


def _visibly_below(folder: Path, root: Path) -> bool:
    """Indexing skips hidden folders, and adding one by itself would get round that."""
    return folder.is_relative_to(root) and all(part[0] != "." for part in folder.relative_to(root).parts)


def _on_foreign_share(path: Path, roots: list[Path]) -> bool:
    """Windows logs on to a network share's host just to resolve a path on it."""
    return path.drive.startswith("\\\\") and all(path.drive.lower() != root.drive.lower() for root in roots)
