"""The order in which a page is read: an XY-cut that cuts only at the gutters beside blocks of text.

All else is read from the top down, so that a label and its value share a line. The order of drawing is only
a witness: what a program drew side after side is likelier to be two columns than one table.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from mcp_fts.extract.readers.layout import tolerances
from mcp_fts.extract.readers.layout.geometry import Phrase, is_right_to_left
from mcp_fts.text.stopwords import ANY_STOP_WORD

_WORDING = 14  # characters; no shorter line is part of a block of text
_MARK = re.compile(r"\D|\(?\w{1,3}[.)]")  # a bullet, or an item's number
_ITEM = re.compile(r"[•·▪■●◦►➢✓\ue000-\uf8ff]|[-–*] |.*\D, \d{1,3}$")  # of a list or an index


class Block(NamedTuple):
    """Lines of words, one below the other."""

    lines: list[Phrase]
    left: float
    right: float
    is_prose: bool


class Gutter(NamedTuple):
    x: float
    top: float  # the first and last baselines beside it
    bottom: float


def flows(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """Return the parts of a page in the order of reading. Each is read from the top down."""
    downwards = sorted(phrases, key=attrgetter("y"))
    pairs = (pair for pair in pairwise(downwards) if pair[1].y - pair[0].y < pair[0].size)
    if sum(max(len(one.text), len(other.text)) > _WORDING for one, other in pairs) < 2:  # a quick look
        return [downwards]
    blocks = sorted(_blocks(downwards), key=lambda block: (not block.is_prose, -len(block.lines)))
    return list(_cut(downwards, blocks[: tolerances.MOST_BLOCKS]))


def runs_on(above: str, below: str) -> bool:
    """Whether the words show that a sentence or label goes on from one line into the next."""
    last_word = above.rpartition(" ")[2]
    is_broken = above[-1] == "-" and above[-2:-1].isalpha()
    return below[0].islower() or above[-1] in ",&" or is_broken or last_word in ANY_STOP_WORD


def _cut(phrases: list[Phrase], blocks: list[Block]) -> Iterator[list[Phrase]]:
    for number, block in enumerate(blocks):
        if gutter := _gutter(block, phrases, blocks):
            for part in _around(gutter, phrases, is_leftward=is_right_to_left(block.lines[0].text)):
                own = set(part)
                yield from _cut(part, [it for it in blocks[number:] if own.issuperset(it.lines)])
            return
    gutter = _between_boxes(phrases)
    yield from filter(None, _around(gutter, phrases, is_leftward=False) if gutter else [phrases])


def _around(gutter: Gutter, phrases: list[Phrase], *, is_leftward: bool) -> list[list[Phrase]]:
    """Return what is above a gutter, on each of its sides, and below it."""
    beside = [it for it in phrases if gutter.top <= it.y <= gutter.bottom]
    sides = (
        [it for it in beside if (it.left > gutter.x) == right] for right in (is_leftward, not is_leftward)
    )
    return [
        [it for it in phrases if it.y < gutter.top],
        *sides,
        [it for it in phrases if it.y > gutter.bottom],
    ]


def _between_boxes(phrases: list[Phrase]) -> Gutter | None:
    """Return the gutter between two boxes of wording that were drawn one after the other.

    They may be too small to be prose. Unlike the cells of a row, they do not share a baseline exactly.
    """
    wording = sorted((it for it in phrases if len(it.words) >= tolerances.BOX_WORDS), key=attrgetter("order"))
    boxes = [list(lines) for _, lines in groupby(wording, lambda phrase: round(phrase.left))]
    for one, other in pairwise(boxes):
        size, x = one[0].size, other[0].left - 1
        if len(one) == len(other) > 1 and size / 100 < abs(one[0].y - other[0].y) < size:
            gutter = Gutter(x, one[0].y - size, one[-1].y + size)
            is_alone = _index(phrases, gutter.bottom) - _index(phrases, gutter.top) == 2 * len(one)
            if is_alone and all(it.right < x for it in one):
                return gutter
    return None


def _blocks(phrases: list[Phrase]) -> Iterator[Block]:
    """Yield the stacks of full lines, which are paragraphs less their last line, and the lists."""
    stacks: list[list[Phrase]] = []
    open_stacks: list[list[Phrase]] = []
    for phrase in phrases:
        if phrase.right - phrase.left < phrase.size * tolerances.MEASURE:
            continue
        open_stacks = [it for it in open_stacks if phrase.y - it[-1].y < phrase.size * tolerances.LEADING]
        if stack := next((it for it in open_stacks if _is_next_line(it[-1], phrase)), None):
            stack.append(phrase)
        else:
            stacks.append([phrase])
            open_stacks.append(stacks[-1])
    for lines in stacks:
        if len(lines) >= tolerances.COLUMN_LINES:
            left, right = min([it.left for it in lines]), max([it.right for it in lines])
            width = (right - left) / lines[0].size
            is_name = lines[-1].style.bold and width < 2 * tolerances.MEASURE  # of a table's column
            if len(lines) * width > tolerances.BLOCK and not is_name:
                yield Block(lines, left, right, _is_prose(lines))


def _is_next_line(above: Phrase, below: Phrase) -> bool:
    if min(abs(above.left - below.left), abs(above.right - below.right)) > below.size * tolerances.INDENT:
        return False
    widths = above.right - above.left, below.right - below.left
    return min(widths) > max(widths) * (1 - tolerances.RAGGED) or (_is_item(above) and _is_item(below))


def _is_item(phrase: Phrase) -> bool:
    return bool(_ITEM.match(phrase.text))


def _is_prose(lines: list[Phrase]) -> bool:
    """Whether they break in the middle of sentences, as a table's column of phrases does not."""
    if 2 * sum(map(_is_item, lines)) > len(lines):
        return True
    carried_on = sum(
        runs_on(above.text, below.text) or (below.text[0].isalpha() and not below.text[0].isupper())
        for above, below in pairwise(lines)
    )
    return 3 * carried_on >= len(lines) - 1


def _gutter(block: Block, phrases: list[Phrase], blocks: list[Block]) -> Gutter | None:
    """Return the gutter on either side of a block, if what stands beyond it is read apart from it."""
    size = block.lines[0].size
    top, bottom = block.lines[0].y - size / 2, block.lines[-1].y + size / 2
    level = phrases[_index(phrases, top) : _index(phrases, bottom)]
    if len(level) == len(block.lines):
        return None
    right = [it for it in level if it.left > block.right]
    left = [it for it in level if it.right < block.left]
    for other in (right, left):
        if not other:
            continue
        if other is right:
            x = max(min(it.left for it in right) - size / 2, block.right)
        else:
            x = max(block.left - size / 2, *(it.right for it in left))
        x, clear = _before_marks(phrases, level, x, top, bottom)
        facing = {it for it in other if (it.left > x) == (other is right)}
        if not (clear and facing):
            continue
        if drawn := _drawn_apart(block, facing, clear, x):
            own, beyond = drawn
            is_column = block.is_prose or not _are_paired(own, beyond)
            if is_column and len({round(it.y) for it in beyond}) >= tolerances.COLUMN_LINES:
                heights = [it.y for it in own + beyond]
                return Gutter(x, min(heights) - size / 2, max(heights) + size / 2)
        if block.is_prose and any(it.is_prose and len(facing.intersection(it.lines)) > 1 for it in blocks):
            return _between_rows(clear, x, top, bottom)
    return None


def _before_marks(
    phrases: list[Phrase], level: list[Phrase], x: float, top: float, bottom: float
) -> tuple[float, list[Phrase]]:
    """Return where a gutter near x is longest, and the phrases beside it.

    Bullets and numbers hang out of their column, by two indents at most, so it may run further left.
    """
    indent = level[0].size * tolerances.INDENT
    words = [it.right for it in level if it.left < x and not _MARK.fullmatch(it.text)]
    places = [it for it in (x - 2 * indent, x - indent) if it > max(words, default=x)]
    return max(((it, _clear(phrases, it, top, bottom)) for it in (*places, x)), key=lambda it: len(it[1]))


def _clear(phrases: list[Phrase], x: float, top: float, bottom: float) -> list[Phrase]:
    """Return the phrases from the last one that crosses x above these heights to the first one below."""
    crossing = [it for it in phrases if it.left < x < it.right]
    if any(top < it.y < bottom for it in crossing):
        return []
    start = max((it.y + it.size / 2 for it in crossing if it.y <= top), default=phrases[0].y)
    end = min((it.y - it.size / 2 for it in crossing if it.y >= bottom), default=phrases[-1].y + 1)
    return phrases[_index(phrases, start) : _index(phrases, end)]


def _drawn_apart(
    block: Block, facing: set[Phrase], clear: list[Phrase], x: float
) -> tuple[list[Phrase], list[Phrase]] | None:
    """Return what was drawn in one go on the block's side and on the other, or None if they took turns."""
    in_order = sorted(clear, key=attrgetter("order"))
    runs = [list(run) for _, run in groupby(in_order, lambda phrase: phrase.left > x)]
    lines = set(block.lines)
    own = [run for run in runs if not lines.isdisjoint(run)]
    if len(own) != 1:
        return None
    return own[0], max(runs, key=lambda run: len(facing.intersection(run)))


def _are_paired(one: list[Phrase], other: list[Phrase]) -> bool:
    """Whether most lines of the shorter side are level with a line of the longer one."""
    fewer, more = sorted(({round(it.y) for it in side} for side in (one, other)), key=len)
    heights, reach = sorted(more), one[0].size * tolerances.FLUSH
    paired = sum(bisect_left(heights, y - reach) < bisect_left(heights, y + reach) for y in fewer)
    return paired >= len(fewer) * tolerances.PAIRED


def _between_rows(clear: list[Phrase], x: float, top: float, bottom: float) -> Gutter:
    """Return the gutter up to the nearest rows above and below, as a table may leave it free too."""
    short = [it for it in clear if it.right - it.left < it.size * tolerances.MEASURE and it.text[-1:] != "."]
    on_the_left = {round(it.y) for it in short if it.left <= x}
    rows = [it for it in short if it.left > x and round(it.y) in on_the_left]
    start = max((it.y + it.size / 2 for it in rows if it.y < top), default=clear[0].y)
    end = min((it.y - it.size / 2 for it in rows if it.y > bottom), default=clear[-1].y)
    return Gutter(x, start, end)


def _index(phrases: list[Phrase], y: float) -> int:
    return bisect_left(phrases, y, key=attrgetter("y"))
