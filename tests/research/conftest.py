import os
import shutil
import textwrap
from pathlib import Path

import pytest

from mcp_fts.config import load_settings
from mcp_fts.index import Index
from tests.extract.containers import relations, zipped
from tests.extract.samples import lines, pdf, printed, saved
from tests.support import write

LETTER = (
    "Dear tenant, the roof of the house in the market street will be repaired in the first week of May. "
    "Scaffolding goes up on Monday, and the attic must be cleared before then. The workers need access to "
    "the stairs from seven in the morning. We apologise for the noise, and will reduce that month's rent."
)
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def docx(text):
    body = "".join(f"<w:p><w:r><w:t>{sentence}.</w:t></w:r></w:p>" for sentence in text[:-1].split(". "))
    types = (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-'
        'officedocument.wordprocessingml.document.main+xml"/></Types>'
    )
    return zipped(
        {
            "[Content_Types].xml": types,
            "_rels/.rels": relations(("officeDocument", "word/document.xml")),
            "word/document.xml": f'<w:document xmlns:w="{W}"><w:body>{body}</w:body></w:document>',
        }
    )


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A folder, indexed in the folder `home` beside it. Tests leave both as they find them."""
    docs = tmp_path_factory.mktemp("research").resolve() / "docs"
    shutil.copytree(Path(__file__).parents[2] / "examples", docs)
    archive = zipped({"one.txt": "Der Pfau schlägt ein Rad.", "two.txt": "Der Kranich zieht nach Süden."})
    write(
        docs,
        {
            "letters/roof.docx": docx(LETTER),
            "letters/roof.pdf": pdf(lines(*textwrap.wrap(LETTER, 70), "Page 1")),
            "letters/repairs.txt": "The workers repaired the roofs. Scaffolding blocked the attic windows.",
            "birds/heron.txt": "A heron waits in the shallow pond for fish.",
            "birds/heron - Kopie.txt": "A heron waits in the shallow pond for fish.",
            "birds/pond.md": "# =SUM(1;2) | pond\n\n-3 Grad;=1+1 am Teich, the pond froze. Größe: 5 m².",
            "birds/a.zip": archive,
            "birds/backup/a.zip": archive,
            "chart.pdf": pdf(lines("Rainfall by month"), lines("Sunshine by month")),
            "photo.png": saved(printed("Lighthouse", size=(4000, 300)), "png"),
            "broken.pdf": b"%PDF-1.7 and nothing more",
            "drafts/plan.txt": "A heron plan.",
            **{f"log/{n}.txt": f"Zebrafink {n} " + f"sitzt still auf Ast{n}. " * 60 for n in range(60)},
        },
    )
    os.utime(docs / "letters/roof.pdf", (1_600_000_000,) * 2)
    write(docs.parent, {"home/config.toml": 'exclude = ["drafts"]\nocr = false\nworkers = 1'})
    with Index(settings=load_settings(docs.parent / "home")) as index:
        index.add(docs)
        index.wait(index.sync())
    return docs


@pytest.fixture(scope="session")
def index(library):
    with Index(settings=load_settings(library.parent / "home")) as opened:
        yield opened
