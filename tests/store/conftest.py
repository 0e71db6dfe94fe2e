import shutil
from contextlib import closing

import pytest

from mcp_fts.store.database import Database
from mcp_fts.store.file import schema


@pytest.fixture
def database(home):
    with closing(Database(home / "index.db")) as database:
        yield database


@pytest.fixture
def later(tmp_path):
    """Makes the migrations folder of a later release, which has these further scripts."""

    def with_scripts(*scripts):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        for number, script in enumerate(scripts, 9001):
            (folder / f"{number}_later.sql").write_text(script)
        return folder

    return with_scripts
