import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.shell import found, in_terminal, refused, run

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    root = tmp_path_factory.mktemp("library").resolve()
    shutil.copytree(EXAMPLES, root / "docs")
    (root / "docs" / "colours.txt").write_text("Vorsicht \x1b]0;title\x07 \x1b[2J \x9b31m Ampel", "utf-8")
    (root / "docs" / "broken.pdf").write_bytes(b"%PDF-1.7 and nothing more")
    run("index", root / "docs", MCP_FTS_HOME=root / "home")
    return root


@pytest.fixture(autouse=True)
def _use_library(library, home, monkeypatch):
    monkeypatch.setenv("MCP_FTS_HOME", str(library / "home"))


def test_a_hit_is_a_card_with_its_place():
    reply = run("search", "Stellplatz")
    assert "mietvertrag.md" in reply
    assert "# Garage" in reply
    assert "**Stellplatz**" in reply


def test_filters_sorting_and_paging():
    assert found("Vertrag", "-f", "file_extension=html") == ["hausrat.html"]
    assert "hausrat.html" not in found("Vertrag", "-f", "file_extension!=html")
    assert found("", "-f", "file_size=1..100", "--sort-by", "file_size", "-n", 1, "--page", 2) == [
        "broken.pdf"
    ]
    assert found("", "-f", "year=1900..*", "-n", 50) == found("", "-n", 50)
    assert "component eq Misc..." in run("search", "Vertrag", "-f", "component=Misc...")
    assert "FIELD=VALUE" in refused("search", "Vertrag", "-f", "html")


def test_fields_and_facets_choose_what_is_shown():
    reply = json.loads(
        run("search", "Kaution", "--json", "--fields", "title,file_type", "--facets", "component")
    )
    assert list(reply["documents"][0]) == ["path", "title", "file_type"]
    assert reply["facets"] == {"component": [{"value": "Wohnung", "count": 1}]}


def test_a_header_that_matches_is_shown_once(docs, tmp_path):
    (docs / "konto.csv").write_text("Datum;Empfänger;Betrag\n01.03.2024;Tankstelle;-10,00\n", "utf-8")
    run("index", docs, MCP_FTS_HOME=tmp_path / "own")
    assert run("lines", "Betrag OR Tankstelle", MCP_FTS_HOME=tmp_path / "own").count("Empfänger") == 1


def test_a_named_folder_limits_the_search(library):
    assert found("Vertrag", "Versicherung", cwd=library / "docs") == ["hausrat.html"]


def test_a_folder_that_was_never_added_is_searched_and_leaves_nothing(docs, tmp_path):
    (docs / "notiz.txt").write_text("Der Leuchtturm steht im Norden.")
    (scratch := tmp_path / "scratch").mkdir()
    assert found("Leuchtturm", docs, TMPDIR=scratch, MCP_FTS_HOME=tmp_path / "unused") == ["notiz.txt"]
    assert not list(scratch.iterdir())
    assert not (tmp_path / "unused").exists()


def test_a_query_without_quotes_is_explained():
    assert "quotes" in refused("search", "Miete", "Garage")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_our_colours_and_none_of_a_documents_escapes():
    written = in_terminal("search", "Ampel")
    assert re.search(r"\x1b\[1mAmpel\x1b\[0m", written)
    assert not re.search("[\x1b\x07\x9b]", re.sub(r"\x1b\[\d+m", "", written))


def test_a_pipe_gets_utf_8_whatever_the_locale():
    assert "**Kündigung**" in run("search", "Kuendigung", PYTHONIOENCODING="ascii")


def modules_of(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "mcp_fts", *arguments]
    log = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    return set(re.findall(r"\| +([\w.]+)", log))


def test_search_imports_nothing_heavy():
    imported = modules_of("search", "Vertrag")
    assert "apsw" in imported
    assert not imported & {"mcp", "pydantic", "sqlite_utils", "lingua", "watchfiles", "multiprocessing"}


def test_indexing_an_unchanged_folder_imports_nothing_that_reads_text(library):
    imported = modules_of("index", library / "docs")
    assert "mcp_fts.crawl.sync" in imported
    assert not imported & {"numpy", "mcp_fts.text.figures", "mcp_fts.extract.readers.layout"}


def test_show_prints_the_whole_text():
    assert (EXAMPLES / "Wohnung/mietvertrag.md").read_text("utf-8").split() == json.loads(
        run("show", "mietvertrag.md", "--json")
    )["text"].split()


def test_suggest_and_sources():
    assert "kaution (1)" in run("suggest", "kau").lower()
    assert "garden-api: 1, versions 1.2 (1)" in run("sources")
    assert "authentication.md" in run("sources", "garden-api")
    assert "broken.pdf`: damaged" in run("sources", "--unread")


def test_status_names_unread_files_and_the_settings_file(library):
    status = json.loads(run("status", "--json"))
    assert status["documents"] == 8
    assert [(Path(file["path"]).name, file["reason"]) for file in status["unread"]] == [
        ("broken.pdf", "damaged")
    ]
    assert str(library / "home" / "config.toml") in run("status")


def test_db_goes_before_or_after_the_command(library, tmp_path):
    index, elsewhere = library / "home" / "index.db", {"MCP_FTS_HOME": tmp_path / "other"}
    assert run("--db", index, "search", "Kaution", **elsewhere).startswith("1 document.")
    assert found("Kaution", "--db", index, **elsewhere) == ["mietvertrag.md"]


def test_a_misspelt_db_is_not_created(tmp_path):
    assert "no index" in refused("search", "Kaution", "--db", tmp_path / "typo.db")
    assert not (tmp_path / "typo.db").exists()
