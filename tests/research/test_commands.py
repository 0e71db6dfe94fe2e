import json
import shlex

import pytest
from click.testing import CliRunner

from mcp_fts.cli import main


@pytest.fixture
def run(library, tmp_path, monkeypatch):
    monkeypatch.setenv("MCP_FTS_HOME", str(library.parent / "home"))
    monkeypatch.chdir(tmp_path)

    def invoke(line):
        done = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return invoke


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("profile heron --path roof.pdf -f language=de --include filters", "its language is en"),
        ("similar roof.pdf -n 1", "roof.docx"),
        ("duplicates --kind identical", "heron - Kopie.txt"),
        ("batch heron modified_date:soon", "heron.txt"),
        ("compare heron pond", "pond.md"),
        ("""build-query 'a b' '{"text": "c", "occur": "must_not"}'""", "AND NOT c"),
        ("show heron.txt repairs.txt", "attic windows"),
        ("history nosuchquery", "searches"),
        ("versions heron.txt", "last 10 texts"),
        ("trends", "documents"),
    ],
)
def test_each_command_answers_in_words_and_as_json(run, line, says):
    assert says in run(line)
    assert says in json.dumps(json.loads(run(line + " --json")))


def test_saved_searches(run):
    run("saved save birds heron -f language=en")
    assert "language eq en: 2 documents" in run("saved")
    assert json.loads(run("saved run birds --json"))["new_count"] == 0
    run("saved delete birds")
    assert run("saved") == "No search is saved.\n"


def test_files_are_written_where_the_user_says(run, tmp_path):
    run("export heron -o hits.json")
    assert json.loads((tmp_path / "hits.json").read_bytes())["total"] == 2
    run("show chart.pdf --pages 2 --image page")
    assert (tmp_path / "page.png").read_bytes().startswith(b"\x89PNG")
