"""The text of Excel's cells and margins, in all three of its formats."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mcp_fts.document import inline
from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.office.tables import Look

LOST_STRINGS = replace(damaged("its list of texts is incomplete").gap, part="some cells")

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|.)')


class Font(NamedTuple):
    is_bold: bool = False
    is_struck: bool = False
    is_raised: bool = False


# Plain text, or its runs. One without a font has that of its cell.
String = str | tuple[tuple[str, Font | None], ...]


def shown(string: String, look: Look) -> str:
    """Return a string as it reads in a cell that is set so."""
    if isinstance(string, str):
        return inline.text([inline.Struck(string)]) if look.is_struck else string
    runs = ((text, font or Font(is_struck=look.is_struck)) for text, font in string)
    return inline.text(
        [
            inline.run(inline.raised(it) if font.is_raised else it, is_struck=font.is_struck)
            for it, font in runs
        ]
    )


def with_fonts(text: str, runs: Iterable[tuple[int, ...]], fonts: Sequence[Font]) -> String:
    """Return the string that has runs at these starts, in the fonts of these numbers."""
    if not (starts := sorted(runs)):
        return text
    bounds = pairwise([(0, len(fonts)), *starts, (len(text), 0)])
    return tuple((text[a:b], fonts[font] if font < len(fonts) else None) for (a, font), (b, _) in bounds)


def string(item: Element) -> String:
    """Return the text of an item in XML, without the phonetic hints beside it."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return unescaped(item[0].text or "")
    runs: list[tuple[str, Font | None]] = []
    for child in item:
        if child.tag.endswith("}t"):
            runs.append((unescaped(child.text or ""), None))
        elif child.tag.endswith("}r"):
            own = child.find("{*}rPr")
            runs.append((unescaped(child.findtext("{*}t", "")), None if own is None else font(own)))
    return tuple(runs)


def font(properties: Element) -> Font:
    values = {child.tag.rpartition("}")[2]: child.get("val", "1") for child in properties}
    is_bold, is_struck = (values.get(name) in ("1", "true") for name in ("b", "strike"))
    return Font(is_bold, is_struck, values.get("vertAlign") == "superscript")


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    halves = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def margin_text(code: str) -> str:
    """Return a printed header or footer, less its codes for position, font, page number and the like."""
    spelled = {"&&": "&", "&L": "\n", "&C": "\n", "&R": "\n"}
    return _MARGIN_CODE.sub(lambda found: spelled.get(found[0], ""), code)
