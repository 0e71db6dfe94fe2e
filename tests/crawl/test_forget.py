import os
import shutil
from pathlib import Path
from unittest.mock import ANY

import pytest

from mcp_fts.crawl.disk import identity
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.index import Index
from mcp_fts.model.crawl import Progress
from mcp_fts.store import history
from tests.crawl.harness import eventually
from tests.extract.containers import zipped
from tests.support import write


def test_a_removed_path_leaves_no_bytes_and_stays_out_until_added(site):
    site.index({"private/diary.txt": "lindwurm", "private/.env": "x", "private-not/a.txt": "Miete"})
    assert site.holds_bytes("lindwurm")
    assert site.finish(site.crawler.remove(site.docs / "private")).removed == 1
    assert not site.holds_bytes("lindwurm")
    assert not site.holds_bytes("diary")
    site.index()
    assert site.files() == ["private-not/a.txt"]
    assert "was removed" in site.explain(site.docs / "private/diary.txt")

    site.crawler.add(site.docs / "private")
    site.sync()
    assert site.crawler.folders() == [site.docs]
    assert site.contents() == site.fresh_contents()
    with pytest.raises(NotFound):
        site.crawler.remove(site.docs.parent / "elsewhere")


def test_removing_one_of_nested_folders_never_takes_the_others_files(site):
    write(site.docs, {"a.txt": "eins", "inner/b.txt": "zwei", ".hidden/c.txt": "drei"})
    for name in ("inner", ".hidden", "inner/../inner"):
        site.crawler.add(site.docs / name)
    assert site.index().added == 3

    assert "stay" in site.finish(site.crawler.remove(site.docs / "inner")).notes[0]
    assert site.finish(site.crawler.remove(site.docs / ".hidden")).removed == 1
    site.sync()
    assert site.contents()[:2] == site.fresh_contents()[:2]

    site.crawler.add(site.docs / "inner")
    site.finish(site.crawler.remove(site.docs))
    assert (site.files(), site.crawler.folders()) == (["inner/b.txt"], [site.docs / "inner"])


def test_a_collection_is_removed_alone(site):
    site.index({"django-5.2/a.txt": "x", "django-6.0/a.txt": "y", "drf-3.1/a.txt": "z", "loose.txt": "w"})
    site.finish(site.crawler.remove(collection="django-5.2"))
    assert site.files() == ["django-6.0/a.txt", "drf-3.1/a.txt", "loose.txt"]
    site.finish(site.crawler.remove(collection="docs"))
    site.finish(site.crawler.remove(collection="Django"))
    site.index({"django-6.0/new.txt": "v"})
    assert site.files() == ["drf-3.1/a.txt"]


def test_purge_forgets_everything_even_while_paused(site):
    site.index({"a.txt": "lindwurm"})
    site.crawler.pause()
    site.crawler.sync()
    assert site.finish(site.crawler.purge()).removed == 1
    site.crawler.resume()
    assert (site.crawler.folders(), site.contents()) == ([], ([], [], {}))
    assert site.crawler.progress() == Progress(changes=ANY)
    assert not site.holds_bytes("lindwurm")
    assert not site.holds_bytes(str(site.docs))


def test_a_folder_added_after_its_removal_was_asked_for_stays(site):
    site.index({"a.txt": "Miete"})
    site.crawler.remove(site.docs)
    site.index()
    assert site.find("miete") == ["a.txt"]


def test_removal_overtakes_a_long_sync_of_another_process(site, readings, tmp_path):
    site.index({"a.txt": "lindwurm"})
    write(site.docs, {"slow.txt": "spät"})
    other = site.spawn("print(crawler.wait(crawler.sync()).added)")
    eventually(lambda: "slow.txt" in readings())
    site.finish(site.crawler.remove(site.docs / "a.txt"))
    assert not site.holds_bytes("lindwurm")
    (tmp_path / "go").touch()
    assert (other.stdout.read(), site.files()) == ("1\n", ["slow.txt"])


def test_move_repoints_a_folder_of_another_system_without_reading(site, readings, tmp_path):
    site.index({"sub/a.txt": "Miete", "b.txt": "Strom"})
    foreign, slash = ("C:\\Papers", "\\") if os.sep == "/" else ("/papers", "/")
    with site.database.write() as connection:
        for table in ("folders", "files", "mounts"):
            sql = f"UPDATE {table} SET path = replace(replace(path, ?, ?), ?, ?)"
            connection.execute(sql, (str(site.docs), foreign, os.sep, slash))
    assert site.sync().offline == [foreign]
    site.docs = shutil.copytree(site.docs, tmp_path / "arrived", copy_function=shutil.copy)
    readings()

    assert site.finish(site.crawler.move(foreign + slash, site.docs)).changed == 2
    assert site.rows("SELECT path, offline FROM folders") == [(str(site.docs), None)]
    assert (site.sync().unchanged, readings()) == (2, [])
    assert site.contents() == site.fresh_contents()


def test_move_to_a_folder_that_is_indexed_already(site, tmp_path):
    site.index({"a.txt": "Miete"})
    old, site.docs = site.docs, site.docs.rename(tmp_path / "new")
    site.index({"b.txt": "Strom"})
    site.finish(site.crawler.move(str(old), site.docs))
    assert site.crawler.folders() == [site.docs]
    assert site.contents() == site.fresh_contents()


def test_a_removed_path_stays_out_when_a_folder_above_is_renamed(site):
    site.index({"work/private/a.txt": "Lindwurm", "work/b.txt": "Lindwurm", "work/c.txt": "x"})
    for name in ("private", "b.txt"):
        site.finish(site.crawler.remove(site.docs / "work" / name))
    (site.docs / "work").rename(site.docs / "job")
    site.index({"other/b.txt": "x"})
    assert site.files() == ["job/c.txt", "other/b.txt"]
    site.crawler.add(site.docs / "job/private")
    site.sync()
    assert site.find("lindwurm") == ["job/private/a.txt"]


def test_a_new_folder_is_not_taken_for_a_removed_one_whose_inode_it_got(site):
    site.index({"a/old/x.txt": "x", "b/y.txt": "x"})
    os.utime(site.docs / "a/old", (1e9, 1e9))
    site.finish(site.crawler.remove(site.docs / "a/old"))
    shutil.rmtree(site.docs / "a/old")
    site.index({"b/old/z.txt": "x"})
    assert site.files() == ["b/old/z.txt", "b/y.txt"]


def test_move_refuses_a_folder_with_none_of_the_files(site, tmp_path):
    site.index({"a.txt": "x"})
    with pytest.raises(InvalidRequest, match="none of the files"):
        site.crawler.move(str(site.docs), write(tmp_path / "other", {"b.txt": "x"}))


@pytest.mark.parametrize(
    ("typed", "gone"),
    [
        ("privat", "Privat/tagebuch.txt"),
        ("PRIVAT/Tagebuch.TXT", "Privat/tagebuch.txt"),
        ("Gr\u00fc\u00dfe", "Gru\u0308\u00dfe/Mu\u0308ller.txt"),
        ("Gr\u00fc\u00dfe/M\u00fcller.txt", "Gru\u0308\u00dfe/Mu\u0308ller.txt"),
    ],
)
def test_a_near_miss_removes_what_would_be_shown(site, typed, gone):
    names = {"Privat/tagebuch.txt", "Gru\u0308\u00dfe/Mu\u0308ller.txt", "b.txt"}
    site.index({name: "lindwurm" if name == gone else "x" for name in names})
    assert site.remove(typed).removed == 1
    site.sync()
    assert (set(site.files()), site.holds_bytes("lindwurm")) == (names - {gone}, False)


def test_what_cannot_be_removed_is_refused_and_changes_nothing(site):
    site.index({"a.zip": zipped({"m.txt": "x"}), "x/same.txt": "y", "y/same.txt": "z", "gone.txt": "w"})
    (site.docs / "gone.txt").unlink()
    site.sync()
    history.add_opened(site.database.path, "a.zip", None)
    for path in (site.docs / "a.zip/m.txt", site.docs / "tpyo", site.docs / "gone.txt", Path("same.txt")):
        with pytest.raises((NotFound, InvalidRequest), match=r"nothing was removed|fits 2 files"):
            site.crawler.remove(path)
    with pytest.raises(InvalidRequest, match=r"whole path:\n- .*docs.x$"):
        site.crawler.remove(Path("X"))
    assert site.rows("SELECT * FROM removed") == site.rows("SELECT * FROM jobs WHERE kind = 'remove'") == []
    assert len(history.entries(site.database.path, 0)) == 1


def test_a_removed_path_stays_out_under_any_name(site, home):
    born = identity.identities(str(probe := write(home, {"probe": "x"}) / "probe"))[0]
    os.utime(probe, (1e9, 1e9))
    if identity.identities(str(probe))[0] != born:
        pytest.skip("this system keeps no time of birth; Wine gives that of the last change")
    secrets = ["work/private/a.txt", "work/b.txt", "work/saved.txt", "c.txt"]
    site.index({"work/kept.txt": "x"} | {name: f"Lindwurm {name}" for name in secrets})
    for name in ("work/private", *secrets[1:]):
        site.remove(name)
    write(
        site.docs, {"work/private/.DS_Store": "x", "work/b.txt": "Lindwurm, edited", "new": "Lindwurm anew"}
    )
    (site.docs / "new").replace(site.docs / "work/saved.txt")  # as editors save
    for old, new in {
        "work/private": "work/mine",
        "work/b.txt": "d.txt",
        "work": "job",
        "c.txt": "e.md",
    }.items():
        (site.docs / old).rename(site.docs / new)
    assert (site.sync().kept_out, site.files()) == (4, ["job/kept.txt"])

    site.crawler.add(site.docs / "job/mine")
    site.sync()
    assert (site.find("lindwurm"), site.crawler.folders()) == (["job/mine/a.txt"], [site.docs])


def test_it_stays_out_on_a_drive_that_keeps_no_time_of_birth(site, monkeypatch):
    monkeypatch.setattr(identity, "_birth", lambda *_: None)
    site.index({"work/private/a.txt": "Lindwurm", "b.txt": "Lindwurm"})
    site.remove("work/private")
    site.remove("b.txt")
    write(site.docs, {"work/private/.DS_Store": "x"})
    (site.docs / "work/private").rename(site.docs / "mine")
    (site.docs / "b.txt").rename(site.docs / "c.txt")
    site.sync()
    assert site.files() == []


@pytest.mark.parametrize("scanned", [True, False])
def test_adding_a_new_file_of_a_removed_name_leaves_the_renamed_one_out(site, scanned):
    site.index({"a.txt": "Lindwurm"})
    site.remove("a.txt")
    (site.docs / "a.txt").rename(site.docs / "old.txt")
    write(site.docs, {"a.txt": "Miete"})
    if scanned:
        site.sync()
    site.crawler.add(site.docs / "a.txt")
    site.sync()
    assert site.files() == ["a.txt"]


def test_removing_a_folder_names_the_added_ones_that_stay(site):
    write(site.docs, {"outer/inner/a.txt": "x"})
    site.crawler.add(site.docs / "outer/inner")
    site.index()
    assert str(site.docs / "outer/inner") in site.remove("outer").notes[0]


def test_a_folder_that_a_server_starts_with_stays_removed(site):
    site.index({"a.txt": "x"})
    site.remove(".")
    with Index() as index:
        index.keep_current([site.docs])
        assert index.folders() == []


def test_a_tool_gets_no_way_round_include(site):
    site.configure(f'include = ["Work/**"]\nallowed_folders = ["{site.docs.parent.as_posix()}"]')
    site.index({"Work/a.txt": "x", "Privat/Work/b.txt": "y"})
    site.remove(".", "tool")
    site.crawler.add(site.docs / "Privat", requester="tool")
    site.sync()
    assert site.files() == []


@pytest.mark.parametrize("scanned", [True, False])
def test_a_removal_does_not_spread_to_the_next_file_of_that_name(site, scanned):
    site.index({"Scan.txt": "Lindwurm"})
    site.remove("Scan.txt")
    (site.docs / "Scan.txt").rename(site.home / "trash")
    if scanned:
        site.sync()
    write(site.docs, {"Scan.txt": "Miete"})
    site.sync()
    assert site.files() == ["Scan.txt"] * scanned
    (site.docs / "Scan.txt").rename(site.docs / "Miete.txt")
    (site.home / "trash").rename(site.docs / "back.txt")
    site.sync()
    assert site.files() == ["Miete.txt"]


def test_a_removed_file_that_is_downloaded_again_stays_out(site):
    site.index({"a.txt": "Lindwurm", "b.txt": "x"})
    site.remove("a.txt")
    (site.docs / "a.txt").rename(site.home / "trash")
    site.sync()
    site.index({"a.txt": "Lindwurm"})
    (site.docs / "a.txt").rename(site.docs / "c.txt")
    site.sync()
    assert site.files() == ["b.txt"]


def test_a_removed_file_is_followed_through_a_save_that_the_watcher_sees(site):
    site.index({"a.txt": "Lindwurm"})
    site.remove("a.txt")
    site.crawler.start()
    write(site.docs, {"ready.txt": "x"})
    eventually(lambda: site.files())
    before = site.column("SELECT identity FROM removed")
    (write(site.home, {"saved": "Lindwurm, edited"}) / "saved").replace(site.docs / "a.txt")
    eventually(lambda: site.column("SELECT identity FROM removed") != before)
    (site.docs / "a.txt").rename(site.docs / "b.txt")
    site.sync()
    assert site.files() == ["ready.txt"]


@pytest.mark.parametrize(("text", "files"), [("Miete", ["Steuer/a.txt", "b.txt"]), ("Lindwurm", ["b.txt"])])
def test_a_new_folder_of_a_removed_name_stays_out_only_with_the_removed_content(site, text, files):
    site.index({"Neu/a.txt": "Lindwurm", "b.txt": "x"})
    site.remove("Neu")
    (site.docs / "Neu").rename(site.home / "trash")
    site.sync()
    site.index({"Neu/a.txt": text})
    (site.docs / "Neu").rename(site.docs / "Steuer")
    site.sync()
    assert site.files() == files
