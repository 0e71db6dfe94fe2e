"""The `tesseract` program: finding it, and running it on one picture."""

import io
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason

if TYPE_CHECKING:
    from PIL.Image import Image

# Claude Desktop starts its servers with a short PATH.
USUAL_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
    r"%ProgramFiles%\Tesseract-OCR",
    r"%ProgramFiles(x86)%\Tesseract-OCR",
    r"%SystemDrive%\Program Files\Tesseract-OCR",
    r"%LOCALAPPDATA%\Programs\Tesseract-OCR",
    r"%LOCALAPPDATA%\Tesseract-OCR",
)
_PROGRAM = "tesseract.exe" if os.name == "nt" else "tesseract"
_RECHECK_SECONDS = 60  # so that a running server notices an installation


@dataclass(frozen=True, slots=True)
class Tesseract:
    program: str
    languages: str  # as its option takes them: "deu+eng"
    turns_pages: bool  # it has the data to notice a page that is sideways or upside down

    def recognise(self, picture: "Image", seconds: float) -> str:
        data = io.BytesIO()
        picture.save(data, "PPM")
        command = [self.program, "stdin", "stdout", "-l", self.languages]
        if self.turns_pages:  # with the default margin of 7, a full page may stay upside down
            command += ["--psm", "1", "-c", "min_orientation_margin=4"]
        try:
            return _run(command, data.getvalue(), seconds)
        except subprocess.TimeoutExpired as error:
            raise Unreadable(Reason.TOO_LARGE, "OCR took too long. Raise `max_read_seconds`.") from error
        except subprocess.CalledProcessError as error:
            said = error.stderr.decode(errors="replace").strip()[-200:]
            raise Unreadable(Reason.DAMAGED, f"Tesseract failed on it: {said}") from error


def find() -> Tesseract | None:
    folders = (*os.get_exec_path(), *map(os.path.expandvars, USUAL_FOLDERS))
    return _find(tuple(filter(os.path.isabs, folders)), time.monotonic() // _RECHECK_SECONDS)


@lru_cache(maxsize=1)
def _find(folders: tuple[str, ...], _period: float) -> Tesseract | None:
    # By its whole path: on Windows, a search by name would try the working folder first.
    program = next(filter(shutil.which, (os.path.join(folder, _PROGRAM) for folder in folders)), None)
    if program is None:
        return None
    try:
        installed = _run([program, "--list-langs"], b"", 30).split()
    except (OSError, subprocess.SubprocessError):
        return None
    languages = "+".join(language for language in ("deu", "eng") if language in installed)
    return Tesseract(program, languages, "osd" in installed) if languages else None


def _run(command: list[str], data: bytes, seconds: float) -> str:
    done = subprocess.run(
        command,
        input=data,
        capture_output=True,
        check=True,
        timeout=seconds,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # every core already has a worker
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    return done.stdout.decode(errors="replace")
