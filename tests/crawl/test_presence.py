"""When a folder counts as the one that was indexed, and how replies name one that is out of reach."""

import os
import shutil
import subprocess
import sys

import pytest

from mcp_fts import Index, SearchRequest
from mcp_fts.crawl.disk import drives
from mcp_fts.model.search import Filter
from mcp_fts.store.tables import folders
from tests.crawl.harness import drop_privileges
from tests.support import answer, write

FILES = {"a.txt": "Miete", "b.txt": "Strom", "c.txt": "Wasser"}


@pytest.fixture
def plug_in(site, monkeypatch):
    """Puts a drive with these files at the folder's path."""

    def plug_in(volume, files):
        shutil.rmtree(site.docs)
        write(site.docs, files)
        monkeypatch.setattr(drives, "volume", lambda *_: volume)

    plug_in("first", FILES)
    site.index()
    return plug_in


@pytest.mark.parametrize(
    "files",
    [FILES | {"a.txt": "Miete, erhöht"}, {"a.txt": "Miete", "b.txt": "Strom"}],
    ids=["edited", "fewer"],
)
def test_a_drive_with_most_of_the_files_is_the_folder(site, plug_in, files):
    plug_in("second", files | {"new.txt": "Urlaub"})
    assert site.sync().offline == []
    assert site.contents() == site.fresh_contents()


@pytest.mark.parametrize(
    "files",
    [{"a.txt": "Miete", "x.txt": "Urlaub"}, dict.fromkeys(FILES, "Urlaub am Meer")],
    ids=["few", "names"],
)
def test_a_strangers_stick_erases_nothing_unless_the_user_names_it(site, plug_in, files):
    plug_in("second", files)
    site.crawler.add(site.docs, requester="list")
    with Index() as index:
        reply = answer(index, "reindex", force=True).text
    assert reply.startswith("Incomplete")
    assert "add the folder again" in reply
    assert (site.find("strom"), site.find("urlaub")) == (["b.txt"], [])

    assert site.index().offline == []
    assert site.contents() == site.fresh_contents()


@pytest.mark.parametrize("before", [drives.SYSTEM, "as an older release named it"])
def test_the_systems_own_disk_is_never_doubted(site, plug_in, monkeypatch, before):
    plug_in(before, FILES)
    site.sync()
    for file in site.docs.iterdir():
        file.unlink()
    if before == drives.SYSTEM:  # a new laptop
        site.docs.rename(site.home / "old")
    write(site.docs, {"x.txt": "Urlaub"})
    monkeypatch.setattr(drives, "volume", lambda *_: drives.SYSTEM)
    assert (site.sync().offline, site.files()) == ([], ["x.txt"])


def test_a_tool_is_believed_only_if_one_of_the_files_is_there(site, plug_in):
    for files, is_believed in (({"x.txt": "Urlaub"}, False), ({"a.txt": "Urlaub"}, True)):
        plug_in("second", files)
        site.crawler.add(site.docs, requester="tool")
        assert bool(site.sync().offline) != is_believed


def test_a_stray_file_in_a_bare_mount_point_erases_nothing(site):
    def mount(*words):
        return subprocess.run(words, capture_output=True).returncode == 0

    if sys.platform != "linux" or not mount("mount", "-t", "tmpfs", "none", site.docs):
        pytest.skip("this user cannot mount a drive")
    try:
        site.index(FILES)
    finally:
        assert mount("umount", site.docs)
    site.docs.rmdir()
    write(site.docs, {"stray.txt": "Urlaub"})
    assert (site.sync().offline, site.files()) == ([str(site.docs)], list(FILES))


def replies(index, **filters):
    chosen = [Filter(field, value=value) for field, value in filters.items()]
    return [
        " ".join(index.search(SearchRequest(query, filters=tuple(chosen))).notes)
        for query in ("Wombat", "Miete", "")
    ] + [answer(index, "find_lines", query="Miete", filters=tuple(chosen)).text]


def test_an_offline_folder_is_named_wherever_it_could_hold_the_answer(site, tmp_path):
    stick = write(tmp_path / "stick", {"a.txt": "Miete Mai"})
    site.crawler.add(stick, "Reise")
    site.index({"b.txt": "Miete Juni"})
    stick.rename(tmp_path / "away")
    site.sync()
    with site.database.write() as connection:
        connection.execute("UPDATE folders SET offline_since = 1718445600 WHERE offline NOTNULL")
    site.sync()
    with Index() as index:
        listed = answer(index, "list_sources", unread=True).text
        terms = answer(index, "suggest_terms", prefix="Mie").text
        for reply in (*replies(index), *replies(index, file_path=str(stick / "sub")), listed, terms):
            assert all(part in reply for part in (str(stick), "since 2024-06-15", "It is missing"))
            assert "nowhere" not in reply
        for reply in (*replies(index, file_path=str(site.docs)), *replies(index, collection="docs")):
            assert "not searched" not in reply
        (tmp_path / "away").rename(stick)
        site.sync()
        assert not any("not searched" in reply for reply in replies(index))


@pytest.mark.skipif(sys.platform != "linux", reason="root gives up its rights in Linux's way")
def test_a_denied_folder_is_named_unless_it_is_private(site):
    site.configure('exclude = ["Privat/"]')
    denied = ("Bank", "Privat", ".versteckt")
    write(site.docs, {"a.txt": "Miete"} | {f"{name}/b.txt": "Miete Wombat" for name in denied})
    site.crawler.add(site.docs)
    for name in denied:
        os.chmod(site.docs / name, 0)
    assert site.spawn("crawler.wait(crawler.sync())", preexec_fn=drop_privileges).wait() == 0
    with Index() as index:
        for reply in (
            *replies(index),
            *replies(index, collection="Bank"),
            answer(index, "list_sources").text,
        ):
            assert str(site.docs / "Bank") in reply
            assert "no permission" in reply
            assert not any(name in reply for name in denied[1:])
        assert not any("not searched" in reply for reply in replies(index, collection="docs"))
    for name in denied:
        os.chmod(site.docs / name, 0o700)
    site.sync()
    with site.database.read() as connection:
        assert folders.unreachable(connection) == []
