"""mcp-fts beside Recoll, in one run.

python benchmarks/versus.py FOLDER QUERIES

It needs Debian's recollcmd, python3-recoll, python3-lxml and poppler-utils. A query's time is the least of
three. For mcp-fts those are MCP round trips to three servers; for Recoll, calls in process.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from driver import Server, percentile, run
from measure import MB, busy, seconds

MEASURES = ("first indexing, s", "a run with nothing changed, s", "size, MB", "median query, ms", "95th, ms")
SETTINGS = "topdirs = {}\nindexstemminglanguages = german2 english\nnoaspell = 1\n"

# For Debian's Python, which has Recoll's module. Recoll stems only lower case, and requires every word.
ASK_RECOLL = """
import json, sys, timeit
from recoll import recoll

index = recoll.connect(confdir=sys.argv[1])

def ask(text):
    words = [word if word in ("AND", "OR") else word.lower() for word in text.split()]
    search = index.query()
    search.execute(" OR ".join(words) if len(words) > 5 else " ".join(words))
    for hit in search.fetchmany(10):
        search.getsnippets(hit, maxoccs=3, ctxwords=12)

print(json.dumps([min(timeit.repeat(lambda: ask(text), number=1, repeat=3)) for text in sys.argv[2:]]))
"""


def figures(index: Callable[[], object], files: Path, ask: Callable[[], list[float]]) -> list[float]:
    first, second = seconds(index), seconds(index)
    size = sum(file.stat().st_size for file in files.iterdir()) / MB
    times = ask()
    return [first, second, size, *(1000 * percentile(times, share) for share in (0.5, 0.95))]


def recoll(home: Path, folder: Path, queries: list[str]) -> list[float]:
    (home / "recoll.conf").write_text(SETTINGS.format(folder.resolve()))
    call = partial(subprocess.run, env=os.environ | {"PATH": os.defpath}, check=True, capture_output=True)
    return figures(
        lambda: call(["recollindex", "-c", home]),
        home / "xapiandb",
        lambda: json.loads(call(["python3", "-c", ASK_RECOLL, home, *queries]).stdout),
    )


def ours(home: Path, folder: Path, queries: list[str]) -> list[float]:
    def lap() -> list[float]:
        with closing(Server(home)) as server:
            server.call("search", query="einmal zum Aufwärmen")
            while busy(server.process.pid, 1) > 0.1:  # its scan at start
                pass
            return [seconds(partial(server.call, "search", query=query)) for query in queries]

    return figures(lambda: run(home, "index", folder), home, lambda: list(map(min, lap(), lap(), lap())))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    given = Path(sys.argv[1]), Path(sys.argv[2]).read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        theirs, own = recoll(Path(first), *given), ours(Path(second), *given)
    print("| | mcp-fts | Recoll | ratio |\n|---|---|---|---|")
    for name, a, b in zip(MEASURES, own, theirs, strict=True):
        print(f"| {name} | {a:.3g} | {b:.3g} | {a / b:.2f} |")
