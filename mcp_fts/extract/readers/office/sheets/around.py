"""What the sheets of XLSX and XLSB workbooks have in XML beside their cells: comments, boxes and drawings."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape

from mcp_fts.document import inline
from mcp_fts.document.blocks import Block, Paragraph, Text
from mcp_fts.extract.readers.office import drawing, text
from mcp_fts.extract.readers.office.sheets import cells
from mcp_fts.extract.readers.office.sheets.sheet import Area, Sheet
from mcp_fts.extract.readers.office.tables import PLAIN
from mcp_fts.extract.readers.package import Package

_CELL = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")
# Excel's VML is often no well-formed XML.
_SHAPE_END = re.compile(r"</(?:\w+:)?ClientData>")
_BOX = re.compile(r'ObjectType="(?:Checkbox|Radio)"')
_TICKED = re.compile(r"<(?:\w+:)?Checked>\s*1")
_ANCHOR = re.compile(r"Anchor>\s*" + r",\s*".join([r"(-?\d{1,7})"] * 8))
_HEIGHT = re.compile(r"height:\s*(\d{1,5}(?:\.\d+)?)pt")
_LABEL = re.compile(r"<(?:\w+:)?textbox\b[^<>]{0,200}>(.{0,2000}?)</(?:\w+:)?textbox>", re.S)
_TAG = re.compile(r"<[^<>]*>")
_PIXELS_PER_POINT = 4 / 3


@lru_cache(maxsize=1024)
def column_of(letters: str) -> int:
    """Return the number of a column, from 0, or -1 for no letters."""
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[:3][::-1])) - 1


def area_of(reference: str) -> Area | None:
    """Return the cells that a reference such as B2 or B2:D9 names."""
    corners = [(int(row) - 1, column_of(letters)) for letters, row in _CELL.findall(reference)]
    return Area(*corners[0], *corners[-1]) if corners else None


def added(package: Package, part: str, sheet: Sheet, margins: Iterable[str]) -> list[Block]:
    """Add a sheet's comments and check boxes to it. Return its margins, text boxes and charts."""
    links = package.links(part).values()
    threaded = any(kind == "threadedComment" for kind, _ in links)
    after: list[Block] = [Paragraph(cells.margin_text(code)) for code in margins]
    known = _add_boxes(package, part, sheet)  # a drawing repeats their labels, without their state
    for kind, target in links:
        if kind == "threadedComment":
            _add_threads(package, target, sheet)
        elif kind == "comments" and not target.endswith(".bin"):
            _add_comments(package, target, sheet, has_stand_ins=threaded)
        elif kind == "drawing":
            after += drawing.part_blocks(package, target)
    blocks = []
    for block in after:
        if isinstance(block, Text):
            if (words := " ".join(block.text.split())) in known:
                continue
            known.add(words)
        blocks.append(block)
    return blocks


def _add_threads(package: Package, part: str, sheet: Sheet) -> None:
    people = package.xml(package.linked(package.linked("", "officeDocument"), "person"))
    names = {person.get("id"): person.get("displayName", "") for person in people}
    for comment in package.xml(part):
        blocks = [Paragraph(comment.findtext("{*}text", ""))]
        _add_comment(sheet, comment.get("ref", ""), blocks, names.get(comment.get("personId"), ""))


def _add_comments(package: Package, part: str, sheet: Sheet, *, has_stand_ins: bool) -> None:
    root = package.xml(part)
    authors = {str(number): it.text or "" for number, it in enumerate(root.iterfind(".//{*}author"))}
    for comment in root.iterfind(".//{*}comment"):
        author = authors.get(comment.get("authorId", ""), "")
        # Each thread has a stand-in for old versions, by an author such as "tc={...}".
        if not (has_stand_ins and author.startswith("tc=")):
            blocks = [Paragraph(cells.shown(cells.string(it), PLAIN)) for it in comment.iterfind("{*}text")]
            _add_comment(sheet, comment.get("ref", ""), blocks, "" if author.startswith("tc=") else author)


def _add_comment(sheet: Sheet, reference: str, blocks: list[Paragraph], author: str) -> None:
    if area := area_of(reference):
        sheet.comment(area.top, area.left, blocks, author)
    else:
        sheet.attach(-1, [text.comment(blocks, author)])


def _add_boxes(package: Package, part: str, sheet: Sheet) -> set[str]:
    """Put each check box and option button into the row that holds its middle. Return their labels."""
    links = [(kind, target) for kind, target in package.links(part).values() if target in package]
    drawings = (
        package.open(it).read().decode(errors="replace") for kind, it in links if kind == "vmlDrawing"
    )
    boxes = [shape for vml in drawings for shape in _SHAPE_END.split(vml) if _BOX.search(shape)]
    states = [bool(_TICKED.search(box)) for box in boxes]
    if boxes and not any(states):  # LibreOffice has them only in the parts that came with Excel 2010
        controls = (package.xml(target) for kind, target in links if kind == "ctrlProp")
        own = [
            it.get("checked") == "Checked" for it in controls if it.get("objectType") in ("CheckBox", "Radio")
        ]
        states = own if len(own) == len(boxes) else states
    labels = set()
    for box, is_ticked in zip(boxes, states, strict=True):
        if anchor := _ANCHOR.search(box):
            column, _, top, _, _, _, bottom, into_bottom = (max(int(it), 0) for it in anchor.groups())
            height = _PIXELS_PER_POINT * float(found[1]) if (found := _HEIGHT.search(box)) else 0
            row = bottom if height and 2 * into_bottom > height else (top + bottom) // 2
            label = (
                " ".join(unescape(_TAG.sub("", found[1])).split()) if (found := _LABEL.search(box)) else ""
            )
            sheet.control(row, column, f"{inline.check_box(is_ticked)} {label}".strip())
            labels.add(label)
    return labels
