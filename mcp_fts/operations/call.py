"""One call of an operation by the user. `sandbox.py` narrows it for a model or a REST client."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from mcp_fts.index import Index
from mcp_fts.model.catalog import Statistics
from mcp_fts.model.crawl import Progress, Report, Requester
from mcp_fts.model.replies import UnderWay
from mcp_fts.render.advice import Setup
from mcp_fts.render.view import View

T = TypeVar("T")


@dataclass
class Call:
    requester: ClassVar[Requester] = "user"

    index: Index
    view: View = field(default_factory=View)
    show_progress: Callable[[Progress], None] | None = None
    on_answer: Callable[[], None] = lambda: (
        None
    )  # an operation sets it for what must wait until its reply fits
    describe: Callable[[Any], str] = str  # the operation's data as Markdown
    _halvings: int = 0
    _can_halve: bool = False

    @property
    def setup(self) -> Setup:
        return Setup(None if self.index.is_default else self.index.path, self.index.home)

    def cap(self, most: int) -> int | None:
        """How much to fetch, or None if the reply may have any size. It is halved until the reply fits."""
        if self.view.room is None:
            return None
        self._can_halve = most >> self._halvings > 1
        return max(most >> self._halvings, 1)

    def halve(self) -> bool:
        self._halvings += 1
        return self._can_halve

    def wait(self, job: int) -> Report | None:
        """None if the job goes on."""
        return self.index.wait(job, on_progress=self.show_progress)

    def upkeep(self, name: str, work: Callable[[], T], *, writes: bool = True) -> T | UnderWay:
        return work()

    def statistics(self, limit: int | None) -> Statistics:
        return self.index.statistics(limit)

    # ---- What a path or a name stands for ----

    def document(self, path: str) -> str:
        """A file of the working folder, if there is one. Anything else is for the index to recognise."""
        return os.path.abspath(path) if os.path.isfile(path) else path

    def new_folder(self, path: str) -> Path:
        return _path(path)

    def indexed_path(self, path: str) -> Path:
        return _path(path)

    def new_backup(self, name: str) -> Path:
        return _path(name)

    def existing_backup(self, name: str) -> Path:
        file, listed = _path(name), self.index.settings.backup_folder / name
        return (listed if listed.exists() and not file.exists() else file).absolute()

    def new_export(self, name: str, suffix: str) -> Path:
        return _path(name)


def _path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # no shell on Windows does that for a program
