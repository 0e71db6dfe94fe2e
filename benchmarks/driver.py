"""Drives mcp-fts from outside, through its command line and MCP on stdio."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

REPLY_SECONDS = 60


class Failed(Exception):
    """A server gave an error, or no reply."""


def start(home: Path, *arguments: object, **options) -> subprocess.Popen:
    command = [sys.executable, "-m", "mcp_fts", *map(str, arguments)]
    return subprocess.Popen(command, env={**os.environ, "MCP_FTS_HOME": str(home)}, **options)


def run(home: Path, *arguments: object) -> str:
    process = start(home, *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
    output, errors = process.communicate()
    if process.returncode:
        raise Failed(f"mcp-fts {arguments[0]}: {errors}")
    return output


def family(pid: int) -> list[psutil.Process]:
    """A process and all its descendants."""
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def memory(pid: int) -> int:
    """Resident bytes of a process and its descendants. Pages that they share count for each."""
    total = 0
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


class Server:
    """`mcp-fts serve`, after its handshake. Any number of threads may call it at once."""

    def __init__(self, home: Path, *folders: Path) -> None:
        self.process = start(home, "serve", *folders, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.killed = False
        self._ids = count(1)
        self._waiting: dict[int, Future] = {}
        self._ended = False
        self._lock = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()
        client = {"name": "benchmark", "version": "1"}
        self._ask("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> str:
        result = self._ask("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise Failed(result["content"][0]["text"])
        return result["content"][0]["text"]

    def kill(self) -> None:
        self.killed = True
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            self.process.stdin.close()
            self.process.wait(10)
        self.kill()

    def _ask(self, method: str, params: dict) -> dict:
        with self._lock:
            if self._ended:
                raise Failed("the server has ended")
            self._waiting[number := next(self._ids)] = future = Future()
        try:
            self._send({"id": number, "method": method, "params": params})
            reply = future.result(REPLY_SECONDS)
        except (OSError, ValueError) as error:  # a closed pipe, or the time is up
            raise Failed(f"no reply: {error!r}") from error
        if "error" in reply:
            raise Failed(reply["error"])
        return reply["result"]

    def _send(self, message: dict) -> None:
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def _listen(self) -> None:
        for line in self.process.stdout:
            if line.endswith(b"\n") and "method" not in (reply := json.loads(line)):
                self._waiting.pop(reply["id"]).set_result(reply)
        with self._lock:
            self._ended = True
            for future in self._waiting.values():
                future.set_result({"error": "the server has ended"})
