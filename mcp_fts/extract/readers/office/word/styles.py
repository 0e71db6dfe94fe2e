"""What a DOCX's styles and lists say of its text: outline levels, numbers, and how runs are set."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mcp_fts.extract.readers.office.numbering import Counter, Level, whole
from mcp_fts.extract.readers.office.tables import fill
from mcp_fts.extract.readers.office.text import BODY_TEXT, CAPTION_STYLE, TITLE_STYLE
from mcp_fts.extract.readers.package import Package, attribute, tag

_OFF = ("0", "false", "off")
_HEADING = re.compile(r"heading ?([1-9])", re.I)
_MOST_BASES = 20  # styles may be based on each other in a ring


def value(parent: Element, path: str) -> str:
    found = parent.find(path)
    return "" if found is None else attribute(found, "val")


def is_on(parent: Element, path: str) -> bool:
    """Whether the element at this path, which is a switch, is there and not turned off."""
    found = parent.find(path)
    return found is not None and attribute(found, "val") not in _OFF


def shading(parent: Element) -> str:
    """Return the colour of a cell, or of the cells that a style is for."""
    found = parent.find("{*}tcPr/{*}shd")
    return "" if found is None else fill(attribute(found, "fill"))


class Font(NamedTuple):
    """How a run is set. None is what the paragraph's style, or a style's base, decides."""

    is_bold: bool | None = None
    is_struck: bool | None = None
    is_raised: bool | None = None
    is_hidden: bool | None = None
    lift: int | None = None  # in half-points
    name: str | None = None

    def over(self, base: "Font") -> "Font":
        return base._replace(**{name: own for name, own in self._asdict().items() if own is not None})


UNSET = Font()


@dataclass(frozen=True, slots=True)
class Style:
    id: str = ""
    outline: int = BODY_TEXT
    list_id: str = ""
    depth: int | None = None
    is_title: bool = False
    is_caption: bool = False
    font: Font = UNSET
    sets_off_first_row: bool = False  # of a table


class Styles:
    def __init__(self, package: Package, main: str) -> None:
        styles = package.xml(package.linked(main, "styles")).iterfind("{*}style")
        self._elements = {attribute(style, "styleId"): style for style in styles}
        self._resolved = {"": Style()}
        numbering = package.xml(package.linked(main, "numbering"))
        self._abstract = {attribute(e, "abstractNumId"): e for e in numbering.iterfind("{*}abstractNum")}
        self._instances = {attribute(e, "numId"): e for e in numbering.iterfind("{*}num")}
        self._lists: dict[str, _List] = {}
        self._counters: defaultdict[str, Counter] = defaultdict(Counter)

    def named(self, name: str, bases: int = 0) -> Style:
        if name not in self._resolved:
            element = self._elements.get(name, Element(""))
            base = self.named(value(element, "{*}basedOn"), bases + 1) if bases < _MOST_BASES else Style()
            shown = value(element, "{*}name") or name
            first_rows = (
                it for it in element.iterfind("{*}tblStylePr") if attribute(it, "type") == "firstRow"
            )
            heading = _HEADING.fullmatch(shown)
            style = replace(
                base,
                id=name,
                outline=int(heading[1]) - 1 if heading else base.outline,
                is_title=bool(TITLE_STYLE.fullmatch(shown) or TITLE_STYLE.fullmatch(name)),
                is_caption=bool(CAPTION_STYLE.fullmatch(shown)),
                font=_font(element.iterfind("{*}rPr/*"))._replace(is_hidden=None).over(base.font),
                sets_off_first_row=base.sets_off_first_row
                or any(is_on(it, "{*}rPr/{*}b") or shading(it) for it in first_rows),
            )
            properties = element.find("{*}pPr")
            self._resolved[name] = style if properties is None else self.applied(properties, style)
        return self._resolved[name]

    def font(self, properties: Element, paragraph: Font) -> Font:
        """Return how a run with this `rPr` is set, in a paragraph whose style has that font."""
        if len(properties) and tag(properties[0]) == "rStyle":
            paragraph = self.named(attribute(properties[0], "val")).font.over(paragraph)
        return _font(properties, paragraph)

    def applied(self, properties: Element, style: Style) -> Style:
        """Return the style, with what a `pPr` changes."""
        for child in properties:
            match tag(child):
                case "pStyle":
                    style = self.named(attribute(child, "val"))
                case "outlineLvl":
                    style = replace(style, outline=whole(attribute(child, "val"), BODY_TEXT))
                case "numPr":
                    depth = value(child, "{*}ilvl")
                    list_id = value(child, "{*}numId") or style.list_id
                    style = replace(style, list_id=list_id, depth=whole(depth) if depth else style.depth)
        return style

    def label(self, style: Style) -> str:
        """Count a paragraph of this style, and give its number."""
        if style.list_id not in self._instances:
            return ""
        if style.list_id not in self._lists:
            self._lists[style.list_id] = self._list(self._instances[style.list_id])
        found = self._lists[style.list_id]
        depth = found.depths.get(style.id, 0) if style.depth is None else style.depth
        return self._counters[found.counter].label(found.levels, depth, found.starts.pop(depth, None))

    def _list(self, instance: Element) -> "_List":
        key = value(instance, "{*}abstractNumId")
        if link := value(self._abstract.get(key, Element("")), "{*}numStyleLink"):
            key = value(self._instances.get(self.named(link).list_id, instance), "{*}abstractNumId")
        found = _List(key, {}, {}, {})
        own = instance.findall("{*}lvlOverride/{*}lvl")
        for level in (*self._abstract.get(key, Element("")).iterfind("{*}lvl"), *own):
            depth = whole(attribute(level, "ilvl"))
            restart = value(level, "{*}lvlRestart")
            found.levels[depth] = Level(
                value(level, "{*}lvlText"),
                "decimalZero" if (style := value(level, ".//{*}numFmt")) == "custom" else style or "decimal",
                whole(value(level, "{*}start")),
                is_on(level, "{*}isLgl"),
                whole(restart) if restart else None,
            )
            if name := value(level, "{*}pStyle"):
                found.depths[name] = depth
        for override in instance.iterfind("{*}lvlOverride"):
            depth, start = whole(attribute(override, "ilvl")), value(override, "{*}startOverride")
            if start and depth in found.levels:
                found.starts[depth] = whole(start)
                found.levels[depth] = replace(found.levels[depth], start=whole(start))
        return found


def _font(properties: Iterable[Element], base: Font = UNSET) -> Font:
    is_bold, is_struck, is_raised, is_hidden, lift, name = base
    strikes = []
    for child in properties:
        match tag(child):
            case "b":
                is_bold = attribute(child, "val") not in _OFF
            case "strike" | "dstrike":
                strikes.append(attribute(child, "val") not in _OFF)
            case "vertAlign":
                is_raised = attribute(child, "val") == "superscript"
            case "vanish":
                is_hidden = attribute(child, "val") not in _OFF
            case "position":
                lift = whole(attribute(child, "val"))
            case "rFonts":
                name = attribute(child, "ascii") or name
    return Font(is_bold, any(strikes) if strikes else is_struck, is_raised, is_hidden, lift, name)


@dataclass(frozen=True, slots=True)
class _List:
    counter: str  # lists of one definition go on counting from each other
    levels: dict[int, Level]
    depths: dict[str, int]  # by the paragraph style that is tied to a level
    starts: dict[int, int]  # where this list sets the count anew, on its first use
