"""The numbers that pages print in their margins. In doubt there is none, as a wrong one would be cited.

A number at the top or bottom of a page is a candidate. It is the page's number if those on the pages
around it count on with it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from mcp_fts.extract.readers.layout import Line
from mcp_fts.extract.readers.pdf.outline import numbering
from mcp_fts.extract.readers.pdf.pages import Page

_MARGIN = 3  # lines at a page's top or bottom
_SHORTEST_RUN = 3  # pages; two are enough if they say "page"
_LONGEST_STEP = 4  # pages, from one of a run to the next
_DRIFT = 15  # points, by which its height may differ between them
_YEARS = range(1900, 2100)

_NUMBER = r"(?P<label>(?P<part>[A-Z]{1,3}-|\d\d?-)?(?P<count>[1-9]\d{0,4}|0[1-9]|[ivx]{1,7}|[IVX]{1,7}))"
_TOTAL = r"(?: ?/ ?\d{1,3})?"  # four digits would be a year
_BARE = re.compile(rf"[-–—|\[ ]*{_NUMBER}{_TOTAL}[-–—|\] ]*")
_NAMED = re.compile(
    rf"(?:^|(?<= ))(?i:seite|page):? {_NUMBER}(?: ?(?:/|von|of) ?\d+(?!\S)|[-–—| ]*$|(?= [-–—|]))"
)
_FIRST, _LAST = re.compile(rf"{_NUMBER} (?P<rest>.+)"), re.compile(rf"(?P<rest>.+?) {_NUMBER}{_TOTAL}")
_SEPARATORS = ("|", "•", "·")
_OTHER_COUNT = re.compile(r"(?i)(?::|#|\b(?:nr|no)\.?|nummer|number)$")


class Printed(NamedTuple):
    """A number in a page's margin."""

    page: int
    label: str
    line: Line
    beside: str  # the rest of that line
    is_named: bool  # as in "Page 3"


class _Series(NamedTuple):
    """What the numbers that count on from one another share."""

    part: str  # the "F-" of "F-3"
    is_roman: bool
    offset: int  # from the page's position
    at_top: bool


def find(pages: Sequence[Page]) -> dict[int, Printed]:
    """Return the printed numbers by their page's position. A page with none, or with two, is left out."""
    candidates: defaultdict[_Series, list[Printed]] = defaultdict(list)
    for page in pages:
        for series, printed in _candidates(page):
            candidates[series].append(printed)
    found: defaultdict[int, list[Printed]] = defaultdict(list)
    for alike in candidates.values():
        for run in _runs(alike):
            if len({it.page for it in run}) >= (2 if run[0].is_named else _SHORTEST_RUN):
                for printed in run:
                    found[printed.page].append(printed)
    return {page: own[0] for page, own in found.items() if len({it.label for it in own}) == 1}


def label(pages: Sequence[Page], printed: dict[int, Printed]) -> None:
    """Make the printed numbers the pages' labels where they differ, unless the PDF has labels of its own."""
    if any(page.label for page in pages):
        return
    for page in pages:
        if (own := printed.get(page.number)) and own.label.lstrip("0") != str(page.number):
            page.label = own.label


def _candidates(page: Page) -> Iterator[tuple[_Series, Printed]]:
    placed = sorted((item for item in page.items if item.y), key=attrgetter("y")) or page.items
    for at_top, margin in ((True, placed[:_MARGIN]), (False, placed[::-1][:_MARGIN])):
        for depth, line in enumerate(margin):
            if not isinstance(line, Line):
                continue
            for found in _numbers(line, is_outermost=depth == 0):
                count, is_named = found["count"], found.re is _NAMED
                value = numbering.value(count.upper())
                if is_named or value not in _YEARS or value <= page.number:
                    series = _Series(found["part"] or "", count.isalpha(), value - page.number, at_top)
                    beside = line.text[: found.start("label")] + line.text[found.end("label") :]
                    yield series, Printed(page.number, found["label"], line, beside, is_named)


def _numbers(line: Line, is_outermost: bool) -> Iterator[re.Match[str]]:
    """Yield what may be a page's number in a line, alone or set apart from a running head."""
    if found := _BARE.fullmatch(line.text) or _NAMED.search(line.text):
        yield found
        return
    if not is_outermost:
        return
    for found in filter(None, (_FIRST.fullmatch(line.text), _LAST.fullmatch(line.text))):
        rest = found["rest"]
        if _OTHER_COUNT.search(rest):
            continue
        if line.parts > 1 or rest.startswith(_SEPARATORS) or rest.endswith(_SEPARATORS):
            yield found


def _runs(series: list[Printed]) -> list[list[Printed]]:
    runs: list[list[Printed]] = []
    for printed in series:
        if runs and _follows(runs[-1][-1], printed):
            runs[-1].append(printed)
        else:
            runs.append([printed])
    return runs


def _follows(one: Printed, other: Printed) -> bool:
    """Whether the second is near enough. A footer whose words recur may stand wherever the text ends."""
    is_alike = one.beside == other.beside
    return other.page - one.page <= _LONGEST_STEP and (is_alike or abs(one.line.y - other.line.y) < _DRIFT)
