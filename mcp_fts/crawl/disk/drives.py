"""The drive that a folder is on: which one it is, whether it answers, and whether it can be ejected."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

START_SECONDS = 2  # that a server's first request waits for a folder

SYSTEM = "system"  # the volume of the system's own disk, whose marks change with an update or a new laptop

_UUIDS = "/dev/disk/by-uuid"
_QUERY_PROPERTY = 0x2D1400  # IOCTL_STORAGE_QUERY_PROPERTY
_HOT_PLUGGED_BUSES = (4, 7, 12, 13)  # STORAGE_BUS_TYPE: FireWire, USB, SD and MMC

_probes: dict[str, tuple[threading.Thread, float]] = {}  # those that hang, and since when


def answers(disk: str, seconds: float | None) -> bool:
    """False while a look at the folder hangs, as on a share that has gone."""

    def look() -> None:
        with os.scandir(disk) as listing:
            next(listing, None)

    return _returns(disk, look, seconds)


def status(disk: str) -> os.stat_result | None:
    """None if it is missing or hangs."""
    found: list[os.stat_result] = []
    _returns(disk, lambda: found.append(os.stat(disk)), START_SECONDS)
    return found[0] if found else None


def _returns(disk: str, look: Callable[[], None], seconds: float | None) -> bool:
    """A thread of its own waits on. The time that an earlier look has hung counts towards `seconds`."""

    def attempt() -> None:
        with suppress(OSError):
            look()

    if seconds and disk in _probes:
        earlier, began = _probes[disk]
        earlier.join(max(began + seconds - time.monotonic(), 0))
        if earlier.is_alive():
            return False
    probe, began = threading.Thread(target=attempt, name="mcp-fts probe", daemon=True), time.monotonic()
    probe.start()
    probe.join(seconds)
    if probe.is_alive():
        _probes[disk] = probe, began
    return not probe.is_alive()


def volume(disk: str, status: os.stat_result) -> str:
    """Return a mark that differs between two sticks at one path, as the number of their device need not."""
    if status.st_dev in _system_devices():
        return SYSTEM
    if sys.platform == "win32":
        return str(status.st_dev & 0xFFFFFFFF)  # its serial number, of which Python 3.12 gives more bits
    if sys.platform == "linux":
        with suppress(OSError), os.scandir(_UUIDS) as devices:
            for device in devices:
                if device.stat().st_rdev == status.st_dev:
                    return device.name
        return str(os.statvfs(disk).f_fsid)
    while (parent := os.path.dirname(disk)) != disk and os.stat(parent).st_dev == status.st_dev:
        disk = parent
    return f"{os.stat(disk).st_birthtime}-{os.statvfs(disk).f_blocks}"


@cache
def _system_devices() -> frozenset[int]:
    """Return the devices of the system and of the user's home folder, which may be a partition of its own."""
    root = os.environ.get("SYSTEMDRIVE", "C:") + "\\" if sys.platform == "win32" else "/"
    places = (root, os.path.expanduser("~"))
    return frozenset(os.stat(place).st_dev for place in places if os.path.exists(place))


def is_held_by_watching(disk: str) -> bool:
    """On Windows a watch keeps its folder open, and so its drive from being ejected."""
    if sys.platform != "win32":
        return False
    import pywintypes
    import win32file

    letter = os.path.splitdrive(disk)[0].removeprefix("\\\\?\\")
    if len(letter) != 2 or letter.upper() == os.environ.get("SYSTEMDRIVE", "C:").upper():
        return False
    if win32file.GetDriveType(letter + "\\") in (win32file.DRIVE_REMOVABLE, win32file.DRIVE_CDROM):
        return True
    try:  # an external hard disk calls itself fixed
        shared = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE
        device = win32file.CreateFile(rf"\\.\{letter}", 0, shared, None, win32file.OPEN_EXISTING, 0, None)
        try:
            facts = win32file.DeviceIoControl(device, _QUERY_PROPERTY, bytes(12), 1024)
        finally:
            device.Close()
    except pywintypes.error:
        return False
    return int.from_bytes(facts[28:32], "little") in _HOT_PLUGGED_BUSES  # STORAGE_DEVICE_DESCRIPTOR.BusType
