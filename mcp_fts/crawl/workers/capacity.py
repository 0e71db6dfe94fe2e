"""How many OCR workers this computer can bear now."""

from contextlib import suppress

_WORKER_MB = 600
_SPARE_MB = 1000  # that are left to the user's programs
_CORES_ON_BATTERY = 4  # for each worker


def ocr_workers(cores: int, free_mb: float, *, on_battery: bool) -> int:
    """Return one at least, so that scans are read in the end. `free_mb` includes what the workers hold."""
    by_cores = cores // _CORES_ON_BATTERY if on_battery else cores
    return max(1, min(by_cores, int((free_mb - _SPARE_MB) // _WORKER_MB)))


def available_mb() -> float:
    import psutil

    return float(psutil.virtual_memory().available) / 2**20


def is_on_battery() -> bool:
    import psutil

    with suppress(AttributeError, NotImplementedError, OSError, ValueError):  # not every system can tell
        battery = psutil.sensors_battery()
        return battery is not None and battery.power_plugged is False
    return False
