"""Text from fonts whose map from glyphs to characters is missing or wrong.

Words cannot tell: code and foreign languages look like gibberish too. Shapes can: a, c and e are of one
height in any font, and so are B, D and H. Under a wrong map they are other glyphs, and often are not.
"""

import re

import pypdfium2 as pdfium

from mcp_fts.extract.readers.pdf.text import glyphs
from mcp_fts.extract.readers.pdf.text.baselines import Baselines

_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_ACCENTED = re.compile("[\x80-\x9f\xa1-\xb6\xb8-\u024f]")  # no language has mostly these
_HEAD = 300  # characters
_SHORT, _TALL, _SMALL, _OTHER = "acemnorsuvwxz", "A-IK-PR-Z", "\"',.-", "!#$%&()0-9"
_PAIR = re.compile(
    f"[{_SHORT}]{{2}}|[{_TALL}]{{2}}|(?P<first>[{_SMALL}])[{_OTHER}]|[{_OTHER}](?P<second>[{_SMALL}])"
)
_LINE = re.compile(f"[^\n{glyphs.HYPHEN}]+")
_PROBES = 12  # pairs on a page, for a first look
_UNEVEN = 0.2  # of the taller one's height
_AS_TALL = 0.85
_FEWEST = 3  # different pairs that do not fit, in a line
_MISFITS = 0.3  # of a line's pairs
_MUCH = 200  # characters in such lines; fewer are a specimen or symbols, unless they are much of the page
_SHARE = 0.25


def sound_text(layer: pdfium.PdfTextPage, drawn: str, baselines: Baselines) -> str | None:
    """Return the drawn text with its garbled lines blanked out, or None if the page is not garbled."""
    head = glyphs.text(drawn[:_HEAD])
    if len(_UNMAPPED.findall(head)) > len(head) / 3 or len(_ACCENTED.findall(head)) > max(
        len(head) * 0.6, 20
    ):
        return ""

    def misfits(pair: re.Match[str]) -> bool:
        return _misfits(pair, baselines)

    def is_garbled(line: re.Match[str]) -> bool:
        pairs = {pair[0]: pair for pair in _PAIR.finditer(drawn, *line.span()) if pair[0][0] != pair[0][1]}
        return len(pairs) >= _FEWEST and sum(map(misfits, pairs.values())) >= max(
            _FEWEST, len(pairs) * _MISFITS
        )

    probes = (_PAIR.search(drawn, at, at + _HEAD) for at in range(0, len(drawn), len(drawn) // _PROBES + 1))
    if not any(map(misfits, filter(None, probes))) or glyphs.is_invisible(layer):
        return None
    starts = {line.start(): len(line[0]) for line in _LINE.finditer(drawn) if is_garbled(line)}
    garbled = sum(starts.values())
    if garbled < min(_MUCH, len(drawn) * _SHARE):
        return None
    if garbled > len(drawn) / 2:  # the other lines were only too short to tell
        return ""
    return _LINE.sub(lambda line: " " * len(line[0]) if line.start() in starts else line[0], drawn)


def _misfits(pair: re.Match[str], baselines: Baselines) -> bool:
    """Whether two glyphs side by side cannot be the characters that they are said to be."""
    at = pair.start()
    one, other = baselines.ink(at), baselines.ink(at + 1)
    way = baselines.origin(at + 1) - baselines.origin(at)
    low, high = (2, 3) if abs(way.real) > abs(way.imag) else (0, 1)
    heights = one[high] - one[low], other[high] - other[low]
    if pair.lastgroup:
        small, large = heights if pair.lastgroup == "first" else heights[::-1]
        is_odd = small > large * _AS_TALL and one != other
    else:
        is_odd = max(abs(one[low] - other[low]), abs(one[high] - other[high])) > max(heights) * _UNEVEN
    if not is_odd or min(heights) <= 0:
        return False
    step = baselines.step(at, at + 1)
    return abs(step.rise) < 0.02 and abs(step.size - 1) < 0.02  # not an index or a small capital
