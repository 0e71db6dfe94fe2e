"""What macOS and Windows do differently. Most of these can fail only there."""

import os
import unicodedata
from contextlib import closing

import pytest

from mcp_fts.config import load_settings
from mcp_fts.crawl.context import Context
from mcp_fts.crawl.disk import paths
from tests.cli.shell import found, run
from tests.crawl.harness import Site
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
