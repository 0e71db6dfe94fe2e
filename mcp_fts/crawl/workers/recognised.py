"""Carries a file's OCR text over into a new reading of the same bytes, as an upgrade brings one about."""

from collections import defaultdict

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Document, Section
from mcp_fts.model.crawl import Recognised
from mcp_fts.model.documents import Reason
from mcp_fts.text.normalise import one_line, visible

_KNOWN_SHARE = 0.5  # of a stored text's words; with more on its page, it came from the text layer

Place = tuple[str | None, int | None]  # attachment and page


def carry_over(document: Document, earlier: Recognised) -> None:
    """Fill a document's gaps that wait for OCR with what OCR read there before."""
    if not any(gap.reason == Reason.NEEDS_OCR for gap in document.gaps):
        return
    words: defaultdict[Place, set[str]] = defaultdict(set)
    for section in document.sections:
        words[_place(section)].update(section.text.split())
    texts: dict[Place, str] = defaultdict(str)
    labels = {}
    for attachment, page, label, text in earlier.texts:
        texts[attachment, page] += visible(text)
        labels[attachment, page] = label
    for place, text in texts.items():
        own = text.split()
        if sum(word in words[place] for word in own) <= _KNOWN_SHARE * len(own):
            section = Section(
                recognise.blocks(text), (), place[1], labels[place], attachment=place[0], ocr=True
            )
            _insert(document.sections, section)
    document.gaps = [gap for gap in document.gaps if gap.reason != Reason.NEEDS_OCR] + earlier.gaps


def _insert(sections: list[Section], new: Section) -> None:
    """Put a section after the last one of its own or an earlier page, under that one's heading."""
    own = [at for at, section in enumerate(sections) if _place(section)[0] == new.attachment]
    before = [at for at in own if (sections[at].page or 0) <= (new.page or 0)]
    if before:
        new.heading = sections[before[-1]].heading
        sections.insert(before[-1] + 1, new)
    else:
        sections.insert(own[0] if own else len(sections) if new.attachment else 0, new)


def _place(section: Section) -> Place:
    return section.attachment and one_line(section.attachment), section.page
