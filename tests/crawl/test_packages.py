"""A package folder is one document."""

import gzip

from tests.crawl.harness import eventually
from tests.extract.containers import zipped
from tests.extract.iwork import letter
from tests.support import write


def package(words, name="Brief.pages"):
    return {f"{name}/{part}": data for part, data in (letter(words) | {"Data/a.txt": "Bild"}).items()}


def test_only_a_folder_with_a_document_in_it_is_a_package(site):
    others = {"alt.pages/Index.zip": zipped(letter("Miete")), "web.pages/index.xml": "<a>Miete</a>"}
    site.index(package("Miete") | package("Miete", "Passwörter.pages") | others)
    assert site.files() == site.find("miete") == ["Brief.pages", "alt.pages", "web.pages/index.xml"]
    assert "part of the document" in str(site.explain(site.docs / "Brief.pages/Data/a.txt"))


def test_its_parts_leave_the_index_once_it_is_known_as_one(site):
    site.index({"Brief.pages/Data/a.txt": "Bild"})
    write(site.docs, package("Miete"))
    site.sync(site.docs / "Brief.pages/Index/Document.iwa")
    assert site.files() == ["Brief.pages"]


def test_a_change_inside_and_a_move_are_followed(readings, site):
    site.index(package("Miete"))
    site.crawler.start()
    eventually(lambda: site.crawler.progress().state == "idle")
    write(site.docs, package("Pacht"))
    eventually(lambda: site.find("pacht") == site.files() == ["Brief.pages"])
    before = site.column("SELECT id FROM documents")
    (site.docs / "Brief.pages").rename(site.docs / "Neu.pages")
    eventually(lambda: site.find("pacht") == site.files() == ["Neu.pages"])
    assert site.column("SELECT id FROM documents") == before


def test_a_compressed_file_is_one_document_too(site):
    site.index({"a.txt.gz": gzip.compress(b"Miete"), "passwords.txt.gz": gzip.compress(b"Miete")})
    assert site.files() == site.find("miete") == ["a.txt.gz"]
