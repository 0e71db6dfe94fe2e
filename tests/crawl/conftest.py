from pathlib import Path

import pytest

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
