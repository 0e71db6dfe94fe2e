"""Each part of the score decides between two documents that are otherwise alike."""

from pathlib import Path

import pytest

from mcp_fts.model.search import SearchRequest
from tests.support import index_of

FILLER = "lorem ipsum dolor sit amet " * 4
LONG = "lorem ipsum dolor sit amet. " * 80  # more than a chunk
SPAR = "wing torsion stiffness spar rivet"

# For each part: the query, the document that should win, and the one that should lose.
CASES = {
    "exact form": ("Häuser", "Häuser", "Hauses"),
    "lemma": ("adjustments", "adjustment", "adjustable"),
    "stem": ("connection", "connective", "connectionPool"),
    "words": ("Vertrag", "Mietvertrag Mietvertrag", "Mietvertrag Mietgarten"),
    "nearness": ("heron pond", f"heron pond {FILLER}", f"heron {FILLER} pond"),
    "heading": ("walnut", "a\n\n## Walnut\n\n### Bark\n\noak", "a\n\n## Oak\n\n### Bark\n\nwalnut"),
    "definition": ("hazel", "# Trees\n\n## Hazel\n\noak bark", "# Trees\n\n## Hazel bark\n\noak"),
    "whole document": ("otter", f"otter {LONG} otter {LONG}", f"otter {LONG} weasel {LONG}"),
    "title": ("quince", "---\ntitle: Quince\n---\nmedlar", "---\ntitle: Medlar\n---\nquince"),
    "metadata": ("sorrel", "---\nkeywords: sorrel\n---\nchard", "---\nkeywords: chard\n---\nsorrel"),
    "likeness": ("Why does a wing flutter at high speed?", SPAR, "wing hospital ward nurses visitors"),
}
LEADER = f"{SPAR} flutter high speed"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    top = tmp_path_factory.mktemp("parts")
    files = {"leader.md": LEADER}
    for number, (_, winner, loser) in enumerate(CASES.values()):
        files |= {f"{number}/a.md": winner, f"{number}/b.md": loser}
    with index_of(top, files) as index:
        yield index


@pytest.mark.parametrize("part", CASES)
def test_the_part_decides(index, part):
    hits = index.search(SearchRequest(CASES[part][0])).hits
    winner, loser = (hit for hit in hits if Path(hit.document.path).stem != "leader")
    assert Path(winner.document.path).name == "a.md"
    gains = {name: value - loser.score_parts.get(name, 0) for name, value in winner.score_parts.items()}
    assert winner.score > loser.score
    assert max(gains, key=gains.get) == part


def test_the_collection_decides(tmp_path):
    files = {"toolbox/a.md": "upsert lorem ipsum", "notes/b.md": f"upsert {FILLER} toolbox"}
    with index_of(tmp_path, files) as index:
        winner, loser = index.search(SearchRequest("toolbox upsert")).hits
    assert Path(winner.document.path).name == "a.md"
    assert winner.score_parts["collection"] > winner.score - loser.score > 0
