"""Carries a file's OCR text over into a new reading of the same bytes, as an upgrade brings one about.

The mark `ocr` does not prove where a stored text came from. It is also on a scanner's own text layer, and on
every page of a PDF in which 0.1.0 read one. So the text is compared with the layer. In doubt its new lines
are kept, and the gap stays too, so that OCR reads the file again.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container
from dataclasses import replace

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.page_ranges import named_pages
from mcp_fts.extract.readers.ocr import GARBLED
from mcp_fts.model.crawl import Recognised
from mcp_fts.model.documents import Gap, Reason
from mcp_fts.text.normalise import one_line, visible

_NEW_SHARE = 0.5  # of a stored text's words; if the layer lacks so many, OCR surely read it
_PART = re.compile(r"(?P<file>.*?)(?:(?:^|, )(?:a picture on )?(?P<pages>pages? \d[\d, -]*))?", re.S)
_RANGE = re.compile(r"(\d+)(?:-(\d+))?")
_NO_LETTER = re.compile(r"[\W_]+")

Place = tuple[str, int | None]  # the attachment's `_key`, and the page


def carry_over(document: Document, earlier: Recognised) -> None:
    """Fill a document's gaps that wait for OCR with what OCR read there before. The others stay."""
    waiting = [gap for gap in document.gaps if gap.reason == Reason.NEEDS_OCR]
    if not waiting:
        return
    layers: defaultdict[Place, str] = defaultdict(str)
    for section in document.sections:
        if section.text.strip():
            layers[_key(section.attachment), section.page] += section.text
    wanted: set[Place] = set()
    for file, pages in map(_extent, waiting):
        wanted.update([(file, page) for page in pages] or [(file, None)])
    read: set[Place] = set()
    for (attachment, page, label), text in _by_page(earlier).items():
        if (place := (_key(attachment), page)) in wanted or (place[0], None) in wanted:
            new, is_sure = _beyond(text, layers.get(place, ""))
            if is_sure:
                read.add(place)
            if new.strip():
                section = Section(recognise.blocks(new), (), page, label, attachment=attachment, ocr=True)
                _insert(document.sections, section)
    left = (_rest(gap, read, layers) if gap.reason == Reason.NEEDS_OCR else gap for gap in document.gaps)
    document.gaps = list(dict.fromkeys([*filter(None, left), *earlier.gaps]))


def _by_page(earlier: Recognised) -> dict[tuple[str | None, int | None, str | None], str]:
    texts: dict[tuple[str | None, int | None, str | None], str] = defaultdict(str)
    for attachment, page, label, text in earlier.texts:
        texts[attachment, page, label] += visible(text)
    return texts


def _beyond(stored: str, layer: str) -> tuple[str, bool]:
    """Return what a stored text adds to its page's layer, and whether that is surely what OCR read."""
    known, words = _letters(layer), stored.split()
    new = {word for word in words if _letters(word) not in known}
    if sum(word in new for word in words) > _NEW_SHARE * len(words) or (new and not known):
        return stored, True
    return "".join(line for line in stored.splitlines(True) if not new.isdisjoint(line.split())), False


def _rest(gap: Gap, read: set[Place], with_layer: Container[Place]) -> Gap | None:
    """Return the part of a gap that OCR has not read, or None. An empty page among read ones is blank."""
    file, pages = _extent(gap)
    # For a page of garbled fonts, 0.1.0 stored the gibberish.
    if gap.detail.startswith(GARBLED) or not any(own == file for own, _ in read):
        return gap
    if not (unread := [page for page in pages if (file, page) in with_layer and (file, page) not in read]):
        return None
    return replace(gap, part=(gap.part or "").removesuffix(named_pages(pages)) + named_pages(unread))


def _extent(gap: Gap) -> tuple[str, list[int]]:
    """Return the key of the attachment that a gap is in, and its pages. With none, it is all of them."""
    part = _PART.fullmatch(gap.part or "")
    assert part, gap.part
    ranges = _RANGE.findall(part["pages"] or "")
    return _key(part["file"]), [
        n for first, last in ranges for n in range(int(first), int(last or first) + 1)
    ]


def _insert(sections: list[Section], new: Section) -> None:
    """Put a section after the last one of its own or an earlier page, under that one's heading."""
    own = [at for at, section in enumerate(sections) if _key(section.attachment) == _key(new.attachment)]
    before = [at for at in own if (sections[at].page or 0) <= (new.page or 0)]
    if before:
        new.heading = sections[before[-1]].heading
        sections.insert(before[-1] + 1, new)
    else:
        sections.insert(own[0] if own else len(sections) if new.attachment else 0, new)


def _key(attachment: str | None) -> str:
    """Return one form of an attachment's path, whose steps a section parts by slashes and a gap by commas."""
    return one_line(attachment or "").replace(", ", "/")


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", unicodedata.normalize("NFKC", text))
