"""Why a file or folder cannot be opened, told without opening it, and what would help."""

import os
import sys
import time
from contextlib import suppress
from errno import EPERM

from mcp_fts.files import real_path
from mcp_fts.model.documents import Gap, Reason

_DATALESS = 0x40000000  # macOS: SF_DATALESS
_RECALLED = 0x1000 | 0x40000 | 0x400000  # Windows: OFFLINE, RECALL_ON_OPEN, RECALL_ON_DATA_ACCESS
_SHARING_VIOLATIONS = (32, 33)
_USER = os.geteuid() if sys.platform != "win32" else 0

IN_CLOUD = Gap(Reason.IN_CLOUD, "It is only in the cloud. Download it, or keep its folder on this device.")
DENIED = Gap(Reason.NO_PERMISSION, "There is no permission to read it. Give your user account read access.")
_DENIED_BY_MACOS = Gap(
    Reason.NO_PERMISSION,
    # Claude Desktop starts its servers in a way that passes on none of its own permissions.
    "macOS denies access to it. In System Settings > Privacy & Security > Full Disk Access, add "
    + " and ".join(map(real_path, filter(None, (os.environ.get("UV"), sys.executable))))
    + " (press Cmd+Shift+G to enter a path), then restart Claude. Allowing Claude itself does not help. "
    "For a command, allow your terminal.",
)
_LOCKED = Gap(Reason.NO_PERMISSION, "Another program has locked it. It is read once that program closes it.")
BEING_WRITTEN = Gap(Reason.DAMAGED, "It is still being written. It is read once it is complete.")

_QUIET_SECONDS = 1
_STALLED_SECONDS = 3600  # a download or copy may rest for so long


def obstacle(path: str, status: os.stat_result) -> Gap | None:
    """Opening a cloud placeholder would download it."""
    if getattr(status, "st_flags", 0) & _DATALESS or getattr(status, "st_file_attributes", 0) & _RECALLED:
        return IN_CLOUD
    readable = (status.st_uid == _USER and status.st_mode & 0o400) or os.access(path, os.R_OK)
    return None if readable else DENIED


def explain(error: OSError) -> Gap:
    if getattr(error, "winerror", None) in _SHARING_VIOLATIONS:
        return _LOCKED
    if isinstance(error, PermissionError):
        if sys.platform == "win32":  # `open` reports a lock and a missing right alike
            return Gap(Reason.NO_PERMISSION, "Another program has locked it, or you may not read it.")
        return _DENIED_BY_MACOS if sys.platform == "darwin" and error.errno == EPERM else DENIED
    return Gap(Reason.DAMAGED, f"The system could not read it ({error.strerror or error}). Check its drive.")


def is_being_written(path: str) -> bool:
    """Of a file that seems damaged. One that has just changed is watched for a moment."""
    import psutil

    with suppress(OSError):
        before = os.stat(path)
        age = time.time() - before.st_mtime
        if abs(age) > _STALLED_SECONDS:
            return False
        time.sleep(min(max(_QUIET_SECONDS - age, 0), _QUIET_SECONDS))
        after = os.stat(path)
        if (after.st_size, after.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
            return True
        # Only Linux tells how a file is open. Windows keeps us from reading one that is open for writing.
        processes = psutil.process_iter(["open_files"]) if sys.platform == "linux" else ()
        return any(f.path == path and f.mode != "r" for p in processes for f in p.info["open_files"] or ())
    return False
