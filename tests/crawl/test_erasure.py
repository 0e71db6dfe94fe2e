"""Text that must not be found any more is not left in the file's bytes either."""

import sys
from email.message import EmailMessage

import pytest

from mcp_fts.store import erasure, history, maintenance
from mcp_fts.store.tables.documents import Writer
from tests.cli.shell import attempt, run
from tests.crawl.harness import eventually, scanned, sheet
from tests.extract.containers import zipped
from tests.extract.samples import printed, saved
from tests.store.processes import running
from tests.support import write

READER = """
    import sqlite3
    connection = sqlite3.connect(path)
    connection.execute("BEGIN")
    print(connection.execute("SELECT count(*) FROM chunks").fetchone())
    input()
"""


def locked(archive):
    """The ZIP file, with the flag that says that its one member is encrypted."""
    data = bytearray(archive)
    data[6] |= 1
    data[data.rindex(b"PK\1\2") + 8] |= 1
    return bytes(data)


def test_an_erasure_that_fails_stays_pending_and_completes_when_it_can(site):
    site.index({"a.txt": "lindwurm"})
    with running(READER, site.database.path) as reader:
        reader.stdout.readline()
        removal = attempt("remove", site.docs / "a.txt")
        assert (removal.returncode, "sqlite3 shell" in removal.stdout) == (1, True)
        assert "not yet erased" in run("status")

        write(site.docs, {"b.txt": "Miete"})
        site.crawler.start()
        eventually(lambda: site.files() == ["b.txt"])
        assert site.crawler.progress().erasure
        assert site.holds_bytes("lindwurm")
        reader.stdin.write("\n")
        reader.stdin.flush()
        eventually(lambda: not site.crawler.progress().erasure)
    assert not site.holds_bytes("lindwurm")


@pytest.mark.skipif(sys.platform == "win32", reason="the disk is filled by POSIX means")
def test_an_erasure_that_meets_a_full_disk_is_finished_by_the_next_run(site):
    site.index({"a.txt": "lindwurm", "b.txt": "Miete " * 500_000})
    site.remove("a.txt")
    site.crawler.add(site.docs / "a.txt")
    site.sync()
    code = f"""
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, -1))
print(crawler.wait(crawler.remove(Path({str(site.docs / "a.txt")!r}))).erasure)
"""
    assert "disk" in site.spawn(code).stdout.read()
    assert site.files() == ["b.txt"]
    assert "disk" in site.crawler.progress().erasure
    assert site.sync().erasure is None
    assert not site.holds_bytes("lindwurm")


@pytest.mark.parametrize(
    "change",
    [
        lambda site: site.configure('exclude = ["private"]'),
        lambda site: site.configure('include = ["b.txt"]'),
        lambda site: site.configure('exclude = ["m.txt"]'),
        lambda site: (site.configure('exclude = ["private"]'), site.docs.rename(site.home / "unplugged")),
        lambda site: write(site.docs, {"private/a.zip": "AGE-SECRET-KEY-1" + "Q7" * 29}),
        lambda site: write(site.docs, {"private/a.zip": locked(zipped({"m.txt": "other"}))}),
    ],
    ids=["excluded", "not included", "member excluded", "excluded while offline", "secret", "locked"],
)
def test_what_becomes_private_is_erased_as_a_removal_is(site, change):
    site.index({"private/a.zip": zipped({"m.txt": "lindwurm", "n.txt": "y"}), "b.txt": "x"})
    history.add_opened(site.database.path, "lindwurm", None)
    change(site)
    site.sync()
    assert not site.holds_bytes("lindwurm")


@pytest.mark.parametrize("place", ["private/deep/a.txt", "passwords.txt"])
def test_a_file_that_is_moved_out_of_sight_is_erased(site, place):
    site.configure('exclude = ["private"]')
    site.index({"a.txt": "lindwurm", "private/deep/b.txt": "x", "c.txt": "y"})
    (site.docs / "a.txt").rename(site.docs / place)
    site.sync()
    assert not site.holds_bytes("lindwurm")


def test_a_server_erases_deleted_text_by_itself(site, monkeypatch):
    assert erasure.ROUTINE_SECONDS < 24 * 3600
    monkeypatch.setattr(erasure, "ROUTINE_SECONDS", 3)
    site.index({"a.txt": "lindwurm", "b.txt": "x"})
    history.add_opened(site.database.path, "b.txt", None)
    (site.docs / "a.txt").unlink()
    site.crawler.start()
    eventually(lambda: site.files() == ["b.txt"])
    eventually(lambda: not site.holds_bytes("lindwurm"))
    assert history.entries(site.database.path, 0)


@pytest.mark.parametrize(
    ("content", "reason"),
    [(locked(zipped({"m.txt": "x"})), "password"), (b"", "damaged"), (b"PK\3\4\0 cut short", "damaged")],
)
def test_a_file_that_is_locked_emptied_or_overwritten_loses_its_text_and_is_listed(site, content, reason):
    site.configure('tools = ["document_versions"]')
    site.index({"a.zip": "lindwurm"})  # text, whatever its name says
    assert site.index({"a.zip": content}).unread == 1
    assert (site.find("lindwurm"), site.gaps()["a.zip"].partition(":")[0]) == ([], reason)
    assert site.contents() == site.fresh_contents()
    assert reason != "password" or not site.holds_bytes("lindwurm")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_file_that_is_still_being_written_keeps_its_text_meanwhile(site):
    site.index({"a.zip": zipped({"m.txt": "Miete"})})
    new = zipped({"m.txt": "Strom"})
    with (site.docs / "a.zip").open("wb", buffering=0) as file:
        file.write(new[:40])
        site.sync()
        assert site.find("miete") == ["a.zip"]
        assert "being written" in site.field("stale")["a.zip"]
        file.write(new[40:])
    site.sync()
    assert site.contents() == site.fresh_contents()


def test_reading_a_file_again_is_no_reason_to_erase_the_history(site):
    members = {".gitignore": "x", "inner.zip": locked(zipped({"m.txt": "x"})), "a.txt": "eins"}
    site.index({"a.zip": zipped(members)})
    history.add_opened(site.database.path, "a.zip", None)
    site.index({"a.zip": zipped(members | {"a.txt": "zwei", ".env": "x"})})
    site.sync(force=True)
    assert history.entries(site.database.path, 0)


@pytest.mark.parametrize(
    "forget",
    [
        lambda site: site.remove("long.pdf"),
        lambda site: site.finish(site.crawler.purge()),
        lambda site: (site.configure('exclude = ["long.pdf"]'), site.sync()),
        lambda site: ((site.docs / "long.pdf").unlink(), site.sync(), maintenance.optimize(site.database)),
    ],
    ids=["removed", "purged", "excluded", "deleted"],
)
def test_the_pages_of_a_scan_that_was_never_finished_are_erased_too(site, engine, forget):
    site.configure("workers = 1")
    write(site.docs, {"long.pdf": scanned("lindwurm", "fence"), "b.txt": "x"})
    engine.allow(1)
    site.crawler.add(site.docs)
    site.crawler.start()
    eventually(lambda: site.rows("SELECT 1 FROM pictures WHERE text LIKE '%lindwurm%'"))
    site.crawler.stop()
    forget(site)
    assert not site.holds_bytes("lindwurm")
    assert b"lindwurm" not in site.back_up().read_bytes()


@pytest.mark.parametrize("holder", ["a.zip", "a.eml"])
def test_so_are_those_of_a_member_or_an_attachment_that_is_excluded(site, engine, holder):
    scan, mail = scanned("lindwurm", "fence"), EmailMessage()
    mail["Subject"], mail["From"] = "Scan", "office@example.org"
    mail.set_content("Anbei")
    mail.add_attachment(scan, "application", "pdf", filename="long.pdf")
    site.configure("workers = 1")
    write(site.docs, {holder: zipped({"long.pdf": scan, "n.txt": "x"}) if holder == "a.zip" else bytes(mail)})
    engine.allow(1)
    site.crawler.add(site.docs)
    site.crawler.start()
    eventually(lambda: site.rows("SELECT 1 FROM pictures WHERE text LIKE '%lindwurm%'"))
    site.crawler.stop()
    site.configure('exclude = ["long.pdf"]')
    site.sync()
    assert not site.holds_bytes("lindwurm")


def test_a_pictures_text_goes_with_the_last_document_that_shows_it(site, engine):
    picture = saved(sheet("lindwurm"), "PNG")
    site.index({"a.png": picture, "b.zip": zipped({"m.png": picture, "n.txt": "x"})})
    site.remove("a.png")
    assert site.find("lindwurm") == ["b.zip"]
    backup = site.back_up()
    site.configure('exclude = ["m.png"]')
    site.sync()
    assert not site.holds_bytes("lindwurm")
    site.restore(backup)
    site.sync()
    assert not site.holds_bytes("lindwurm")


def test_a_backup_lacks_the_text_of_a_scan_that_has_just_been_deleted(site, engine):
    site.index({"a.pdf": scanned("lindwurm")})
    with Writer(site.database) as writer:  # as in the middle of a sync
        writer.delete_file(*site.column("SELECT id FROM files"))
    assert site.rows("SELECT 1 FROM pictures")
    assert b"lindwurm" not in site.back_up().read_bytes()


def test_a_key_in_a_picture_is_never_written(site, engine):
    key = "AGE-SECRET-KEY-1" + "K7MX" * 14 + "K7"
    site.index({"a.png": saved(printed(f"The garden has the code {key}", (2400, 120), 36), "PNG")})
    assert site.find("garden") == ["a.png"]
    assert not site.holds_bytes("K7MXK7MX")
