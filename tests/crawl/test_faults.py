import random
import sys
import time

import psutil
import pytest

from mcp_fts.store import maintenance
from tests.crawl.harness import eventually, is_alive, mailbox
from tests.support import write


def prose(seed, words):
    return " ".join(random.Random(seed).choices([f"wort{number}" for number in range(500)], k=words))


def test_a_bad_reader_costs_one_file(site, readings):
    site.configure("max_memory_mb = 300")
    names = ["crash", "unlucky", "swell", "noisy", "buggy", "good"]
    write(site.docs, {f"{name}.txt": "Miete" for name in names})
    site.crawler.add(site.docs)
    assert site.spawn("print(crawler.wait(crawler.sync()).unread)").stdout.read() == "3\n"

    assert site.find("miete") == ["good.txt", "noisy.txt", "unlucky.txt"]
    gaps = site.gaps()
    assert "crashed" in gaps["crash.txt"]
    assert "max_memory_mb" in gaps["swell.txt"]
    assert "KeyError" in gaps["buggy.txt"]
    readings()
    site.sync()
    assert readings() == []


def test_a_hang_is_ended_but_slow_progress_is_not(site, readings, tmp_path):
    site.configure("max_read_seconds = 3")
    write(site.docs, {"hang.txt": "Miete", "slow.txt": "Miete"})
    site.crawler.add(site.docs)
    job = site.crawler.sync()
    assert site.crawler.wait(job, timeout=0) is None
    eventually(site.gaps)
    time.sleep(1)
    (tmp_path / "go").touch()
    site.finish(job)
    assert list(site.gaps()) == ["hang.txt"]
    assert "max_read_seconds" in site.gaps()["hang.txt"]


def test_a_mailbox_keeps_what_was_read_before_its_reader_crashed(site, readings):
    site.index({"breaks.mbox": mailbox(prose(number, 6000) for number in range(40))})
    members = site.column("SELECT member FROM documents WHERE chunk_count")
    assert 0 < len(members) == len(set(members)) <= 30
    assert site.column("SELECT part FROM gaps") == ["the rest of the file"]
    assert maintenance.check(site.database) == []


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a hung worker waits for its own timer")
def test_workers_die_with_their_parent_even_when_hung(site, readings, tmp_path):
    write(site.docs, {"hang.txt": "x"})
    site.crawler.add(site.docs)
    parent = site.spawn("crawler.wait(crawler.sync())")
    eventually((tmp_path / "hanging").exists)
    family = psutil.Process(parent.pid).children(recursive=True)
    assert len(family) == 3  # the reader, its program, and the worker for word forms
    eventually(lambda: family[0].nice() > psutil.Process().nice() or psutil.Process().nice() == 19)
    parent.kill()
    eventually(lambda: not any(map(is_alive, family)), seconds=20)


def test_after_kills_the_index_is_whole_and_ends_as_an_undisturbed_one(site):
    write(site.docs, {f"{number}.txt": prose(number, 2000) for number in range(150)})
    write(site.docs, {"inbox.mbox": mailbox(prose(number, 6000) for number in range(60))})
    site.crawler.add(site.docs)
    chance = random.Random(5)
    for _ in range(3):
        before = site.column("SELECT max(id) FROM documents")
        process = site.spawn("crawler.wait(crawler.sync(force=True))")
        eventually(lambda before=before: site.column("SELECT max(id) FROM documents") != before)
        time.sleep(chance.random() * 0.8)
        process.kill()
        process.wait()
        assert maintenance.check(site.database) == []
    site.sync()
    assert site.contents() == site.fresh_contents()


def test_another_process_takes_over_when_the_holder_dies(site, readings, tmp_path):
    write(site.docs, {"slow.txt": "Miete"})
    site.crawler.add(site.docs)
    first = site.spawn("crawler.wait(crawler.sync())")
    eventually(readings)
    progress = site.crawler.progress()
    assert (progress.state, progress.phase, progress.total) == ("indexing", "reading", 1)
    first.kill()
    eventually(lambda: site.crawler.progress().state == "interrupted")

    second = site.spawn("crawler.start(); time.sleep(100)")
    eventually(readings)
    job = site.crawler.sync()
    assert site.crawler.wait(job, timeout=0.3) is None
    assert readings() == []  # this process only follows
    second.kill()
    (tmp_path / "go").touch()
    site.finish(job)
    assert site.find("miete") == ["slow.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="the disk is filled by POSIX means")
def test_a_full_disk_is_reported_and_recovered_from(site):
    write(site.docs, {f"{number}.txt": prose(number, 5000) for number in range(40)})
    site.crawler.add(site.docs)
    code = """
import resource
from mcp_fts.errors import StoreError
resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, -1))
try:
    crawler.wait(job := crawler.sync())
except StoreError as error:
    print(error, crawler.progress().error == str(error))
resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
crawler.wait(job)
print(crawler.progress().state, crawler.progress().error)
"""
    failure, recovery = site.spawn(code).stdout.read().splitlines()
    assert "disk" in failure
    assert failure.endswith("True")
    assert recovery == "idle None"
    assert site.contents() == site.fresh_contents()


def test_pause_and_exclusive_hold_up_another_process(site, readings, tmp_path):
    write(site.docs, {"slow.txt": "Miete"})
    site.crawler.add(site.docs)
    other = site.spawn("crawler.wait(crawler.sync())")
    eventually(readings)
    with site.crawler.exclusive():
        assert psutil.Process(other.pid).children() == []
    eventually(readings)

    site.crawler.pause()
    eventually(lambda: psutil.Process(other.pid).children() == [])
    (tmp_path / "go").touch()
    assert site.crawler.wait(site.crawler.sync(), timeout=0.5) is None
    assert (site.crawler.progress().state, site.files()) == ("paused", [])
    site.crawler.resume()
    eventually(lambda: site.find("miete"))
    assert other.wait() == 0
