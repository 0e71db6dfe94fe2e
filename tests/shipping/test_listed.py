"""The bundle's list of folders: only a change in it acts."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mcp_fts.crawl.folder_list import follow
from mcp_fts.store.backup import backups
from mcp_fts.store.tables import jobs
from tests.crawl.harness import Site
from tests.store.processes import overwrite
from tests.support import write


@pytest.fixture
def site(home, docs):
    for name in ("a/in", "b"):
        (docs / name).mkdir(parents=True)
    with closing(Site(home, docs.resolve())) as site:
        yield site


def start(site, *names):
    """The added folders after a start with this list."""
    follow(site.database, [site.docs / name for name in names])
    site.sync()
    return [site.name(folder) for folder in site.crawler.folders()]


def test_a_folder_that_is_taken_off_goes_and_one_added_otherwise_stays(site):
    site.crawler.add(site.docs / "b")
    assert start(site, "a") == ["a", "b"]
    assert start(site) == ["b"]


def test_taking_off_counts_however_the_folder_first_came_in(site):
    site.crawler.add(site.docs / "b")
    assert start(site, "b") == ["b"]
    assert start(site) == []


def test_a_removed_folder_stays_out_while_it_stays_listed(site):
    start(site, "a/in")
    site.finish(site.crawler.remove(site.docs / "a/in"))
    assert start(site, "a/in") == []
    assert start(site, "a/in", "b") == ["b"]
    assert start(site, "a") == ["a"]
    assert site.column("SELECT path FROM removed") == [str(site.docs / "a/in")]


def test_two_names_for_one_folder(site):
    assert start(site, "b", "a/../b") == start(site, "a/../b") == ["b"]


def test_a_folder_that_is_put_back_before_its_removal_ran_stays(site):
    start(site, "b")
    follow(site.database, [])
    assert start(site, "b") == ["b"]


def test_what_a_folder_that_stays_holds_is_not_read_again(site):
    write(site.docs, {"a/1.txt": "", "a/in/2.txt": ""})
    start(site, "a")
    before = site.field("documents.id")
    start(site, "a", "a/in")
    start(site, "a")
    assert site.field("documents.id") == before
    start(site, "a/in")
    assert site.field("documents.id") == {"a/in/2.txt": before["a/in/2.txt"]}
    follow(site.database, [site.docs / "a/in", site.docs / "a"])
    assert (start(site), site.files()) == ([], [])


def test_an_offline_folder_is_awaited_kept_and_can_be_taken_off(site):
    assert start(site, "drive") == ["drive"]
    write(site.docs, {"drive/3.txt": ""})
    start(site, "drive")
    (site.docs / "drive").rename(site.docs / "away")
    assert (start(site, "drive", "b"), site.files()) == (["b", "drive"], ["drive/3.txt"])
    assert (start(site, "b"), site.files()) == (["b"], [])


def test_servers_that_start_together_act_once(site):
    start(site, "b")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(follow, [site.database] * 4, [[site.docs / "a"]] * 4))
    with site.database.read() as connection:
        assert [job.kind for job in jobs.to_do(connection)] == ["add", "remove"]


@pytest.mark.parametrize(("damaged", "folders"), [(False, ["b"]), (True, ["a", "b"])])
def test_a_restored_backup_keeps_its_folders_and_a_damaged_index_forgets_the_list(site, damaged, folders):
    start(site, "b")
    backups.create(site.database, saved := site.home / "old.db")
    start(site, "a")
    if damaged:
        site.database.close()
        overwrite(site.database.path, 0, 20_000)
    backups.restore(site.database.path, saved, site.database.backup_folder)
    assert start(site, "a") == folders
