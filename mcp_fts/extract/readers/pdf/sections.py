"""From pages of lines and tables to sections of blocks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from mcp_fts.document.blocks import Heading, Paragraph, Section, Settled, Text
from mcp_fts.document.headings import OpenHeadings
from mcp_fts.extract.readers.layout import Item, texts
from mcp_fts.extract.readers.layout.blocks import Blocks
from mcp_fts.extract.readers.pdf.outline.headings import Start
from mcp_fts.extract.readers.pdf.pages import Page
from mcp_fts.extract.readers.pdf.text.hyphens import Hyphens


def sections(
    pages: Sequence[Page], starts: dict[int, list[Start]], going_on: Collection[Item], hyphens: Hyphens
) -> list[Section]:
    """Return each page's sections, which are cut at its headings, and then what is laid on that page.

    `going_on` has the first items of the lists and tables that go on overleaf.
    """
    found: list[Section] = []
    above, blocks = OpenHeadings(), Blocks(hyphens.joined)
    path: tuple[str, ...] = ()
    for page in pages:
        own = [Section([], path, page.number, page.label, ocr=page.ocr, chart=page.is_chart)]
        paths, done = [(float("-inf"), path)], 0
        for at, count, level, title in starts.get(page.number, ()):
            own[-1].blocks += blocks.of(page.items[done:at])
            printed = hyphens.joined("\n".join(texts(page.items[max(at, done) : at + count])))
            path = above.enter(level, printed if title is None else title)
            own.append(replace(own[-1], blocks=[Heading(printed, "\n")] if printed else [], heading=path))
            paths += [(item.y, path) for item in page.items[at : at + 1]]
            done = max(done, at + count)
        cut = next((at for at in range(done, len(page.items)) if page.items[at] in going_on), None)
        own[-1].blocks += blocks.of(page.items[done:cut])
        if cut is not None:
            own[-1].overleaf = len(own[-1].blocks)
            own[-1].blocks += blocks.of(page.items[cut:])
        own = [section for section in own if section.blocks] or own[-1:]
        _end_page(own[-1].blocks, page.addresses)
        insets = Blocks(hyphens.joined).of(page.insets)
        own.append(replace(own[-1], blocks=insets, heading=path, ocr=True, overleaf=None))
        # Notes come last, lest they cut a phrase.
        found += (section for section in (*own, *_notes(page, paths)) if section.blocks)
    return found


def _end_page(blocks: list[Settled], addresses: Sequence[str]) -> None:
    last = blocks[-1] if blocks else None
    if isinstance(last, Text):
        last.end = "\n\n" if addresses else ""
    if addresses:
        blocks.append(Paragraph("\n".join(addresses), ""))


def _notes(page: Page, paths: list[tuple[float, tuple[str, ...]]]) -> Iterator[Section]:
    """Yield a section for each note, under the last heading above it."""
    for aside, y in page.notes:
        path = next(path for top, path in reversed(paths) if top <= y)
        blocks: list[Settled] = [block for block in aside.blocks if isinstance(block, Text)]
        yield Section(blocks, path, page.number, page.label, role=aside.role, role_detail=aside.detail)
