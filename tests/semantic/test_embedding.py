"""Embedding with a real model, in real worker processes."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from mcp_fts.cli.semantic import semantic
from mcp_fts.config import change_settings, load_settings
from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest
from mcp_fts.store import maintenance
from tests.crawl.harness import eventually
from tests.semantic.conftest import SMALL_MODEL
from tests.support import write

NOTES = "".join(f"# Day {day}\n\nWe walked {day} miles.\n\n" for day in range(100))


def stored(site):
    return dict(site.rows("SELECT text, vector FROM vectors JOIN chunks ON id = chunk_id"))


def test_it_shows_progress_resumes_and_skips_what_it_has(site, model):
    change_settings(site.home, semantic=True, semantic_model=str(model))
    site.crawler.add(write(site.docs, {"diary.md": NOTES}))

    def interrupt(progress):
        if progress.phase == "embedding" and progress.done:
            assert progress.total == 100
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        site.crawler.wait(site.crawler.sync(), on_progress=interrupt)
    assert site.crawler.progress().state == "interrupted"
    with site.database.write() as connection:  # what is embedded again would lose this mark
        connection.execute("UPDATE vectors SET vector = zeroblob(384)")
    marked = stored(site)
    assert 0 < len(marked) < 100

    site.index({"diary.md": NOTES + "# End\n\nHome again.\n", "copy.md": "# Day 0\n\nWe walked 0 miles.\n\n"})
    now = stored(site)
    assert site.column("SELECT count(*) FROM vectors") == [102]
    assert {text for text, vector in now.items() if not any(vector)} == marked.keys()
    assert site.crawler.progress().state == "idle"
    assert maintenance.check(site.database) == []


def test_a_server_embeds_changes_and_follows_a_change_of_model(site, model, tmp_path):
    change_settings(site.home, semantic=True, semantic_model=str(tmp_path / "absent"))
    [note] = site.index({"cat.txt": "The cat hunts mice.", "car.txt": "New brakes."}).notes
    assert "There is no model in" in note
    assert site.crawler.progress().error == note

    change_settings(site.home, semantic_model=str(model))
    site.crawler.start()
    eventually(lambda: len(stored(site)) == 2)
    write(site.docs, {"dog.txt": "The dog barks."})
    eventually(lambda: len(stored(site)) == 3 and site.crawler.progress().state == "idle")
    assert site.crawler.progress().error is None
    before = set(stored(site).values())

    other = shutil.copytree(model, tmp_path / "other", copy_function=lambda a, b: Path(b).symlink_to(a))
    write(other, {"1_Pooling/config.json": '{"pooling_mode_cls_token": true}'})
    change_settings(site.home, semantic_model=str(other))

    def replaced():
        now = set(stored(site).values())
        assert now <= before or not now & before
        return len(now - before) == 3

    eventually(replaced)


@pytest.mark.usefixtures("model")
def test_one_command_downloads_embeds_and_turns_it_on(site, tmp_path):
    def command(*arguments):
        return CliRunner().invoke(semantic, [*arguments, "--db", str(site.database.path)])

    site.index({"cat.txt": "The cat sleeps on the sofa and hunts mice.", "car.txt": "New brakes."})
    broken = write(tmp_path / "broken", {"model.onnx": "no model"})
    assert "cannot be used" in command("on", "--model", str(broken)).output
    assert not load_settings().semantic

    assert command("on", "--model", SMALL_MODEL).exit_code == 0
    with Index() as index:
        assert [Path(hit.document.path).name for hit in index.search(SearchRequest("feline")).hits] == [
            "cat.txt"
        ]
    assert command("off").exit_code == 0
    assert (load_settings().semantic, len(stored(site))) == (False, 2)
