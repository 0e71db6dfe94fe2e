import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from mcp_fts.crawl.disk.walk import Walk
from mcp_fts.crawl.disk.watch import Changes
from mcp_fts.store.backup import backups
from tests.crawl.harness import drop_privileges, eventually
from tests.support import write


@pytest.fixture
def live(readings, site):
    write(site.docs, {"a.txt": "Miete"})
    site.crawler.add(site.docs)
    site.crawler.start()
    eventually(lambda: site.files() and site.crawler.progress().state == "idle")
    readings()
    return site


def test_saves_renames_and_deletes_are_followed(live, readings):
    write(live.docs, {"sub/deep/b.txt": "Strom"})
    eventually(lambda: live.find("strom") == ["sub/deep/b.txt"])
    (live.docs / "sub").rename(live.docs / "moved")
    eventually(lambda: live.find("strom") == ["moved/deep/b.txt"])
    assert readings() == ["b.txt"]

    status = (live.docs / "a.txt").stat()
    write(live.docs, {"a.txt": "Pacht"})
    os.utime(live.docs / "a.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    shutil.rmtree(live.docs / "moved")
    eventually(lambda: live.find("pacht") == live.files() == ["a.txt"])


def test_a_file_that_changes_while_it_is_read_is_read_again(live, readings, tmp_path):
    write(live.docs, {"slow.txt": "Anfang"})
    eventually(readings)
    write(live.docs, {"slow.txt": "Anfang und Ende", "quick.txt": "Strom"})
    eventually(lambda: live.find("strom"))  # it does not wait behind the slow one
    (tmp_path / "go").touch()
    eventually(lambda: live.field("file_size").get("slow.txt") == len("Anfang und Ende"))


def test_a_change_is_held_back_until_it_settles():
    changes = Changes()
    changes.add(["a", "b"])
    time.sleep(0.5)
    changes.add(["b"])
    assert changes.settled() == {"a"}
    assert eventually(changes.settled) == {"b"}


def test_a_folder_that_returns_is_watched_again(live, tmp_path):
    live.docs.rename(tmp_path / "away")
    eventually(lambda: live.column("SELECT offline FROM folders")[0])
    assert live.files() == ["a.txt"]
    write(tmp_path / "away", {"b.txt": "Strom"}).rename(live.docs)
    eventually(lambda: live.find("strom"))
    write(live.docs, {"c.txt": "Wasser"})
    eventually(lambda: live.find("wasser"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")
def test_the_watcher_survives_a_name_that_is_not_utf8(live):
    write(live.docs, {os.fsdecode(b"M\xfcller.txt"): "Strom"})
    eventually(lambda: live.find("strom") == ["Müller.txt"])
    write(live.docs, {"c.txt": "Wasser"})
    eventually(lambda: live.find("wasser"))


def test_edits_of_the_settings_are_picked_up(live):
    live.configure("exclude = [")
    assert "config.toml" in eventually(lambda: live.crawler.progress().error)
    live.configure("exclude = ['a.*']")
    eventually(lambda: live.files() == [] and live.crawler.progress().error is None)


def test_after_a_restore_the_folders_are_scanned_again(live, tmp_path):
    backups.create(live.database, tmp_path / "backup.db")
    write(live.docs, {"b.txt": "Strom"})
    eventually(lambda: live.find("strom"))
    with live.crawler.exclusive():
        backups.restore(live.database.path, tmp_path / "backup.db", live.home / "backups")
        assert live.find("strom") == []
    eventually(lambda: live.find("strom"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux watches folder by folder")
@pytest.mark.parametrize("at_start", [True, False])
def test_a_folder_that_cannot_be_watched_is_reported_and_made_up_for(site, at_start):
    write(site.docs, {f"{name}/a.txt": "x" for name in "abcdefgh"})
    site.crawler.add(site.docs)
    if at_start:
        (site.docs / "shut").mkdir(0)
    site.spawn("crawler.start(); time.sleep(100)", preexec_fn=drop_privileges)
    eventually(lambda: len(site.files()) == 8)
    if not at_start:
        time.sleep(2)  # until the watch is in place
        (site.docs / "shut").mkdir(0)
    assert "may not be read" in eventually(lambda: site.crawler.progress().watch)
    write(site.docs, {f"{name}/b.txt": "Strom" for name in "abcdefgh"})
    eventually(lambda: len(site.find("strom")) == 8)

    (site.docs / "shut").chmod(0o700)
    eventually(lambda: not site.crawler.progress().watch)
    time.sleep(1)  # until the scan that goes with the new watch is over
    write(site.docs, {"shut/c.txt": "Wasser"})
    eventually(lambda: site.find("wasser"))


@pytest.mark.skipif(sys.platform != "linux", reason="the queue is filled by Linux's means")
def test_changes_that_overflow_the_systems_queue_are_found(site):
    site.index({"a.txt": "Miete"})
    server = site.spawn("crawler.start(); time.sleep(100)")
    write(site.docs, {"b.txt": "Strom"})
    eventually(lambda: site.find("strom"))
    time.sleep(2)  # until the watch is in place
    server.send_signal(signal.SIGSTOP)
    for number in range(min(20_000, int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()))):
        (site.docs / f"{number % 500}.tmp").touch()
    write(site.docs, {"late/c.txt": "Wasser"})
    server.send_signal(signal.SIGCONT)
    eventually(lambda: site.find("wasser"))
    write(site.docs, {"late/d.txt": "Holz"})
    eventually(lambda: site.find("holz"))


def test_a_server_scans_once_at_its_start_and_misses_nothing(site, monkeypatch):
    site.index({"a.txt": "Miete"})
    visit, scans = Walk.visit, []

    def visit_then_save(walk, path):
        visit(walk, path)
        if path == str(site.docs):
            scans.append(path)
            write(site.docs, {"b.txt": "Strom"})

    monkeypatch.setattr(Walk, "visit", visit_then_save)
    site.crawler.start()
    eventually(lambda: site.find("strom"))
    write(site.docs, {"c.txt": "Wasser"})
    eventually(lambda: site.find("wasser"))
    assert len(scans) == 1
