"""Backup, restore and optimisation do not outlast a client's patience."""

import pytest

from mcp_fts import operations
from mcp_fts.errors import InvalidRequest
from mcp_fts.operations import sandbox
from mcp_fts.render.view import View
from tests.crawl.harness import eventually
from tests.support import index_of


def test_a_long_job_goes_on_and_reports_how_it_stands(tmp_path, monkeypatch):
    def call(tool, **arguments):
        return operations.tools()[tool].answer(sandbox.SandboxedCall(index, View()), arguments).text

    with index_of(tmp_path, {"a.txt": "Miete"}) as index:
        assert "Backed up" in call("backup_index", name="first")
        monkeypatch.setattr(sandbox, "UPKEEP_SECONDS", 0.05)
        with index.crawler().exclusive():  # which the restore has to wait for
            assert "goes on in the background" in call("restore_index", name="first", confirm=True)
            assert "The restore is under way" in call("control_indexing")
            for tool in ("optimize_index", "reindex"):
                with pytest.raises(InvalidRequest, match="under way"):
                    call(tool)
        eventually(lambda: "The restore is done." in call("control_indexing"))
        monkeypatch.setattr(sandbox, "UPKEEP_SECONDS", 20)
        call("backup_index", name="second")
        assert "before-restore" in call("control_indexing")
