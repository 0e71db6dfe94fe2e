"""After a removal, every file that the program wrote is clean, deleted or named."""

import shutil
from pathlib import Path

import pytest

from mcp_fts.index import Index
from mcp_fts.model.catalog import Copies
from mcp_fts.operations.call import Call
from mcp_fts.operations.indexing import purge_index, remove_folder
from mcp_fts.operations.research import export_results
from mcp_fts.store.file import drafts, locks
from tests.store.processes import running
from tests.support import write

# Stops where the draft is whole, and only its renaming is left.
HALTED = """
    from mcp_fts.index import Index
    from mcp_fts.store.backup import replacement
    import os
    os.fsync = replacement.install = lambda *_: input("halted\\n")
    index = Index()
"""


@pytest.fixture
def index(docs, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch := write(tmp_path / "scratch", {"unrelated": ""})))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with Index() as index:
        index.add(write(docs, {"diary.txt": "Lindwurm", "bill.txt": "Strom"}))
        index.wait(index.sync())
        yield index


def test_backups_are_named_by_path_content_or_doubt_wherever_they_lie(index, docs, tmp_path):
    unrelated = index.backup().path
    write(docs, {"first.txt": "Tatzelwurm"})
    index.wait(index.sync())
    earlier = index.backup(tmp_path / "earlier.bak").path
    (docs / "first.txt").unlink()
    write(docs, {"second.txt": "Tatzelwurm im Garten"})
    index.wait(index.sync())
    same_content = index.backup(tmp_path / "usb" / "same.db").path
    (docs / "second.txt").rename(docs / "third.txt")
    index.wait(index.sync())
    same_path, deleted = index.backup().path, index.backup().path
    Path(deleted).unlink()

    found = remove_folder(Call(index), path=str(docs / "third.txt")).copies
    assert (set(found.holding), found.possibly) == ({same_content, same_path}, (earlier,))
    shutil.rmtree(tmp_path / "usb")  # as when it is unplugged
    found = purge_index(Call(index), confirm=True).copies
    assert (set(found.holding), found.possibly) == ({unrelated, earlier, same_path}, (same_content,))


def test_exports_are_named(index, docs, tmp_path):
    exports = [export_results(Call(index), name=name).path for name in ("", str(tmp_path / "mine.csv"))]
    assert remove_folder(Call(index), path=str(docs / "diary.txt")).copies == Copies(exports=tuple(exports))


@pytest.mark.parametrize(
    "work",
    [
        "index.backup()",
        "index.backup(path / 'elsewhere' / 'copy.db')",
        "index.restore(path / 'old.db')",
        "old = Index(Path('tests/fixtures/format-0003.db')); old.folders(); input('halted\\n')",
    ],
)
def test_the_draft_of_a_living_process_is_named_and_that_of_a_killed_one_deleted(index, tmp_path, work):
    index.backup(tmp_path / "old.db")
    with running(f"{HALTED}    {work}", tmp_path) as process:
        assert process.stdout.readline() == "halted\n"
        [draft] = tmp_path.rglob("*.draft")
        assert str(draft) in purge_index(Call(index)).copies.possibly
    assert draft.exists()
    assert purge_index(Call(index), confirm=True).copies.possibly == ()
    assert list(tmp_path.rglob(".mcp-fts-*")) == []


def test_a_draft_of_an_earlier_release_is_deleted_and_nothing_else(docs):
    write(docs, {".mcp-fts-0123456789abcdef.draft": "x", ".mcp-fts-notes.draft": "mine"})
    assert drafts.sweep(docs) == []
    assert [file.name for file in docs.iterdir()] == [".mcp-fts-notes.draft"]


def test_probers_of_a_lock_do_not_take_each_other_for_holders(tmp_path):
    (file := tmp_path / "a.lock").touch()
    code = """
        from mcp_fts.store.file import locks
        print(locks.is_held(str(path)))
        while True:
            locks.is_held(str(path))
    """
    with running(code, file) as other:
        assert other.stdout.readline() == "False\n"
        assert not any(locks.is_held(str(file)) for _ in range(500))
        with locks.lock(str(file)).acquire(poll_interval=0.0001):
            assert locks.is_held(str(file))
