"""EPUB books: the chapters in reading order, cited by heading or by their name in the table of contents."""

from collections.abc import Iterator
from dataclasses import replace

from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.clean.decoding import decode
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.package import Package, attribute, described, resolve
from mcp_fts.extract.readers.web import html
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason


def read(source: Source) -> Iterator[Document]:
    package = Package(source)
    rootfile = package.xml("META-INF/container.xml").find(".//{*}rootfile")
    if rootfile is None:
        raise damaged("it has no list of chapters")
    part = rootfile.get("full-path", "")
    book = package.xml(part)
    document = described(book)
    items = {item.get("id"): item for item in book.iterfind(".//{*}item")}
    paths = {key: resolve(part, item.get("href", "")) for key, item in items.items()}
    keys = (entry.get("idref", "") for entry in book.iterfind(".//{*}itemref"))
    chapters = [paths.get(key, key) for key in keys if key]  # one without a path is listed by its key
    encrypted = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if {resolve("", attribute(entry, "URI")) for entry in encrypted} & set(chapters):  # not just its fonts
        detail = "It is encrypted against copying (DRM), with a password or key that only its app holds."
        raise Unreadable(Reason.PASSWORD, detail)

    names: dict[str, str] = {}
    for key, item in items.items():
        is_contents = "nav" in item.get("properties", "").split() or paths[key].endswith(".ncx")
        if is_contents and paths[key] in package:
            for link, name in _contents(_markup(package, paths[key])):
                names.setdefault(resolve(paths[key], link.partition("#")[0]), " ".join(name.split()))

    heading: tuple[str, ...] = ()
    characters = 0
    for chapter in dict.fromkeys(chapters):
        if not package.has_content(chapter):
            document.gaps.append(Gap(Reason.DAMAGED, "The chapter is missing. Get the book again.", chapter))
            continue
        if names.get(chapter):
            heading = (names[chapter],)
        for section in html.sections(_markup(package, chapter), xhtml=True):
            heading = section.heading or heading  # a long chapter may go on in the next file
            document.sections.append(replace(section, heading=heading))
            source.check_text(characters := characters + section.size)
    yield document


def _markup(package: Package, part: str) -> str:
    data = package.open(part).read()
    return decode(data) if data else ""


def _contents(markup: str) -> Iterator[tuple[str, str]]:
    """Each entry's link and name, from the table of contents of EPUB 3 or of EPUB 2."""
    tree = html.parse(markup, xhtml=True)
    for link in tree.css("nav:first-of-type a[href]"):
        yield link.attrs.get("href") or "", link.text()
    for point in tree.css("navpoint"):
        if (content := point.css_first("content")) and (label := point.css_first("navlabel")):
            yield content.attrs.get("src") or "", label.text()
