"""The `tesseract` program: finding it, and running it on one picture."""

import csv
import io
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from mcp_fts.errors import Unreadable
from mcp_fts.extract.readers.ocr.boxes import Box, print_height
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

# Its page segmentation modes. Those that look for columns drop whole columns of figures.
BLOCK, SPARSE = "6", "11"
_SURE, _NOISE = 70, 50  # of 100
_SIGNS = re.compile(r"(?![^\W\d]{3}).{1,5}")
_DOTS = 0.85  # of the print's height; no line stands so close above another
_SPECK = re.compile(r"\D{1,3}|[\W_]+")  # as dirt and edges are read
_SECTION_SIGN = re.compile(r"([$8&])\1? \d+[a-z]? (?:Abs\b|Satz\b|ff\b|[A-Z][A-Za-z]{0,4}(?:G|GB|O)\b)")


@dataclass(frozen=True, slots=True)
class Tesseract:
    program: str
    language: str  # "deu" if it has that: it reads English too, while "deu+eng" makes "fiir" of "für"

    def read(self, picture: "Image", mode: str, seconds: float) -> list[Box]:
        data = io.BytesIO()
        picture.save(data, "PPM")
        command = [self.program, "stdin", "stdout", "-l", self.language, "--psm", mode]
        command += ["-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"]
        try:
            return _words(_run(command, data.getvalue(), seconds))
        except subprocess.TimeoutExpired as error:
            raise Unreadable(Reason.TOO_LARGE, "OCR took too long. Raise `max_read_seconds`.") from error
        except subprocess.CalledProcessError as error:
            said = error.stderr.decode(errors="replace").strip()[-200:]
            raise Unreadable(Reason.DAMAGED, f"Tesseract failed on it: {said}") from error


def _words(table: str) -> list[Box]:
    words: list[Box] = []
    rows = csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    for _, line in groupby(rows, itemgetter("block_num", "par_num", "line_num")):
        words += _of_one_height(list(filter(None, map(_word, line))))
    return list(_with_section_signs(_without_dots(words)))


def _without_dots(words: list[Box]) -> list[Box]:
    """Beside lines that are not level with its own, a word may lose its dots to a line of stray signs."""
    strays = [word for word in words if _SIGNS.fullmatch(word.text)]
    pairs = [(dots, word) for dots in strays for word in words if _is_above(dots, word)]
    lost, robbed = {dots for dots, _ in pairs}, {word for _, word in pairs}
    return [word._replace(sure=False) if word in robbed else word for word in words if word not in lost]


def _is_above(dots: Box, word: Box) -> bool:
    within = word.left < (dots.left + dots.right) / 2 < word.right
    return within and 0 < word.middle - dots.middle < _DOTS * dots.height


def _word(row: dict[str, str]) -> Box | None:
    text, score = (row["text"] or "").strip(" |"), float(row["conf"])  # a table's rules are read as bars
    if not text or (score < _NOISE and _SPECK.fullmatch(text)):
        return None
    left, top = int(row["left"]), int(row["top"])
    return Box(text, left, top, left + int(row["width"]), top + int(row["height"]), score >= _SURE)


def _of_one_height(line: list[Box]) -> Iterator[Box]:
    """So that a dash or a word of small letters stays in its row."""
    for word in line:
        half = max(word.height, print_height(line)) / 2
        yield word._replace(top=word.middle - half, bottom=word.middle + half)


def _with_section_signs(words: list[Box]) -> Iterator[Box]:
    """It reads the sign in "§ 573 BGB" as a dollar or an eight."""
    for number, word in enumerate(words):
        cites = _SECTION_SIGN.match(" ".join(each.text for each in words[number : number + 3]))
        yield word._replace(text="§" * len(word.text), sure=True) if cites else word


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
    return next((Tesseract(program, language) for language in ("deu", "eng") if language in installed), None)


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
