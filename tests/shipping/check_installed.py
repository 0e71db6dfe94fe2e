"""An installed `mcp-fts` does its main job outside the checkout. `.ci/wheel` runs this."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.shipping.launch import launched

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_it_indexes_searches_and_serves(home, tmp_path):
    program = shutil.which("mcp-fts", path=os.environ["INSTALLED_IN"])
    shutil.copytree(EXAMPLES, tmp_path / "papers")

    def run(*arguments):
        return subprocess.check_output([program, *arguments], cwd=tmp_path, encoding="utf-8")

    run("index", "papers")
    assert "mietvertrag.md" in run("search", "Verträge gekündigt")
    with launched(program, ["serve"], {"MCP_FTS_HOME": home}, cwd=tmp_path) as server:
        assert server.found("Verträge gekündigt")[0] == "mietvertrag.md"
        assert "Kündigung" in server.call("get_document", path="mietvertrag.md")
        guides = server.ask("list_resources").resources
        assert guides
        assert all(server.ask("read_resource", guide.uri).contents[0].text for guide in guides)
