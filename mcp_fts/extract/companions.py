"""The second file that some files need to be understood: Slack names a day's speakers in `users.json`."""

import re
from pathlib import PurePath
from typing import TypeVar

SLACK_DAY = re.compile(r"(?:^|/)(?P<day>\d{4}-\d\d-\d\d)\.json$")

_Path = TypeVar("_Path", bound=PurePath)


def companion_of(path: _Path) -> _Path | None:
    """Return where the companion of a file or an archive's member would be, if its kind has one."""
    return path.parent.parent / "users.json" if SLACK_DAY.match(path.name) else None
