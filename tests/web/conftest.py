import io
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import write
from tests.web.server import serving

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
MARKUP_TEXT = f"---\ntitle: {MARKUP}\nauthor: {MARKUP}\n---\n\n{MARKUP} C:\\Dachs **kein** Fuchs"
# Windows has no such names.
MARKUP_NAME = "&lt;b&gt;.md" if os.name == "nt" else "<img src=x onerror=document.title=1>.md"


def chapter(number):
    sights = {40: "🦜🦜 Dort steht ein Leuchtturm.", 75: "Die Leuchttürme sind aus."}
    return f"## Kapitel {number}\n\n{'Nichts regt sich am Ufer. ' * 50}{sights.get(number, '')}\n\n"


@pytest.fixture(scope="package")
def library(tmp_path_factory):
    docs = tmp_path_factory.mktemp("library").resolve() / "docs"
    shutil.copytree(Path(__file__).parents[2] / "examples", docs)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("one.txt", "The heron waits.")
        archive.writestr("two.txt", "The heron flies, and the otter dives.")
    files = {
        "lang.md": "# Küste\n\n" + "".join(map(chapter, range(1, 81))),
        "broken.pdf": b"%PDF-1.7 and nothing more",
        "birds.zip": packed.getvalue(),
        f"&amp;/{MARKUP_NAME}": MARKUP_TEXT,
        **{f"many/{number}.txt": f"Zebrafink Nummer {number}" for number in range(25)},
    }
    if sys.platform == "linux":
        files[os.fsdecode(b"M\xfcll.txt")] = "Altglas"
    return write(docs, files)


@pytest.fixture(scope="package")
def server(library):
    with serving(library.parent / "home", library) as running:
        yield running
