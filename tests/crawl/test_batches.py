"""How files and words fall into batches must not show in the index."""

import pytest

from mcp_fts.config import load_settings
from mcp_fts.crawl.context import Context
from mcp_fts.crawl.disk import walk
from mcp_fts.store.tables import words
from mcp_fts.text.morphology.keys import key_rows
from tests.crawl.harness import Site
from tests.support import write

KEYS = """
SELECT word, documents, humps, keyed, lemma_de.*, lemma_en.* FROM words
LEFT JOIN lemma_de ON lemma_de.rowid = id LEFT JOIN lemma_en ON lemma_en.rowid = id ORDER BY word
"""


def test_a_folder_larger_than_a_batch_is_compared_in_full(site, readings, monkeypatch):
    monkeypatch.setattr(walk, "_BATCH", 3)
    names = [f"{number}.txt" for number in range(10)]
    clutter = {f"env/{name}": "x" for name in (*names, "pyvenv.cfg")}
    assert site.index({name: f"Wort {name}" for name in names} | clutter).added == 10
    readings()

    (site.docs / "1.txt").unlink()
    (site.docs / "2.txt").rename(site.docs / "moved.txt")
    write(site.docs, {"3.txt": "Strom", "new.txt": "Wasser"})
    assert site.sync().removed == 1
    assert sorted(readings()) == ["3.txt", "new.txt"]
    assert site.skipped() == {"env": "clutter folder"}
    assert site.contents() == site.fresh_contents()


def test_a_walk_holds_one_batch(site, monkeypatch):
    monkeypatch.setattr(walk, "_BATCH", 3)
    site.crawler.add(
        write(site.docs, {f"{number}.{kind}": "x" for number in range(5) for kind in ("txt", "mp3")})
    )
    sizes = []
    context = Context(site.database, load_settings(site.home), lambda: None)
    left = context.walk([str(site.docs)], take=lambda files, skipped: sizes.append(len(files) + len(skipped)))
    assert (sizes, left.files, left.skipped) == ([3, 3, 3, 1], {}, {})


def test_skipped_files_are_compared_in_batches(site, readings, monkeypatch):
    monkeypatch.setattr(walk, "_BATCH", 3)
    site.index({f"{number}.mp3": "x" for number in range(7)} | {"a.txt": "x", "b.bin": b"\0\1\2" * 99})
    readings()

    (site.docs / "1.mp3").unlink()
    (site.docs / "2.mp3").rename(site.docs / "2.exe")
    (site.docs / "a.txt").rename(site.docs / "a.mp3")
    before = site.skipped()
    assert site.sync().removed == 1
    assert readings() == []
    del before["1.mp3"], before["2.mp3"]
    assert site.skipped() == before | {"2.exe": "program", "a.mp3": "audio or video"}
    assert "b.bin" in before


@pytest.mark.parametrize("order", [1, -1])
def test_words_and_keys_are_the_same_in_any_batches(site, tmp_path, order):
    files = {
        "a.txt": "setUpClass timeStampä",  # no word of it is timestamp
        "b.txt": "setupClass timestamp",
        "fileName.txt": "fiLename getUsername getUserName",
    }
    for name in list(files)[::order]:
        site.index({name: files[name]})
    at_once = Site(write(tmp_path / "other", {"config.toml": ""}), site.docs)
    try:
        at_once.index()
        assert at_once.rows(KEYS) == site.rows(KEYS)
    finally:
        at_once.close()
    assert dict(site.rows("SELECT word, humps FROM words WHERE humps NOT NULL")) == {
        "setupclass": "set up class",
        "filename": "fi lename",
        "getusername": "get user name",
    }


def test_keys_are_made_again_if_the_humps_changed_meanwhile(site):
    with site.database.write() as connection:
        words.count(connection, {"setupclass": 1, "haus": 1}, {})
        made = key_rows(words.unkeyed(connection, 10))
        words.count(connection, {"setupclass": 1}, {"setupclass": "setup class"})
        words.store_keys(connection, made)
        assert [word[1:] for word in words.unkeyed(connection, 10)] == [("setupclass", "setup class")]
