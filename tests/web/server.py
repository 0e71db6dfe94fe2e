"""A real `serve --http` process, and a client for it."""

import re
import subprocess
import time
from contextlib import contextmanager

import httpx2

from tests.cli.shell import PROGRAM, environment


@contextmanager
def serving(home, *folders, **variables):
    command = [*PROGRAM, "serve", "--http", "--port", "0", *map(str, folders)]
    variables = {"MCP_FTS_HOME": home, "MCP_FTS_TOKEN": "", **variables}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=environment(**variables)
    ) as process:
        try:
            with Server(process) as server:
                server.settle()
                yield server
        finally:
            process.terminate()


class Server(httpx2.Client):
    """Its requests carry the token."""

    def __init__(self, process):
        self.process = process
        printed = re.search(r"(http://127\.0\.0\.1:(\d+))/#token=(\S+)", process.stdout.readline())
        self.link, self.address, self.port, self.token = printed.group(0, 1, 2, 3)
        headers = {"Authorization": f"Bearer {self.token}"}
        super().__init__(base_url=self.address, headers=headers, timeout=60, trust_env=False)

    def search(self, query, **arguments):
        return self.post("/search", json={"query": query, **arguments}).raise_for_status().json()

    def settle(self):
        deadline = time.monotonic() + 120
        while (progress := self.get("/progress").raise_for_status().json())["state"] != "idle":
            assert time.monotonic() < deadline, progress
            time.sleep(0.1)
