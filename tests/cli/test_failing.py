"""A full disk, a read-only home and a damaged index give a result or a plain message."""

import shutil
import subprocess
import sys
from contextlib import closing

import apsw
import pytest

from tests.cli.shell import PROGRAM, environment, refused, run
from tests.crawl.harness import drop_privileges
from tests.support import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are made by Linux's means")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("failing").resolve()
    write(root / "docs", {"a.txt": "Der Leuchtturm steht im Norden.", "b.txt": "Miete"})
    run("index", root / "docs", MCP_FTS_HOME=root / "home")
    run("backup", root / "sound.db", MCP_FTS_HOME=root / "home")
    return root


@pytest.fixture
def root(template, home):
    shutil.copytree(template / "home", home)
    return template


def outcomes(root, before):
    """Of the commands that read, write and copy the index."""
    commands = [
        ["search", "Leuchtturm"],
        ["index"],
        ["backup"],
        ["remove", root / "docs/b.txt"],
        ["optimize"],
    ]
    commands += [["restore", root / "sound.db", "-y"], ["search", "Miete", "--db", root / "sound.db"]]
    for command in commands:
        done = subprocess.run(
            [*PROGRAM, *command], capture_output=True, text=True, env=environment(), preexec_fn=before
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert "Errno" not in done.stderr, done.stderr
        assert done.returncode == 0 or done.stderr.startswith("Error: ")
        yield done.returncode


def test_a_read_only_home(root, home):
    for path in (*home.iterdir(), home):
        path.chmod(path.stat().st_mode & 0o500)
    assert list(outcomes(root, drop_privileges))[1:] == [1, 1, 1, 1, 1, 0]
    home.chmod(0o700)


def test_a_full_disk(root):
    import resource

    codes = list(outcomes(root, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))))
    assert codes[1:] == [1, 1, 1, 1, 1, 0]
    assert "sound" in run("check")


def test_text_that_is_not_valid(root, home):
    with closing(apsw.Connection(str(home / "index.db"))) as connection:
        connection.execute("UPDATE chunks SET text = text || CAST(x'ff' AS TEXT)")
    for command in (["search", "Leuchtturm"], ["show", "a.txt"], ["index", "--force"], ["check"], ["backup"]):
        assert "restore FILE" in refused(*command)
    assert list((home / "backups").iterdir()) == []
    assert "damaged index is kept" in run("restore", root / "sound.db", "--yes")
    assert "sound" in run("check")
