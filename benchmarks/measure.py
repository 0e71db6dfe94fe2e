"""Time, size and memory on a folder of your choice, in a temporary index.

python benchmarks/measure.py FOLDER QUERIES

QUERIES is a text file with one query a line. The folder is only read.
"""

import argparse
import json
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from driver import Failed, Server, family, memory, percentile, run, start

MB = 1e6


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def first_run(home: Path, folder: Path) -> tuple[float, int]:
    """Its seconds, and the peak of its memory."""
    began, peak = time.perf_counter(), 0
    process = start(home, "index", folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, memory(process.pid))
        time.sleep(0.1)
    if process.returncode:
        raise Failed("indexing failed")
    return time.perf_counter() - began, peak


def indexing(home: Path, folder: Path, keep: Path | None) -> Iterator[tuple[str, str]]:
    first, peak = first_run(home, folder)
    status = json.loads(run(home, "status", "--json"))
    if keep:
        shutil.copy(home / "index.db", keep)
    size = sum(file.stat().st_size for file in home.glob("index.db*"))
    yield (
        "documents; chunks; unread",
        f"{status['documents']:,}; {status['chunks']:,}; {len(status['unread']):,}",
    )
    yield "first indexing", f"{first:.1f} s"
    yield "its peak memory, all processes", f"{peak / MB:.0f} MB"
    yield "size of the index", f"{size / MB:.0f} MB"
    yield (
        "a run with nothing changed",
        f"{median(seconds(lambda: run(home, 'index')) for _ in range(3)):.2f} s",
    )


def starting(home: Path, query: str) -> Iterator[tuple[str, str]]:
    imports, handshakes, commands = [], [], []
    for _ in range(3):  # in turns, so that a busy moment hits all three alike
        imports.append(seconds(lambda: subprocess.run([sys.executable, "-c", "import mcp"], check=True)))
        began = time.perf_counter()
        with closing(Server(home)):
            handshakes.append(time.perf_counter() - began)
        commands.append(seconds(lambda: run(home, "search", "--", query)))
    yield "`import mcp`, for comparison", f"{median(imports):.2f} s"
    yield "start to handshake", f"{median(handshakes):.2f} s"
    yield "`mcp-fts search`", f"{median(commands):.2f} s"


def serving(home: Path, queries: list[str], rounds: int, idle: float) -> Iterator[tuple[str, str]]:
    with closing(Server(home)) as server:
        yield "first query of a server", f"{seconds(lambda: server.call('search', query=queries[0])):.2f} s"
        while busy(server.process.pid, 1) > 0.1:  # its scan at start
            pass
        times = [seconds(lambda q=query: server.call("search", query=q)) for query in queries * rounds]
        yield f"median of {len(times):,} queries, as MCP round trips", f"{median(times) * 1000:.1f} ms"
        yield (
            "95th percentile; slowest",
            f"{percentile(times, 0.95) * 1000:.1f} ms; {max(times) * 1000:.0f} ms",
        )
        yield f"idle for {idle:g} s, share of a core", f"{busy(server.process.pid, idle):.2%}"
        yield "idle memory, all processes", f"{memory(server.process.pid) / MB:.0f} MB"
        yield from wide(server)
        yield "memory after those", f"{memory(server.process.pid) / MB:.0f} MB"


def wide(server: Server) -> Iterator[tuple[str, str]]:
    def best(query: str) -> float:
        def ask() -> None:
            with suppress(Failed):  # refused as too wide
                server.call("search", query=query)

        return min(seconds(ask) for _ in range(3))

    terms = json.loads(server.call("suggest_terms", limit=200, format="json"))["terms"]
    common = best(terms[0]["value"])
    yield "the commonest word", f"{common * 1000:.0f} ms"
    for name, query in {
        "`*ung`": "*ung",
        "the 200 commonest words": " ".join(t["value"] for t in terms),
    }.items():
        yield name, f"{(taken := best(query)) * 1000:.0f} ms, {taken / common:.1f} times that"
    yield "`*e*`, answered or refused", f"{best('*e*') * 1000:.0f} ms"


def saving(home: Path, text: str) -> Iterator[tuple[str, str]]:
    """Into a folder of its own, which a server watches beside the large one."""
    with tempfile.TemporaryDirectory() as folder, closing(Server(home, Path(folder))) as server:
        while busy(server.process.pid, 1) > 0.1:
            pass

        def save(number: int) -> None:
            Path(folder, "note.txt").write_text(f"{text} mark{number}x", "utf-8")
            while not json.loads(server.call("search", query=f"mark{number}x", format="json"))["total"]:
                time.sleep(0.02)

        times = [seconds(partial(save, number)) for number in range(7)]
        yield "from saving a file to finding it", f"{median(times):.2f} s"


def busy(pid: int, duration: float) -> float:
    """The share of one core that a process and its descendants use over the next seconds."""

    def used() -> float:
        total = 0.0
        for process in family(pid):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])  # its own, and that of children that have ended
        return total

    before = used()
    time.sleep(duration)
    return max(used() - before, 0) / duration


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="how often each query is asked")
    parser.add_argument("--idle", type=float, default=30, help="seconds to watch the idle server")
    parser.add_argument("--keep", type=Path, help="where to leave a copy of the index, as for width.py")
    options = parser.parse_args()
    queries = [line for line in options.queries.read_text("utf-8-sig").splitlines() if line.strip()]
    if not queries:
        parser.error(f"{options.queries} holds no query")

    print(f"{platform.platform()}, {psutil.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| measure | value |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for part in (
            indexing(home, options.folder, options.keep),
            starting(home, queries[0]),
            serving(home, queries, options.rounds, options.idle),
            saving(home, " ".join(queries)),
        ):
            for name, value in part:
                print(f"| {name} | {value} |", flush=True)


if __name__ == "__main__":
    main()
