"""A call that nobody waits for any more stops working."""

from contextlib import closing

import anyio
import apsw
import httpx2
import psutil
import pytest

from mcp_fts.index import Index
from tests.crawl.harness import eventually
from tests.server import client
from tests.web import server as web


@pytest.fixture(autouse=True)
def endless_statistics(home):
    with Index() as index:
        index.folders()
    with closing(apsw.Connection(str(index.path))) as connection:
        connection.execute(
            "DROP TABLE gaps; CREATE VIEW gaps AS "
            "WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT 1 FROM n) "
            "SELECT id AS document_id, 'x' AS reason, 'x' AS detail, NULL AS part FROM n WHERE id = 2"
        )


def comes_to_rest(process):
    return eventually(lambda: process.cpu_percent(0.3) < 20, seconds=30)


def test_over_mcp(home):
    async def give_up():
        with anyio.move_on_after(2) as scope:
            await server.client.call_tool("get_index_stats", {})
        return scope.cancelled_caught

    before = set(psutil.Process().children())
    with client.serving(home) as server:
        [process] = set(psutil.Process().children()) - before
        assert server._portal.call(give_up)
        assert comes_to_rest(process)
        assert server.data("control_indexing")["state"] == "idle"


def test_over_rest(home):
    with web.serving(home) as server:
        with pytest.raises(httpx2.ReadTimeout):
            server.get("/status", timeout=1)
        assert comes_to_rest(psutil.Process(server.process.pid))
