"""Every tool's time through MCP, REST and the command line.

python benchmarks/width.py INDEX [NAME...]

INDEX is an index.db that no server has open; a copy of it is used. Words and files are drawn from it by
chance, anew for each call. With names, only those rows are timed.
"""

import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from driver import Failed, Server, run, start
from measure import busy, seconds

CALLS, SLOW_SECONDS = 3, 1  # a time is the median of so many calls, or that of one slow call
FILTER = [{"field": "year", "operator": "range", "from": "2000"}]
# A row's tool, its arguments and its command. $a and $b are words; $path and $folder are of one file.
ROWS = {
    "search": ("search", {"query": "$a $b"}, "search $a"),
    "search, newest first": ("search", {"filters": FILTER}, "search  -f year=2000.."),
    "search in a folder": (
        "search",
        {"filters": [{"field": "file_path", "value": "$folder"}]},
        "search  -f file_path=$folder",
    ),
    "find_lines": ("find_lines", {"query": "$a"}, "lines $a"),
    "get_document": ("get_document", {"path": "$path"}, "show $path"),
    "get_document, outline": ("get_document", {"path": "$path", "outline": True}, "show $path --outline"),
    "list_sources": ("list_sources", {}, "sources"),
    "suggest_terms": ("suggest_terms", {"prefix": "$a"}, "suggest $a"),
    "suggest_terms, titles": ("suggest_terms", {"field": "title"}, "suggest --field title"),
    "suggest_terms, headings": ("suggest_terms", {"field": "heading"}, "suggest --field heading"),
    "get_index_stats": ("get_index_stats", {}, "status"),
    "find_similar": ("find_similar", {"path": "$path"}, "similar $path"),
    "find_duplicates, identical": (
        "find_duplicates",
        {"kind": "identical"},
        "duplicates --kind identical -n 20",
    ),
    "find_duplicates, titles": ("find_duplicates", {"kind": "title"}, "duplicates --kind title -n 20"),
    "find_duplicates, near": ("find_duplicates", {}, "duplicates -n 20"),
    "profile_query": ("profile_query", {"query": "$a", "path": "$path"}, "profile $a --path $path"),
    "batch_search": ("batch_search", {"queries": ["$a", "$b"]}, "batch $a $b"),
    "compare_queries": ("compare_queries", {"queries": ["$a", "$b"]}, "compare $a $b"),
    "build_query": ("build_query", {"clauses": ["$a"]}, "build-query $a"),
    "export_results": ("export_results", {"query": "$a"}, "export $a"),
    "saved_searches": ("saved_searches", {"action": "save", "name": "$b", "query": "$a"}, "saved save $b $a"),
    "search_history": ("search_history", {}, "history"),
    "document_versions": ("document_versions", {"path": "$path"}, "versions $path"),
    "get_index_trends": ("get_index_trends", {}, "trends"),
    "control_indexing": ("control_indexing", {"action": "resume"}, "resume"),
    "reindex, one file": ("reindex", {"path": "$path"}, None),
    "add_folder, a known one": ("add_folder", {"path": "$folder"}, "index $folder"),
    "list_backups": ("list_backups", {}, "backups"),
    "purge_index, preview": ("purge_index", {}, None),
    "remove_folder, one file": ("remove_folder", {"path": "$path"}, "remove $path"),
    "backup_index": ("backup_index", {}, "backup"),
    "optimize_index": ("optimize_index", {}, "optimize"),
}
ROUTES = {"get_document": "GET /document", "list_sources": "GET /sources", "get_index_stats": "GET /status"}
ROUTES |= {"control_indexing": "POST /indexing"}

Ask = Callable[[str, dict, list[str]], object]


def inputs(index: Path) -> Iterator[dict[str, str]]:
    with closing(sqlite3.connect(index)) as connection:
        common = "SELECT word FROM words WHERE documents BETWEEN 10 AND 2000 AND word GLOB '[a-z]????*'"
        words = [word for (word,) in connection.execute(common)]
        read = "SELECT path FROM files WHERE id IN (SELECT file_id FROM documents WHERE chunk_count)"
        paths = [path for (path,) in connection.execute(read)]
    dice = random.Random(1)
    dice.shuffle(paths)
    for path in paths:
        yield {
            "a": dice.choice(words),
            "b": dice.choice(words),
            "path": path,
            "folder": str(Path(path).parent),
        }


def filled(value, drawn: dict[str, str]):
    if isinstance(value, dict):
        return {name: filled(each, drawn) for name, each in value.items()}
    if isinstance(value, list):
        return [filled(each, drawn) for each in value]
    return re.sub(r"\$(\w+)", lambda it: drawn[it[1]], value) if isinstance(value, str) else value


def settle(pid: int) -> None:
    while busy(pid, 0.5) > 0.1:
        pass


@contextmanager
def by_mcp(home: Path) -> Iterator[Ask]:
    with closing(Server(home)) as server:
        settle(server.process.pid)
        yield lambda tool, arguments, _: server.call(tool, **arguments)


@contextmanager
def by_rest(home: Path) -> Iterator[Ask]:
    def ask(tool: str, arguments: dict, _: list[str]) -> bytes:
        method, path = ROUTES.get(tool, f"POST /{tool}").split()
        query = urlencode({name: str(it).lower() if it is True else it for name, it in arguments.items()})
        body = json.dumps(arguments).encode() if method == "POST" else None
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with urlopen(Request(address + path + ("" if body else f"?{query}"), body, headers)) as reply:
            return reply.read()

    with start(home, "serve", "--http", "--port", "0", stdout=subprocess.PIPE, text=True) as server:
        try:
            address, token = re.search(r"(http://\S+)/#token=(\S+)", server.stdout.readline()).groups()
            settle(server.pid)
            yield ask
        finally:
            server.terminate()


@contextmanager
def by_command(home: Path) -> Iterator[Ask]:
    yield lambda _, __, command: run(home, *command)


def timed(ask: Ask, row: tuple, drawn: Iterator[dict[str, str]]) -> str:
    tool, arguments, command = row
    times: list[float] = []
    while len(times) < CALLS and sum(times[:1]) < SLOW_SECONDS:
        values = filled([tool, arguments, (command or "").split(" ")], next(drawn))
        try:
            times.append(seconds(lambda values=values: ask(*values)))
        except (Failed, HTTPError) as error:
            print(error, file=sys.stderr)
            return "refused"
    while times[0] > SLOW_SECONDS and busy(os.getpid(), 1) > 0.1:  # a job may go on after its reply
        pass
    return f"{1000 * median(times):,.0f}"


def main(index: Path, names: list[str]) -> None:
    rows = {name: row for name, row in ROWS.items() if not names or name in names}
    table = {name: [] for name in rows}
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        drawn = inputs(shutil.copy(index, home / "index.db"))
        (home / "config.toml").write_text('tools = ["all"]\n')
        for front_end in (by_mcp, by_rest, by_command):
            with front_end(home) as ask:
                for name, row in rows.items():
                    table[name].append(
                        "" if front_end is by_command and not row[2] else timed(ask, row, drawn)
                    )
                    print(time.strftime("%X"), name, table[name], file=sys.stderr)
    print("| Milliseconds | MCP | REST | Command |\n|---|---|---|---|")
    for name, times in table.items():
        print(f"| {name} | {' | '.join(times)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if sys.argv[1:] else sys.exit(__doc__)
