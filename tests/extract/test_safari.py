import plistlib

import pytest

from tests.extract.containers import document, holding, text
from tests.extract.samples import lines, pdf


def page(data, kind="text/html", encoding="UTF-8"):
    resource = {"WebResourceData": data, "WebResourceMIMEType": kind, "WebResourceTextEncodingName": encoding}
    return {"WebMainResource": resource}


@pytest.mark.parametrize("form", [plistlib.FMT_BINARY, plistlib.FMT_XML])
def test_the_page_and_its_frames_are_read(form):
    archive = page("<title>Größe</title><p>5 €".encode("iso-8859-15"), encoding="ISO-8859-15")
    archive["WebSubframeArchives"] = [page(b"<p>Rahmen"), page(b"")]
    archive["WebSubresources"] = [page(b"var script", "text/javascript")["WebMainResource"]]
    read = document("a.webarchive", plistlib.dumps(archive, fmt=form))
    assert (read.title, read.file_type, text(read).split()) == ("Größe", "html", ["5", "€", "Rahmen"])
    assert holding(read, "Rahmen").attachment == "frame 1.html"


def test_an_archived_pdf_is_read_as_one():
    data = plistlib.dumps(page(pdf(lines("Miete")), "application/pdf"), fmt=plistlib.FMT_BINARY)
    assert text(document("a.webarchive", data)).strip() == "Miete"
