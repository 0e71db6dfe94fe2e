"""Servers under fire: constant searches, constant file changes, and kills without warning.

python benchmarks/soak.py

Passes if no living server fails a search, no worker outlives its server, and the servers end, unaided, with
the same index as a fresh run. Everything happens in a temporary folder.
"""

import argparse
import json
import random
import shutil
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from statistics import median

import psutil
from driver import Failed, Server, family, percentile, run

ANCHORS = 5  # files that never change, so that every search for them has one right answer
WORDS = "Vertrag Verträge Mietvertrag ging gehen Häuser Müller Rechnung paid invoice tenant search".split()
QUERIES = ["Vertrag", "pay invoice", '"tenant paid"', "*ung", "Mueller NOT Haus", "w12*", "*"]
CONTENT = {
    "documents": "SELECT path, content_hash, stale, title, language, collection, component, chunk_count"
    " FROM (SELECT path, stale, d.* FROM documents AS d JOIN files AS f ON f.id = d.file_id)",
    "chunks": "SELECT path, c.id & 65535, line, heading, text"
    " FROM chunks AS c JOIN documents AS d ON d.id = c.id >> 16 JOIN files AS f ON f.id = d.file_id",
    "words": "SELECT word, documents, de.* FROM words LEFT JOIN lemma_de AS de ON de.rowid = words.id",
}


class Folder:
    """Files that are written, replaced, renamed and deleted at random."""

    def __init__(self, root: Path, files: int, seed: int) -> None:
        self.root = root
        self.changes = 0
        self._size = files
        self._random = random.Random(seed)
        self._numbers = count()
        root.mkdir()
        for number in range(ANCHORS):
            (root / f"fixed-{number}.txt").write_text(f"anchor {self._text()}", "utf-8")
        for _ in range(files):
            self._new_path().write_text(self._text(), "utf-8")

    def change(self) -> None:
        files = sorted(self.root.glob("*/*.md"))
        self.changes += 1
        if len(files) < self._size:
            self._new_path().write_text(self._text(), "utf-8")
            return
        file = self._random.choice(files)
        with suppress(PermissionError):  # Windows will not move a file that is being read
            match self._random.choices(range(6), weights=(40, 20, 20, 15, 4, 1))[0]:
                case 0:
                    file.write_text(self._text(), "utf-8")
                case 1:  # as an editor saves
                    file.with_suffix(".tmp").write_text(self._text(), "utf-8")
                    file.with_suffix(".tmp").replace(file)
                case 2:
                    file.rename(self._new_path())
                case 3:
                    file.unlink()
                case 4:
                    file.parent.rename(self.root / f"moved-{next(self._numbers)}x")
                case 5:
                    shutil.rmtree(file.parent)

    def _new_path(self) -> Path:
        folder = self.root / f"part-{self._random.randrange(20)}x"
        folder.mkdir(exist_ok=True)
        return folder / f"{next(self._numbers)}.md"

    def _text(self) -> str:
        rng = self._random
        words = WORDS + [f"w{rng.randrange(50_000)}" for _ in range(20)]
        sections = (" ".join(rng.choices(words, k=rng.randint(20, 500))) for _ in range(rng.randint(1, 5)))
        return "".join(f"# {rng.choice(words)}\n\n{section}.\n\n" for section in sections)


class Soak:
    def __init__(self, home: Path, folder: Folder, seed: int) -> None:
        self.home, self.folder = home, folder
        self.servers: list[Server] = []
        self.workers: list[psutil.Process] = []  # of the servers that were killed
        self.times: list[float] = []
        self.failures: list[str] = []
        self.largest_wal = 0
        self.done = threading.Event()
        self._random = random.Random(seed)

    def search(self, seed: int) -> None:
        rng = random.Random(seed)
        while not self.done.wait(0.05):
            server, query = rng.choice(self.servers), rng.choice([*QUERIES, "anchor"])
            began = time.perf_counter()
            try:
                total = json.loads(server.call("search", query=query, format="json"))["total"]
                if query == "anchor" and total != ANCHORS:
                    self.failures.append(f"{total} of the {ANCHORS} unchanged files were found")
                self.times.append(time.perf_counter() - began)
            except Failed as error:
                if not server.killed:
                    self.failures.append(f"{query}: {error}")

    def change(self) -> None:
        while not self.done.wait(0.05):
            self.folder.change()
            with suppress(FileNotFoundError):
                self.largest_wal = max(self.largest_wal, (self.home / "index.db-wal").stat().st_size)

    def kill_one(self) -> None:
        """Mostly the server that is indexing, which is the one with workers."""
        time.sleep(self._random.uniform(0.2, 2))
        families = [family(server.process.pid) for server in self.servers]
        [victim] = self._random.choices(range(len(families)), [5 if each[1:] else 1 for each in families])
        self.workers += families[victim][1:]
        self.servers[victim].kill()
        self.servers[victim] = Server(self.home)


def content(home: Path) -> dict[str, Counter]:
    with closing(sqlite3.connect(home / "index.db")) as connection:
        connection.execute("BEGIN")
        return {name: Counter(connection.execute(sql)) for name, sql in CONTENT.items()}


def differences(home: Path, fresh: dict[str, Counter], patience: float) -> list[str]:
    deadline = time.monotonic() + patience
    while (live := content(home)) != fresh and time.monotonic() < deadline:
        time.sleep(0.5)
    return [
        f"{rows.total()} {what} {name}, such as {str(next(iter(rows)))[:200]}"
        for name in CONTENT
        for what, rows in (("missing", fresh[name] - live[name]), ("surplus", live[name] - fresh[name]))
        if rows
    ]


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def play(scratch: Path, options: argparse.Namespace) -> list[str]:
    """Prints the figures, and returns what went wrong."""
    soak = Soak(scratch / "home", Folder(scratch / "docs", options.files, options.seed), options.seed)
    run(soak.home, "index", soak.folder.root)
    with ThreadPoolExecutor(options.clients + 1) as pool:
        try:
            soak.servers.extend(Server(soak.home) for _ in range(options.servers))
            began, kills = time.monotonic(), 0
            tasks = [pool.submit(soak.change), *(pool.submit(soak.search, n) for n in range(options.clients))]
            while kills < options.kills and time.monotonic() - began < options.seconds:
                soak.kill_one()
                kills += 1
            soak.done.set()
            for task in tasks:
                task.result()
            took = time.monotonic() - began
            run(scratch / "fresh", "index", soak.folder.root)
            unequal = differences(soak.home, content(scratch / "fresh"), patience=60)
        finally:
            soak.done.set()
            for server in soak.servers:
                server.close()
    orphans = [f"worker {each.pid} outlived its server" for each in soak.workers if is_alive(each)]

    print(f"{options.servers} servers, {options.clients} clients, {kills} kills in {took:.0f} s")
    print(f"{soak.folder.changes:,} file changes; largest WAL {soak.largest_wal / 1e6:.1f} MB")
    print(f"{len(soak.times):,} searches answered, {len(soak.failures)} failed")
    print(f"median {median(soak.times) * 1000:.0f} ms, 95th {percentile(soak.times, 0.95) * 1000:.0f} ms")
    print(f"{len(soak.workers)} workers of killed servers, {len(orphans)} left alive")
    print(f"the final index {'differs from' if unequal else 'equals'} a fresh one")
    print(run(soak.home, "check").strip())
    late = [f"the time ran out after {kills} kills"] if kills < options.kills else []
    return [*dict.fromkeys(soak.failures), *unequal, *orphans, *late]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    defaults = {"servers": 3, "clients": 8, "kills": 50, "files": 300, "seconds": 600, "seed": 1}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default: {default}")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        faults = play(Path(scratch).resolve(), options)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
