import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home folder of the test's own, so that no test meets the developer's index or settings."""
    for name in [name for name in os.environ if name.startswith("MCP_FTS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MCP_FTS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def docs(tmp_path):
    """An empty folder for documents."""
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"
