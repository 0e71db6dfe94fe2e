"""What an OpenDocument's styles say: how runs, cells and numbers are set, and how lists count."""

from collections import defaultdict
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mcp_fts.extract.readers.office.numbering import Counter, Level, whole
from mcp_fts.extract.readers.office.tables import PLAIN, Look, fill
from mcp_fts.extract.readers.package import attribute, tag

_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_OUTLINE = ""  # the headings' list style, which needs no name
_DEEPEST = 9
_MOST_PARENTS = 20
_BOLD = ("bold", "600", "700", "800", "900")


class Style(NamedTuple):
    """None is what the paragraph or cell around a text decides."""

    name: str = ""  # that was chosen: an automatic style has its parent's
    is_bold: bool | None = None
    is_struck: bool | None = None
    is_raised: bool = False
    is_hidden: bool = False  # a sheet or slide
    look: Look = PLAIN  # of a cell
    font: str = ""
    lacks_year: bool = False  # it shows a day and a month only
    lacks_minus: bool = False  # it shows a negative number only by its colour

    def within(self, outer: "Style") -> "Style":
        """Return this style with what it leaves to that of the text around it."""
        return self._replace(
            is_bold=outer.is_bold if self.is_bold is None else self.is_bold,
            is_struck=outer.is_struck if self.is_struck is None else self.is_struck,
            font=self.font or outer.font,
        )


class Styles:
    def __init__(self) -> None:
        self._elements: dict[str, Element] = {}
        self._automatic: set[str] = set()
        self._resolved: dict[str, Style] = {}
        self._lists: defaultdict[str, dict[int, Level]] = defaultdict(dict)
        self._unnumbered: set[str] = set()  # paragraph styles that opt out of the headings' numbers

    def learn(self, styles: Element) -> None:
        self._resolved.clear()
        for style in styles:
            name = attribute(style, "name")
            if tag(style) in ("list-style", "outline-style"):
                levels = {whole(attribute(level, "level")) - 1: level for level in style}
                own = {
                    depth: _level(level, depth) for depth, level in levels.items() if 0 <= depth < _DEEPEST
                }
                self._lists[name] = self._lists[_OUTLINE if tag(style) == "outline-style" else name] = own
                continue
            if any(key.endswith("}list-style-name") and not value for key, value in style.items()):
                self._unnumbered.add(name)
            if name:
                self._elements[name] = style
                self._automatic |= {name} if tag(styles) == "automatic-styles" else set()

    def named(self, name: str) -> Style:
        if name not in self._resolved:
            own = self._properties(name)
            position = own.get("text-position", "").partition(" ")[0]
            weight = own.get("font-weight")
            line = own.get("text-line-through-style", own.get("text-line-through-type"))
            numbers = self._elements.get(own.get("data-style-name", ""), Element(""))
            parts = set(map(tag, numbers))
            colour = own.get("fill-color" if own.get("fill") == "solid" else "background-color", "")
            look = Look(weight in _BOLD, fill(colour), line not in (None, "none"))
            self._resolved[name] = Style(
                attribute(self._elements[name], "parent-style-name") if name in self._automatic else name,
                is_bold=None if weight is None else look.is_bold,
                is_struck=None if line is None else look.is_struck,
                is_raised=position == "super" or whole(position.rstrip("%").partition(".")[0]) > 0,
                is_hidden=own.get("display") == "false" or own.get("visibility") == "hidden",
                look=look,
                font=own.get("font-name", "").rstrip("1"),  # a second face of one font gets a 1
                lacks_year={"day", "month"} <= parts and "year" not in parts,
                lacks_minus=self._is_only_coloured(numbers),
            )
        return self._resolved[name]

    def _properties(self, name: str, parents: int = 0) -> dict[str, str]:
        """Return the attributes of a style and of its groups of properties, with those that it inherits."""
        if name not in self._elements or parents > _MOST_PARENTS:
            return {}
        style = self._elements[name]
        own = {key.rpartition("}")[2]: value for it in (style, *style) for key, value in it.items()}
        return self._properties(attribute(style, "parent-style-name"), parents + 1) | own

    def _is_only_coloured(self, negative: Element) -> bool:
        """Whether a style of numbers has a colour, and no sign that its twin for positive ones lacks."""
        if (twin := negative.find("{*}map")) is None or negative.find("{*}number") is None:
            return False
        positive = self._elements.get(attribute(twin, "apply-style-name"), Element(""))
        has_colour = any(attribute(it, "color") for it in negative.iterfind("{*}text-properties"))
        own, others = (set("".join(it.itertext())) for it in (negative, positive))
        return has_colour and own - {" "} <= others - {"-"}

    def labels(self, root: Element) -> dict[Element, str]:
        """Return the number of each paragraph and heading that has one."""
        found: dict[Element, str] = {}
        counters = {_OUTLINE: Counter()}  # by a list's id, and by its style for the last such list

        def walk(element: Element, style: str, depth: int, counter: Counter) -> None:
            name = tag(element)
            if name == "list":
                style, depth = attribute(element, "style-name") or style, depth + 1
                if depth == 0:
                    goes_on = style if attribute(element, "continue-numbering") == "true" else None
                    before = attribute(element, "continue-list") or goes_on
                    counter = counters.get(before, Counter()) if before else Counter()
                    counters.update({key: counter for key in (style, attribute(element, "id")) if key})
            elif name == "list-item" and len(element) and tag(element[0]) in ("p", "h"):
                found[element[0]] = counter.label(self._lists[style] if style else {}, depth, _start(element))
            elif name == "h" and depth < 0 and self._counts(element):
                level = whole(attribute(element, "outline-level"), 1) - 1
                found[element] = counters[_OUTLINE].label(self._lists[_OUTLINE], level, _start(element))
            for child in element:
                if tag(child) != "tracked-changes":
                    walk(child, style, depth if name.startswith("list") else -1, counter)

        walk(root, "", -1, Counter())
        return found

    def _counts(self, heading: Element) -> bool:
        is_header = attribute(heading, "is-list-header") == "true"
        return not is_header and attribute(heading, "style-name") not in self._unnumbered


def _start(element: Element) -> int | None:
    return whole(start) if (start := attribute(element, "start-value")) else None


def _level(level: Element, depth: int) -> Level:
    if not (style := attribute(level, "num-format")):
        return Level(style="none")
    first = max(depth + 1 - whole(attribute(level, "display-levels"), 1), 0)
    numbers = ".".join(f"%{outer + 1}" for outer in range(first, depth + 1))
    pattern = attribute(level, "num-prefix") + numbers + attribute(level, "num-suffix")
    return Level(pattern, _NUMERALS.get(style, "decimal"), whole(attribute(level, "start-value"), 1))
