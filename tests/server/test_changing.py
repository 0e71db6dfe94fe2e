import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cli.shell import refused
from tests.server.client import serving


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path.parent


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("changing").resolve()


@pytest.fixture(scope="module")
def running(root):
    with serving(root / "home", MCP_FTS_TOOLS="all", MCP_FTS_ALLOWED_FOLDERS=root / "allowed") as session:
        yield session


@pytest.fixture
def server(running):
    """With an empty index."""
    yield running
    running.call("control_indexing", action="resume")
    running.call("purge_index", confirm=True)
    running.settle()


@pytest.fixture
def folder(root, request):
    path = root / "allowed" / request.node.name
    write(path / "Reisen" / "a.txt", "Der Leuchtturm steht im Norden.")
    write(path / "Privat" / "b.txt", "Das Tagebuch liegt im Schrank.")
    return path


def add(server, folder):
    server.call("add_folder", path=str(folder))
    server.settle()


def test_an_empty_index_says_what_to_do(server):
    reply = server.data("search", query="Vertrag")
    assert reply["total"] == 0
    assert "call add_folder" in " ".join(reply["notes"])
    assert "terminal" not in " ".join(reply["notes"]) + server.call("list_sources")


def test_a_collection_is_reindexed_and_removed_alone(server, folder):
    add(server, folder)
    server.call("backup_index", name="with diary")
    server.call("reindex", collection="Reisen", force=True)
    assert "with diary.db" in server.call("remove_folder", collection="Privat")
    server.settle()
    assert server.found("Leuchtturm OR Tagebuch") == ["a.txt"]
    assert (folder / "Privat" / "b.txt").exists()
    assert "either" in server.refusal("remove_folder")


def test_a_job_waits_while_paused_and_a_search_says_so(server, folder):
    assert "paused" in server.call("control_indexing", action="pause")
    assert "queued" in server.call("add_folder", path=str(folder))
    assert "Indexing is paused" in server.call("search", query="Leuchtturm")
    server.call("control_indexing", action="resume")
    server.settle()
    assert server.found("Leuchtturm") == ["a.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_add_folder_stays_inside_the_allowed_folders(server, root, folder):
    outside = write(root / "it's; $private" / "c.txt", "Geheimnis")
    (folder / "link").symlink_to(outside)
    hidden, neighbour = write(folder / ".hidden" / "d.txt", "x"), write(root / "allowed2" / "e.txt", "x")
    for path in (
        outside,
        folder / "link",
        folder / ".." / ".." / outside.name,
        hidden,
        neighbour,
        root / "none",
    ):
        refusal = server.refusal("add_folder", path=str(path))
        assert shlex.split(refusal.split("`")[-2])[-2:] == ["index", str(path)]
    server.refusal("reindex", path=str(outside))
    assert server.data("list_sources")["folders"] == []


def test_restore_and_purge_say_first_what_would_happen(server, folder):
    add(server, folder)
    server.call("backup_index", name="full")
    assert "2 documents" in server.call("purge_index")
    assert server.found("Tagebuch") == ["b.txt"]
    assert "full.db" in server.call("purge_index", confirm=True)
    server.settle()
    assert f"would come back:\n- `{folder}`" in server.call("restore_index", name="full")
    assert server.found("Tagebuch") == []
    server.call("restore_index", name="full.db", confirm=True)
    assert server.found("Tagebuch") == ["b.txt"]
    assert "compacted" in server.call("optimize_index")


def test_backups_are_named_and_never_given_as_paths(server, root):
    for name in ("../escape", str(root / "escape.db"), "..", "a\\b", "NUL"):
        assert "not a path" in server.refusal("backup_index", name=name)
    server.call("backup_index", name="once")
    assert "already" in server.refusal("backup_index", name="once")
    assert "once.db" in [backup["name"] for backup in server.data("list_backups")["backups"]]
    elsewhere = (root / "home" / "backups" / "once.db").rename(root / "elsewhere.db")
    for name in (str(elsewhere), "../../elsewhere.db"):
        assert "no backup named" in server.refusal("restore_index", name=name, confirm=True)


def test_two_servers_start_together_on_a_new_index(home, docs):
    write(docs / "a.txt", "Der Leuchtturm steht im Norden.")

    def search(mode):
        with serving(home, docs, mode=mode) as server:
            first = server.data("search", query="Leuchtturm")
            assert first["total"] == 1 or "Indexing" in first["notes"][0]
            server.settle()
            return server.found("Leuchtturm")

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(search, ["legacy", "auto"])) == [["a.txt"], ["a.txt"]]


def test_a_damaged_index_is_explained_and_can_be_restored(server, folder, root, home):
    add(server, folder)
    server.call("backup_index", name="sound")
    (home / "backups").mkdir(parents=True)
    sound = shutil.copy(root / "home" / "backups" / "sound.db", home / "backups" / "sound.db")
    (home / "index.db").write_bytes(sound.read_bytes()[:100] + b"rubbish" * 5000)
    with serving(home, MCP_FTS_TOOLS="search,restore_index") as damaged:
        assert "backup_index" not in [tool.name for tool in damaged.ask("list_tools").tools]
        assert "damaged" in damaged.refusal("search", query="Leuchtturm")
        assert "damaged index is kept" in damaged.call("restore_index", name="sound", confirm=True)
        assert damaged.found("Leuchtturm") == ["a.txt"]


def test_an_unknown_name_in_the_tools_setting_is_refused():
    assert "`search`" in refused("serve", MCP_FTS_TOOLS="serch")
