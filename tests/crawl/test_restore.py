"""What a restore does with paths that were removed, or excluded, since the backup."""

import pytest

from mcp_fts.index import Index
from tests.support import answer, write


def test_a_backup_that_never_held_removed_text_does_not_bring_it_back(site):
    site.index({"a.txt": "Miete"})
    before = site.back_up()
    site.index({"private/b.txt": "Lindwurm"})
    site.remove("private")
    assert site.restore(before).revived == ()
    site.sync()
    assert site.files() == ["a.txt"]


@pytest.mark.parametrize("removed", ["private", "."])
def test_only_what_the_backup_holds_comes_back_until_it_is_added_again(site, removed):
    site.index({"private/a.txt": "Miete"})
    before = site.back_up()
    site.index({"private/a.txt": "Miete Lindwurm", "private/b.txt": "Lindwurm"})
    site.remove(removed)
    with Index() as index:
        preview = answer(index, "restore_index", name=str(before)).text
    assert f"added again:\n- `{site.docs / removed}`" in preview

    site.restore(before)
    site.sync()
    assert (site.find("miete"), site.find("lindwurm")) == (["private/a.txt"], [])
    assert "restored backup" in site.field("stale")["private/a.txt"]
    site.crawler.add(site.docs / removed)
    site.sync()
    assert site.contents() == site.fresh_contents()


def test_a_tool_restores_nothing_that_the_user_keeps_out(site, tmp_path):
    other = write(tmp_path / "other", {"e.txt": "lindwurm fünf"})
    site.crawler.add(other)
    site.index({"a.txt": "lindwurm eins", "b.txt": "lindwurm zwei", "c.log": "lindwurm", "d.txt": "Miete"})
    before = site.back_up()
    (site.docs / "b.txt").rename(site.docs / "renamed.txt")
    site.sync()
    for name in ("a.txt", "renamed.txt", other):
        site.remove(name)
    site.remove("d.txt", "tool")
    site.configure('exclude = ["*.log"]')

    restored = site.restore(before, "tool")
    assert [site.name(path) for path in restored.withheld] == ["a.txt", "renamed.txt", "../other"]
    assert (restored.returned, site.files(), site.holds_bytes("lindwurm")) == ((), ["d.txt"], False)
    site.sync()
    assert site.files() == ["d.txt"]


def test_a_purge_by_command_does_not_let_a_tool_restore_what_was_removed(site):
    site.index({"a.txt": "lindwurm", "b.txt": "Miete"})
    before = site.back_up()
    site.remove("a.txt")
    site.finish(site.crawler.purge())
    site.restore(before, "tool")
    site.sync()
    assert (site.files(), site.holds_bytes("lindwurm")) == (["b.txt"], False)
