"""These need the `unstructured` extra and its spaCy model. `.ci/unstructured` installs both and runs them."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

from mcp_fts import extract
from mcp_fts.config import load_settings
from mcp_fts.extract import formats
from mcp_fts.model.documents import Reason
from tests.extract.containers import document, holding, message, refusal, saved, text

pytestmark = pytest.mark.skipif(
    not (find_spec("unstructured") and find_spec(formats.UNSTRUCTURED_MODEL)),
    reason="unstructured is not installed",
)

# Reads a file in a process that ends at the first attempt to use the network, in any thread.
OFFLINE = """
import os, pathlib, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(3))
from mcp_fts import config, extract
(read,) = extract.read(pathlib.Path(sys.argv[1]), config.load_settings(), ocr=False, heartbeat=lambda: None)
print("unstructured.partition.auto" in sys.modules, "Kaution" in read.sections[0].text)
"""


def choose(home, extension):
    home.mkdir()
    (home / "config.toml").write_text(f'unstructured_formats = ["{extension}"]')


def test_a_chosen_text_format_keeps_its_headings_and_tables():
    read = document("a.docx", saved("lease.docx"), unstructured_formats=("docx",))
    assert holding(read, "Garage | achtzig Euro").heading == ("Mietsache", "Nebenräume")
    assert read.file_type == "document"


def test_slides_are_cited_by_number():
    read = document("a.pptx", saved("talk.pptx"), unstructured_formats=("pptx",))
    assert holding(read, "Gruppenwort").page == 3


def test_a_format_that_needs_more_packages_says_which():
    gap = refusal("a.pdf", b"%PDF-1.4\n", unstructured_formats=("pdf",))
    assert gap.reason is Reason.UNSUPPORTED
    assert "unstructured_formats" in gap.detail


def test_secrets_among_attachments_stay_out():
    data = bytes(message(attachments={"credentials.txt": b"Lindwurm"}))
    found = text(document("a.eml", data, unstructured_formats=("eml",)))
    assert "Anbei" in found
    assert "Lindwurm" not in found


def test_choosing_it_has_files_read_again(home):
    before = extract.recipe("a.docx", load_settings())
    choose(home, "docx")
    assert extract.recipe("a.docx", load_settings()) != before


def test_it_uses_no_network(home, docs, monkeypatch):
    for name in ("DO_NOT_TRACK", "SCARF_NO_ANALYTICS"):
        monkeypatch.delenv(name, raising=False)
    choose(home, "docx")
    (docs / "a.docx").write_bytes(saved("lease.docx"))
    result = subprocess.run([sys.executable, "-c", OFFLINE, docs / "a.docx"], capture_output=True, text=True)
    assert (result.returncode, result.stdout.split()) == (0, ["True", "True"]), result.stderr
