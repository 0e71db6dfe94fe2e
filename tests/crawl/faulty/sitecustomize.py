"""Python runs this in each worker that has this folder on its path. It logs readings, and spoils some."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

from mcp_fts import extract

LOG = Path(os.environ["READINGS"])
real_read = extract.read


def crash():
    os._exit(3) if sys.platform == "win32" else os.abort()  # there, abort may wait in a dialog


def watch_ocr():
    """Log each picture that reaches the engine. A file named `long` gets no further than `allowed` says."""
    from mcp_fts.extract.readers.ocr import recognition

    real = getattr(recognition.recognise, "real", recognition.recognise)

    def recognise(picture, source, **options):
        log, allowed = LOG.with_name("pictures"), LOG.with_name("allowed")
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{os.getpid()} {source.name}\n")
        number = log.read_text("utf-8").count(" long.")
        while source.name.startswith("long.") and allowed.exists() and number > allowed.stat().st_size:
            source.heartbeat()
            time.sleep(0.05)
        if (
            source.name.startswith("black.")
            and picture.getpixel((picture.width // 2, picture.height - 2)) < 99
        ):
            crash()
        return real(picture, source, **options)

    recognise.real, recognition.recognise = real, recognise


def read(path, settings, *, ocr, heartbeat, **options):
    with LOG.open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"{os.getpid()} {'ocr:' * ocr}{path.name}\n")
    if ocr:
        watch_ocr()
    match path.stem:
        case "hang":
            subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(100)"])  # as OCR does
            LOG.with_name("hanging").touch()
            if sys.platform == "win32":  # in C, holding the GIL
                ctypes.PyDLL("kernel32").Sleep(100_000)
            ctypes.PyDLL(None).sleep(100)
        case "crash":
            crash()
        case "unlucky" if LOG.read_text("utf-8").count("unlucky") == 1:
            crash()
        case "swell":
            hoard = b"x" * 400_000_000
            time.sleep(len(hoard))
        case "noisy":
            print("chatter", flush=True)
            os.write(1, b"more chatter")
        case "buggy":
            raise KeyError("oops")
        case "slow":
            while not LOG.with_name("go").exists():
                heartbeat()
                time.sleep(0.05)
    for document in real_read(path, settings, ocr=ocr, heartbeat=heartbeat, **options):
        if path.stem == "breaks" and document.title == "Note 30":
            crash()
        while path.stem == "halts" and document.title == "Note 30" and not LOG.with_name("go").exists():
            time.sleep(0.05)
        yield document


extract.read = read
