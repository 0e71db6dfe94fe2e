"""What macOS and Windows do differently. Most of these can fail only there."""

import os
import sys
import threading
import unicodedata
from contextlib import closing
from pathlib import Path

import platformdirs
import psutil
import pytest

from mcp_fts import Index, SearchRequest
from mcp_fts.config import default_home, load_settings
from mcp_fts.crawl.context import Context
from mcp_fts.crawl.disk import drives, paths, presence
from mcp_fts.files import open_unheld
from mcp_fts.store.backup import copies
from mcp_fts.store.file import relocation, written
from mcp_fts.store.tables import folders
from tests.cli.shell import found, run
from tests.crawl.harness import Site, eventually
from tests.support import write

DEEP = "\\".join(["Ordner"] * 40)


@pytest.fixture
def site(home, docs):
    with closing(Site(home, docs.resolve())) as site:
        yield site


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\Akten\a.txt", r"C:\Akten\a.txt"),
        (r"C:\Akten usw.\a.txt", r"\\?\C:\Akten usw.\a.txt"),
        (rf"C:\{DEEP}", rf"\\?\C:\{DEEP}"),
        (rf"\\nas\share\{DEEP}", rf"\\?\UNC\nas\share\{DEEP}"),
        (rf"\\?\C:\{DEEP}", rf"\\?\C:\{DEEP}"),
        ("/from/a/mac.", "/from/a/mac."),
    ],
    ids=["plain", "dot", "long", "share", "marked", "foreign"],
)
def test_windows_gets_a_verbatim_path_where_it_needs_one(path, expected):
    assert (paths.openable(path, windows=True), paths.openable(path, windows=False)) == (expected, path)


def test_a_long_path_is_indexed(site):
    folder = os.path.join(site.docs, *DEEP.split("\\"))
    os.makedirs(paths.openable(folder))
    with open(paths.openable(file := os.path.join(folder, "a.txt")), "w") as stream:
        stream.write("Leuchtturm")
    site.index()
    assert (site.column("SELECT path FROM files"), site.gaps()) == ([file], {})


@pytest.mark.parametrize(
    ("old", "new"),
    [("a.txt", "A.txt"), ("akten/a.txt", "Akten/a.txt"), ("ü.txt", unicodedata.normalize("NFD", "ü.txt"))],
)
def test_a_name_that_changed_only_its_spelling_is_one_file(site, old, new):
    write(site.docs, {new: "text"})
    site.crawler.add(site.docs)
    reported = [str(site.docs / name) for name in (old, new)]  # as a watcher reports a rename
    walk = Context(site.database, load_settings(site.home), lambda: None).walk(reported)
    assert list(map(site.name, walk.files)) == [new]


def test_the_program_expands_a_tilde_but_no_wildcard(docs):
    write(docs, {"Mietspiegel.txt": "Tabelle", "b.txt": "Mietvertrag"})
    run("index", docs)
    assert sorted(found("Miet*", cwd=docs)) == ["Mietspiegel.txt", "b.txt"]
    run("backup", "~/copy.db", cwd=docs, HOME=docs.parent, USERPROFILE=docs.parent)
    assert (docs.parent / "copy.db").is_file()


def test_a_drive_that_cannot_resolve_its_paths_is_indexed(home, docs, monkeypatch):
    def refuse(path, **_):
        if str(docs) in str(path):
            raise OSError(22, "The volume does not contain a recognized file system")
        return resolve(path)

    resolve = os.path.realpath
    monkeypatch.setattr(os.path, "realpath", refuse)
    with Index() as index:
        index.keep_current([write(docs, {"a.txt": "Tresor"})])
        eventually(lambda: index.search(SearchRequest("Tresor")).hits)


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_folder_that_hangs_holds_up_no_other(home, tmp_path, monkeypatch, is_indexed):
    def hanging(call):
        return lambda path, **options: (
            (str(share) not in str(path) or connected.wait()) and call(path, **options)
        )

    connected = threading.Event()
    share, local = (write(tmp_path / name, {"a.txt": name}) for name in ("share", "local"))
    with Index() as index:
        if is_indexed:
            index.add(share)
            index.wait(index.sync())
        for name in ("scandir", "stat", "lstat"):
            monkeypatch.setattr(os, name, hanging(getattr(os, name)))
        monkeypatch.setattr(drives, "START_SECONDS", 0.2)
        monkeypatch.setattr(presence, "_ANSWER_SECONDS", 0.3)
        index.keep_current([share, local])
        eventually(lambda: index.search(SearchRequest("local")).hits)
        write(local, {"b.txt": "Nachtrag"})
        eventually(lambda: index.search(SearchRequest("Nachtrag")).hits)
        connected.set()
        eventually(lambda: index.search(SearchRequest("share")).hits)


@pytest.mark.parametrize("size", [100, 40_000_000])
def test_a_file_is_not_held_while_it_is_read(docs, size):
    file = write(docs, {"a.bin": b"a" * size + b"end", "saved": b"new"}) / "a.bin"
    with open_unheld(file) as stream:
        assert (stream.read(2), stream.seek(-3, os.SEEK_END), stream.read()) == (b"aa", size, b"end")
        assert sys.platform != "linux" or str(file) not in [
            each.path for each in psutil.Process().open_files()
        ]
        (docs / "saved").replace(file)
        docs.rename(docs.with_name("renamed"))


def test_a_file_of_another_drive_inside_a_folder_is_not_read(site):
    site.index({"usb/a.txt": "Miete"})
    with site.database.write() as connection:
        folders.set_mounts(connection, {str(site.docs / "usb"): "1:1:first"})
    write(site.docs, {"usb/a.txt": "Urlaub"})
    site.crawler.wait(site.crawler.sync([site.docs / "usb/a.txt"]))
    assert (site.find("miete"), site.find("urlaub")) == (["usb/a.txt"], [])


def test_a_disk_that_wakes_slowly_answers(docs, monkeypatch):
    listing, awake = os.scandir, threading.Event()
    monkeypatch.setattr(os, "scandir", lambda path: awake.wait() and listing(path))
    assert not drives.answers(str(docs), 0.01)
    threading.Timer(0.05, awake.set).start()
    assert drives.answers(str(docs), 20)


def test_an_older_index_does_not_replace_one_that_cannot_move_yet(tmp_path, monkeypatch):
    def rename(folder, target):
        if folder == newer:
            raise PermissionError
        return os.rename(folder, target)

    older = write(
        tmp_path / "Packages/Claude_x/LocalCache/Local/mcp-fts", {"index.db": "", "config.toml": "#"}
    )
    newer, home = write(tmp_path / "mcp-fts", {"index.db": "new"}), tmp_path / ".mcp-fts"
    os.utime(older / "index.db", (1e9, 1e9))
    with monkeypatch.context() as in_use:
        in_use.setattr(Path, "rename", rename)
        assert relocation.out_of_appdata(home, {"LOCALAPPDATA": str(tmp_path)})[0] == newer
    relocation.out_of_appdata(home, {"LOCALAPPDATA": str(tmp_path)})
    assert [(home / name).read_text() for name in ("index.db", "config.toml")] == ["new", "#"]


def test_both_old_home_folders_leave_appdata_whole(tmp_path):
    local = tmp_path / "Local"
    places = {"Befehl": local / "mcp-fts", "Paket": local / "Packages/Claude_x/LocalCache/Local/mcp-fts"}
    for age, (word, place) in enumerate(places.items()):
        with Index(settings=load_settings(write(place, {"config.toml": f"# {word}"}))) as index:
            index.add(write(tmp_path / word, {"a.txt": word}))
            index.wait(index.sync())
            index.backup()
        os.utime(place / "index.db", (1e9 + age,) * 2)
    home, _ = relocation.out_of_appdata(tmp_path / ".mcp-fts", {"LOCALAPPDATA": str(local)})
    assert not any(map(os.path.exists, places.values()))
    assert ((home / "config.toml").read_text(), len(os.listdir(home / "backups"))) == ("# Paket", 1)
    [other] = home.glob("earlier-*/index.db")
    for file, word in ((home / "index.db", "Paket"), (other, "Befehl")):
        with Index(file) as index:
            assert index.search(SearchRequest(word)).hits
    assert other in written.recorded(home / "index.db", "backup")
    assert relocation.out_of_appdata(home, {"LOCALAPPDATA": str(local)}) == (home, False)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has AppData")
def test_an_entry_that_names_the_old_home_folder_gets_the_new_one(monkeypatch):
    monkeypatch.setenv("MCP_FTS_HOME", str(platformdirs.user_data_path("mcp-fts", False)))
    assert default_home() == Path.home() / ".mcp-fts"


def test_a_time_before_1970_is_kept(site):
    site.index({"a.md": "---\ndate: 1965-03-01\n---\nBrief"})
    assert site.field("date(created_date + 43200, 'unixepoch')") == {"a.md": "1965-03-01"}


def test_a_backup_that_has_a_removed_folder_in_another_spelling_is_named(site):
    site.index({"Bücher/a.txt": "Miete"})
    backup = site.back_up()
    removed = unicodedata.normalize("NFD", str(site.docs / "BÜCHER"))
    assert copies.find(site.database.path, load_settings(site.home), [], [removed]).holding == (str(backup),)
