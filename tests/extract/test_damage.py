"""Whatever a file holds, a reader gives text or a reason."""

import io
import random
from contextlib import suppress

import pytest

from mcp_fts.errors import Unreadable
from mcp_fts.extract.source import Source
from tests.document.written import chunked
from tests.extract.samples import lines, pdf, printed, saved, settings, text

PIECES = [
    *"\n\n\n\n  \t#=-~`\"',;|:{}()[]<>\\&*",
    *(
        "word",
        "Größe",
        "---\n",
        "====\n",
        "```",
        "# ",
        "title: ",
        "def a",
        "class B",
        "int c() {",
        "\\u00",
        "\\ud800",
    ),
    *(
        "<h1>",
        "</h1>",
        "<pre>",
        "</pre>",
        "<table>",
        "<tr>",
        "<td>",
        "<nav>",
        "<svg>",
        "<select>",
        "<frameset>",
    ),
    *("<template>", "&#6;", "&#14;", "&#4;", "&#xd800;", "&#99999999;", "<meta name>", "<img alt>", "sep="),
]


def documents(name, data, chosen):
    return list(Source(name, io.BytesIO(data), chosen).documents())


@pytest.mark.parametrize("extension", ["md", "rst", "py", "html", "csv", "json", "xml"])
def test_any_text_is_read_and_keeps_its_lines(extension):
    chance, chosen = random.Random(extension), settings()
    for _ in range(300):
        content = "Text\n" + "".join(chance.choices(PIECES, k=chance.randrange(60))) + "\n"
        (document,) = documents(f"a.{extension}", content.encode(), chosen)
        if extension in ("md", "rst", "py"):
            assert text(document) == content
        if extension != "html":
            assert text(document).count("\n") - content.count("\n") in (0, extension == "csv")
        assert all(piece.text.encode() for piece in chunked(document.sections, 200))


@pytest.mark.parametrize("extension", ["pdf", "png", "jpg", "tif"])
def test_a_damaged_file_gives_text_or_a_reason(extension, recwarn):
    chance, chosen = random.Random(extension), settings(ocr=False)
    if extension == "pdf":
        marks = ["<< /First 5 0 R >>", "<< /Title (Haft) /Dest [{0} /Fit] >>"]
        whole = pdf(lines("Haft-", "pflicht F¨ur"), lines("b"), catalog="/Outlines 4 0 R", objects=marks)
    else:
        whole = saved(
            printed("Text", (200, 80), 20), {"jpg": "JPEG", "tif": "TIFF"}.get(extension, extension)
        )
    read = 0
    for _ in range(100):
        data = bytearray(whole)
        for _ in range(chance.randrange(4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(Unreadable):
            read += len(
                documents(f"a.{extension}", data[: chance.choice([None, None, len(data) // 2])], chosen)
            )
    assert 0 < read < 100
