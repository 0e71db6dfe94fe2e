"""What an OpenDocument's styles say of its text: which runs are raised, and how lists and headings count."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from mcp_fts.extract.readers.office.numbering import Counter, Level, whole
from mcp_fts.extract.readers.package import attribute, tag

_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_OUTLINE = ""  # the headings' list style, which needs no name
_DEEPEST = 9


class Styles:
    def __init__(self) -> None:
        self.raised: set[str] = set()
        self._lists: defaultdict[str, dict[int, Level]] = defaultdict(dict)
        self._unnumbered: set[str] = set()  # paragraph styles that opt out of the headings' numbers

    def learn(self, styles: Element) -> None:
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
            position = "".join(attribute(properties, "text-position") for properties in style).partition(" ")[
                0
            ]
            inherited = not position and attribute(style, "parent-style-name") in self.raised
            if inherited or position == "super" or whole(position.rstrip("%").partition(".")[0]) > 0:
                self.raised.add(name)
            else:
                self.raised.discard(name)

    def labels(self, root: Element) -> dict[Element, str]:
        """The number of each paragraph and heading that has one."""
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
