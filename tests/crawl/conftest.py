from pathlib import Path

import pytest

from mcp_fts import extract
from mcp_fts.config import load_settings
from tests.crawl.harness import Site


@pytest.fixture
def site(home, docs):
    site = Site(home, docs)
    yield site
    site.close()


@pytest.fixture
def readings(tmp_path, monkeypatch):
    """Gives workers the readers of `faulty`. Call it for the names of the files read since the last call."""
    log = tmp_path / "readings"
    log.touch()
    monkeypatch.setenv("READINGS", str(log))
    monkeypatch.syspath_prepend(Path(__file__).parent / "faulty")
    seen = 0

    def since():
        nonlocal seen
        lines = log.read_text("utf-8").splitlines()
        new, seen = lines[seen:], len(lines)
        return [line.partition(" ")[2] for line in new]

    return since


class Engine:
    """What workers give to the real OCR engine."""

    def __init__(self, folder):
        self._log, self._allowed = folder / "pictures", folder / "allowed"
        self._log.touch()

    def calls(self):
        """Return the worker's id and the file's name for each picture so far."""
        return [tuple(line.split(" ", 1)) for line in self._log.read_text("utf-8").splitlines()]

    def names(self):
        return [name for _, name in self.calls()]

    def allow(self, pictures):
        """Hold up a file that is named `long` after so many pictures in all."""
        self._allowed.write_bytes(b"." * pictures)


@pytest.fixture
def engine(readings, tmp_path, home):
    if not extract.ocr_recipe(load_settings(home)):
        pytest.skip("no OCR engine")
    return Engine(tmp_path)
