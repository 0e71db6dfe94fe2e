"""What a DOCX's styles and lists say of a paragraph: its outline level and its number."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from mcp_fts.extract.readers.office import title
from mcp_fts.extract.readers.office.numbering import Counter, Level, whole
from mcp_fts.extract.readers.package import Package, attribute, tag

BODY_TEXT = 9  # the outline level of what is no heading
_HEADING = re.compile(r"heading ?([1-9])", re.I)
_MOST_BASES = 20  # styles may be based on each other in a ring


def value(parent: Element, path: str) -> str:
    found = parent.find(path)
    return "" if found is None else attribute(found, "val")


@dataclass(frozen=True, slots=True)
class Style:
    id: str = ""
    outline: int = BODY_TEXT
    list_id: str = ""
    depth: int | None = None
    is_title: bool = False
    is_raised: bool = False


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
            position = value(element, "{*}rPr/{*}vertAlign")
            heading = _HEADING.fullmatch(shown)
            style = replace(
                base,
                id=name,
                outline=int(heading[1]) - 1 if heading else base.outline,
                is_title=bool(title.STYLE.fullmatch(shown) or title.STYLE.fullmatch(name)),
                is_raised=position == "superscript" if position else base.is_raised,
            )
            properties = element.find("{*}pPr")
            self._resolved[name] = style if properties is None else self.applied(properties, style)
        return self._resolved[name]

    def applied(self, properties: Element, style: Style) -> Style:
        """The style, with what a `pPr` changes."""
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
                level.find("{*}isLgl") is not None and value(level, "{*}isLgl") not in ("0", "false"),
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


@dataclass(frozen=True, slots=True)
class _List:
    counter: str  # lists of one definition go on counting from each other
    levels: dict[int, Level]
    depths: dict[str, int]  # by the paragraph style that is tied to a level
    starts: dict[int, int]  # where this list sets the count anew, on its first use
