import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from mcp_fts.config import load_settings
from mcp_fts.crawl.context import Context
from mcp_fts.crawl.disk import access
from mcp_fts.index import Index
from mcp_fts.model import skips
from mcp_fts.store.backup import backups
from mcp_fts.store.tables import folders
from tests.crawl.harness import Site, drop_privileges
from tests.extract.containers import zipped
from tests.support import write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's names, pipes or rights")


def test_every_skipped_path_is_counted_under_its_rule(site, readings):
    key = (
        "-----BEGIN PRIVATE KEY-----\n"
        + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 4
        + "\n-----END PRIVATE KEY-----\n"
    )
    names = [
        ".git/a.txt",
        "app/node_modules/b.txt",
        "env/pyvenv.cfg",
        ".env",
        "~$a.docx",
        ".notes",
        "kept.txt",
    ]
    assert site.index(dict.fromkeys(names, "text") | {"innocent.txt": key}).skipped == 7
    assert site.files() == ["kept.txt"]
    assert site.skipped() == {
        ".git": skips.HIDDEN,
        ".notes": skips.HIDDEN,
        "app/node_modules": skips.CLUTTER,
        "env": skips.CLUTTER,
        ".env": "secret",
        "~$a.docx": "Office lock file",
        "innocent.txt": skips.CONTENT,
    }
    with site.database.read() as connection:
        first = folders.skipped(connection)[0]
    assert (first.rule, first.count, len(first.examples)) == (skips.CLUTTER, 2, 2)

    readings()
    site.sync()
    site.sync(site.docs / ".git/a.txt", site.docs / "env/pyvenv.cfg")
    assert (readings(), site.files()) == ([], ["kept.txt"])
    assert "hidden" in site.explain(site.docs / ".git/a.txt")
    assert "by its content" in site.explain(site.docs / "innocent.txt")
    assert "no added folder" in site.explain(site.home)
    assert "no file" in site.explain(site.docs / "typo.txt")
    assert "not been read yet" in site.explain(write(site.docs, {"new.txt": "x"}) / "new.txt")


@pytest.mark.parametrize(
    ("setting", "kept"),
    [
        ("include = ['*.MD']", ["a.md", "sub/Drafts/c.md"]),
        ("include = ['sub']", ["sub/Drafts/c.md", "sub/b.txt", "sub/u\u0308ber.txt"]),
        ("exclude = ['drafts/', 'über*']", ["a.md", "sub/b.txt"]),
        ("exclude = ['sub\\*.txt', '/drafts']", ["a.md", "sub/Drafts/c.md"]),
        ("exclude = ['./sub/**']", ["a.md"]),
    ],
)
def test_globs_choose_files(site, setting, kept):

    write(site.docs, dict.fromkeys(["a.md", "sub/b.txt", "sub/Drafts/c.md", "sub/u\u0308ber.txt"], "text"))
    site.configure(setting)
    site.crawler.add(site.docs)
    walk = Context(site.database, load_settings(site.home), lambda: None).walk([str(site.docs)])
    assert sorted(map(site.name, walk.files)) == kept


@linux_only
def test_links_pipes_and_stray_bytes_do_no_harm(site, tmp_path):
    outside = write(tmp_path / "outside", {"secret.txt": "Lindwurm"})
    (site.docs / "out").symlink_to(outside)
    (site.docs / "out.txt").symlink_to(outside / "secret.txt")
    (site.docs / "loop").symlink_to(site.docs)
    os.mkfifo(site.docs / "pipe.txt")
    latin = os.fsdecode("Müller".encode("latin-1"))
    site.index({f"{latin}/{latin}.txt": "eins", f"{latin}.txt": "zwei", "Müller.txt": "drei"})

    assert site.files() == ["M%FCller.txt", "Müller.txt", "Müller/Müller.txt"]
    assert set(site.skipped().values()) == {skips.LINK, skips.SPECIAL}
    site.crawler.add(site.docs / latin)
    assert site.sync(site.docs / "Müller/Müller.txt", site.docs / "M%FCller.txt").unchanged == 2
    assert site.sync().unchanged == 3


def test_the_index_and_its_backups_are_never_opened(docs, readings):
    site = Site(docs / "home", write(docs, {"a.txt": "text"}))
    backups.create(site.database, site.home / "backups/one.txt")
    if os.name == "posix":  # only there would opening it drop the index's locks
        os.link(site.home / "index.db", docs / "twin.txt")
    site.crawler.add(site.home)
    site.index()
    assert (readings(), site.files()) == (["a.txt"], ["a.txt"])
    site.close()


def test_a_cloud_placeholder_is_named_and_never_opened(site, readings):
    site.index({"evicted.txt": "Miete", ".far.pdf.icloud": "stub"})
    (site.docs / "evicted.txt").rename(site.home / "cloud")
    write(site.docs, {".evicted.txt.icloud": "stub"})
    site.sync(site.docs / "evicted.txt")
    site.sync()
    assert site.gaps()["far.pdf"].startswith("only in the cloud")
    assert site.find("miete") == ["evicted.txt"]
    assert "cloud" in site.field("stale")["evicted.txt"]

    (site.home / "cloud").rename(site.docs / "evicted.txt")
    (site.docs / ".evicted.txt.icloud").unlink()
    site.sync()
    assert (readings(), site.field("stale")["evicted.txt"]) == (["evicted.txt"], None)


@pytest.mark.parametrize("flags", [{"st_flags": 0x40000000}, {"st_file_attributes": 0x400020}])
def test_other_systems_mark_placeholders_with_flags(flags):
    assert access.obstacle("file", SimpleNamespace(**flags)) == access.IN_CLOUD


def test_offline_is_not_deleted(site, tmp_path):
    bare = write(tmp_path / "above" / "docs", {".DS_Store": "x"})  # a mount point is older than what it shows
    site.docs = write(tmp_path / "media" / "docs", {"a.txt": "Miete"})
    site.index()
    site.docs.rename(tmp_path / "drive")
    assert site.sync().offline == [str(site.docs)]
    site.docs.parent.rmdir()
    bare.parent.rename(site.docs.parent)
    assert site.index().offline == [str(site.docs)]
    assert site.sync(site.docs / "a.txt").offline == [str(site.docs)]
    assert site.find("miete") == ["a.txt"]

    shutil.rmtree(site.docs)
    (tmp_path / "drive").rename(site.docs)
    report = site.sync()
    assert (report.offline, report.unchanged) == ([], 1)

    (site.docs / "a.txt").unlink()
    report = site.sync()
    assert (report.offline, report.removed, site.rows("SELECT * FROM words")) == ([], 1, [])


def test_a_folder_that_is_deleted_and_made_again_is_not_offline(site):
    site.index({"a.txt": "Miete"})
    site.docs.rename(site.home / "trash")  # so that the new one has another inode
    assert site.sync().offline == [str(site.docs)]
    site.docs.mkdir()
    report = site.sync()
    assert (report.offline, report.removed, site.column("SELECT offline FROM folders")) == ([], 1, [None])


@linux_only
def test_what_may_not_be_read_keeps_its_text_and_is_tried_again(site):
    def sync_without_privilege():
        code = "crawler.wait(crawler.sync())"
        assert site.spawn(code, preexec_fn=drop_privileges).wait() == 0

    site.index({"a.txt": "Miete", "sub/b.txt": "Strom"})
    write(site.docs, {"new.txt": "Wasser"})
    for name in ("a.txt", "sub", "new.txt"):
        (site.docs / name).chmod(0)
    sync_without_privilege()
    assert [name for name, why in sorted(site.field("stale").items()) if why] == ["a.txt", "sub/b.txt"]
    assert site.gaps()["new.txt"].startswith("no permission")
    assert site.find("miete OR strom") == ["a.txt", "sub/b.txt"]

    for name in ("a.txt", "sub", "new.txt"):
        (site.docs / name).chmod(0o700)
    site.sync()
    assert site.contents() == site.fresh_contents()


def test_a_new_exclusion_reaches_into_archives(site):
    site.index({"a.zip": zipped({"diary.txt": "Lindwurm", "b.txt": "Wasserhahn"})})
    site.configure('exclude = ["diary.txt"]')
    site.sync()
    assert (site.find("lindwurm"), site.find("wasserhahn")) == ([], ["a.zip"])


def test_a_running_process_explains_a_path_by_the_settings_of_now(site):
    site.index({"a.txt": "Miete"})
    write(site.docs, {"b.log": "Strom"})
    with Index() as index:
        assert "not been read yet" in index.explain("b.log")[0]
        site.configure('exclude = ["*.log"]')
        assert "change `exclude`" in index.explain("b.log")[0]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_path_through_a_link_to_an_added_folder_is_explained(site, tmp_path):
    site.index({"a.txt": "Miete", ".hidden.txt": "Strom"})
    (link := tmp_path / "shortcut").symlink_to(site.docs)
    assert site.explain(link / "a.txt") == f"{site.docs / 'a.txt'} is in the index."
    assert "hidden" in site.explain(link / ".hidden.txt")
