"""The file in a stock SQLite, which always runs in a process of its own."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from mcp_fts.shipped import SHIPPED
from mcp_fts.store import maintenance
from mcp_fts.store.backup import backups
from mcp_fts.store.database import Database
from tests.store.filling import drop, put

TEXTS = {
    "walk": "Sie ging zur Kündigung.",
    "walks": "Wir gehen, sie gehen, alle gehen.",
    "lease": "Der Mietvertrag für die Häuser.",
    "work": "Ein Arbeitsvertrag ist ein Vertrag.",
    "bill": "The tenant paid the rent.",
}
CASES = [
    ("word", "GEHEN", ["walks"]),
    ("word", "the rent", ["bill"]),
    ("word", "nothing", []),
    ("lemma", "gehen", ["walks", "walk"]),
    ("lemma", "ging", ["walks", "walk"]),
    ("lemma", "Haus", ["lease"]),
    ("lemma", "Häuser", ["lease"]),
    ("lemma", "pay", ["bill"]),
    ("lemma", "nothing", []),
    ("suffix", "vertrag", ["work", "lease"]),
    ("suffix", "ündigung", ["walk"]),
    ("suffix", "nothing", []),
]
STOCK = """
import json, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.row_factory = sqlite3.Row
ask = lambda sql, values=(): [dict(row) for row in connection.execute(sql, values)]
"""


@pytest.fixture(scope="module", params=["index.db", "backup.db"])
def file(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipes")
    with closing(Database(folder / "index.db")) as database:
        for name, text in TEXTS.items():
            put(database, f"/docs/{name}", text, keyed=True)
        drop(database, put(database, "/docs/gone", "Wir gehen.", keyed=True))
        maintenance.optimize(database)
        backups.create(database, folder / "backup.db")
    return folder / request.param


def output(*command):
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8")
    assert not done.stderr
    return json.loads(done.stdout or "[]")


def through_python(file, recipe, value):
    code = STOCK + "print(json.dumps(ask(sys.argv[2], dict(word=sys.argv[3], suffix=sys.argv[3]))))"
    return output(sys.executable, "-S", "-c", code, file, recipe.read_text("utf-8"), value)


def through_the_shell(file, recipe, value):
    if not shutil.which("sqlite3"):
        pytest.skip("the sqlite3 shell is not installed")
    parameter = ":suffix" if recipe.stem == "suffix" else ":word"
    commands = [f".parameter set {parameter} '{value}'", f".read '{recipe}'"]
    return output("sqlite3", "-readonly", "-json", file, *commands)


@pytest.mark.parametrize("ask", [through_python, through_the_shell])
def test_recipes_give_ranked_passages(file, ask):
    for name, value, expected in CASES:
        hits = ask(file, SHIPPED / "sql" / "recipes" / f"{name}.sql", value)
        assert [hit["path"] for hit in hits] == [f"/docs/{each}" for each in expected], (name, value)
        assert all("[" in hit["passage"] for hit in hits)


def test_stock_sqlite_reads_every_table(file):
    code = """
tables = [row["name"] for row in ask("SELECT name FROM sqlite_master WHERE type = 'table'")]
assert ask("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
print(json.dumps({table: len(ask(f"SELECT * FROM {table}")) for table in tables}))
"""
    rows = output(sys.executable, "-S", "-c", STOCK + code, file)
    assert rows["documents"] == rows["content"] == rows["metadata"] == len(TEXTS)
    assert rows["words"] == rows["lemma_de"] == rows["reversed"] >= rows["lemma_en"] > 0
