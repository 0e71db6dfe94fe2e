import os
import shutil
import sys
import time

import pytest

from mcp_fts.crawl.watch import Changes
from mcp_fts.store import backup
from tests.crawl.harness import eventually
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
    backup.create(live.database, tmp_path / "backup.db")
    write(live.docs, {"b.txt": "Strom"})
    eventually(lambda: live.find("strom"))
    with live.crawler.exclusive():
        backup.restore(live.database.path, tmp_path / "backup.db", live.home / "backups")
        assert live.find("strom") == []
    eventually(lambda: live.find("strom"))
