"""Vectors follow the documents. None of this needs the extra, so the vectors here are only hashes."""

import hashlib
import json

import pytest

from mcp_fts.config import change_settings, load_settings
from mcp_fts.errors import ConfigError
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.store import maintenance
from mcp_fts.store.tables import vectors
from tests.cli.shell import refused, run
from tests.support import write

LEASE = "# Rent\n\nIt is 800 euros.\n\n# Pets\n\nOne cat is allowed.\n"


@pytest.fixture
def made(site):
    """Indexes two files and gives each chunk a vector. Returns them by the text's first line."""
    site.index({"flat/lease.md": LEASE, "other.txt": "Milk"})
    with site.database.write() as connection:
        vectors.set_model(connection, vectors.StoredModel("hash", "", bytes(16 * 64), 1), same=False)
        chunks = [
            c for d in vectors.incomplete(connection) for c in vectors.missing(connection, d << CHUNK_BITS)
        ]
        rows = [(chunk, text, hashlib.sha512(text.encode()).digest()) for chunk, text in chunks]
        vectors.add(connection, rows)
    return {text.splitlines()[0]: vector for _, text, vector in rows}


def kept(site):
    return set(site.column("SELECT vector FROM vectors UNION ALL SELECT vector FROM spare_vectors"))


def in_bytes(site, made):
    content = b"".join(
        site.database.path.with_name(name).read_bytes() for name in ("index.db", "index.db-wal")
    )
    return {name for name, vector in made.items() if vector in content}


def test_a_removal_and_a_purge_leave_no_trace(site, made):
    site.finish(site.crawler.remove(site.docs / "flat"))
    assert in_bytes(site, made) == {"Milk"}
    site.finish(site.crawler.purge())
    assert in_bytes(site, made) == set()
    assert maintenance.check(site.database) == []


def test_a_writer_without_the_extra_keeps_what_is_unchanged_and_no_more(site, made, without_extra):
    site.configure('semantic = true\nsemantic_model = "some/other"')
    write(site.docs, {"flat/lease.md": LEASE.replace("800", "1900")})
    (site.docs / "other.txt").rename(site.docs / "moved.txt")
    assert "mcp-fts[semantic]" in run("index", PYTHONPATH=without_extra)
    assert kept(site) == {made["# Pets"], made["Milk"]}
    assert maintenance.check(site.database) == []

    reply = json.loads(run("search", "1900 euros", "--json", PYTHONPATH=without_extra))
    assert (reply["total"], reply["mode"]) == (1, "keyword")
    assert "mcp-fts[semantic]" in reply["notes"][0]
    assert "mcp-fts[semantic]" in refused("search", "cat", "--mode", "semantic", PYTHONPATH=without_extra)


def test_a_moved_folder_keeps_its_vectors(site, made):
    site.finish(site.crawler.move(str(site.docs), site.docs.rename(site.docs.with_name("new"))))
    site.sync(force=True)
    assert kept(site) == set(made.values())


def test_check_finds_wrong_vectors(site, made):
    with site.database.write() as connection:
        connection.execute("UPDATE vectors SET digest = x'00' WHERE vector = ?", (made["Milk"],))
        connection.execute("INSERT INTO vectors VALUES (7, x'00', x'00')")
    faults = ["Vectors of no chunk: 1.", "Vectors that do not fit the model: 1.", "Vectors of other text: 1."]
    assert maintenance.check(site.database) == faults


def test_changing_a_setting_leaves_the_rest_of_the_file(home):
    write(home, {"config.toml": "# mine\nsemantic = false  # slow\n[facets]\nyear = { path = '(20..)' }\n"})
    change_settings(home, semantic=True, semantic_model='C:\\Modelle\\"größer"')
    text = (home / "config.toml").read_text("utf-8")
    assert text.startswith("# mine\nsemantic = true  # slow\n")
    assert text.endswith("[facets]\nyear = { path = '(20..)' }\n")
    assert load_settings(home).semantic_model == 'C:\\Modelle\\"größer"'

    write(home, {"config.toml": '"semantic" = false\n'})
    change_settings(home, semantic=True)
    assert load_settings(home).semantic


@pytest.mark.parametrize("weight", ["1.5", "-1", "nan"])
def test_a_weight_is_a_share(monkeypatch, weight):
    monkeypatch.setenv("MCP_FTS_SEMANTIC_WEIGHT", weight)
    with pytest.raises(ConfigError, match="from 0 to 1"):
        load_settings()
