"""Bounds how deeply a page's elements nest.

For most tags, the HTML standard has the parser look through all open elements, so its time grows with the
square of their number. Only the text matters here, and that can do without the deep ones.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

_FEW_TAGS = 3000  # are parsed quickly however they nest
_DEEPEST = 100  # open elements of one name, so that an unclosed `font` costs no other element its place
_MOST_OPEN = 2000  # of all names

# Elements that are empty, closed by their next sibling, or parts of a table, where the parser stops looking.
_HARMLESS = (
    "area base br col embed hr img input link meta param source track wbr html head body "
    "p option table caption colgroup thead tbody tfoot tr td th"
)
_RAW_TEXT = "script|style|textarea|title|iframe|noembed|noframes|xmp"
_ATTRIBUTES = r"""[^>=]*+(?:=\s*+(?:"[^"]*+"|'[^']*+')?+[^>=]*+)*+>?"""
_TAG = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|(?:{_RAW_TEXT})[\s>].*?(?:</(?:{_RAW_TEXT})|\Z)"
    rf"|(/?[a-z][^\s/>]*+){_ATTRIBUTES})",
    re.I | re.S | re.A,
)
# Text between cells is moved before its table, onto one node that is copied each time, unless it is split.
_SPLIT = "<wbr/>"
_STRAY_TEXT = re.compile(r"</[tT][dhrDHR]>(?=\s*+[^<])", re.A)


def flattened(markup: str, wrappers: Mapping[str, tuple[str, str]]) -> str:
    """The markup, with the tags of too deep elements replaced by what `wrappers` puts around their text."""
    if markup.count("<") <= _FEW_TAGS:
        return markup
    parted, strays = _STRAY_TEXT.subn(rf"\g<0>{_SPLIT}", markup)
    if strays > _FEW_TAGS:
        markup = parted
    deep = set(_too_deep(_TAG.findall(markup), wrappers))
    if not deep:
        return markup
    numbers = iter(range(len(markup)))

    def replaced(tag: re.Match[str]) -> str:
        if next(numbers) not in deep:
            return tag[0]
        before, after = wrappers.get(tag[1].lower().lstrip("/"), ("", ""))
        return _SPLIT + (after if tag[1].startswith("/") else before)

    return _TAG.sub(replaced, markup)


def _too_deep(tags: list[str], blocks: Mapping[str, object]) -> Iterator[int]:
    """The numbers of the start and end tags of the elements that lie too deep."""
    harmless = {"", *(slash + name for name in _HARMLESS.split() for slash in ("", "/"))}
    # For each open element, the number of blocks that were open around it; None if it is too deep.
    opened: defaultdict[str, list[int | None]] = defaultdict(list)
    depth = open_blocks = 0
    for number, tag in enumerate(tags):
        if tag in harmless or (tag := tag.lower()) in harmless:
            continue
        if tag[0] != "/":
            same = opened[tag]
            if len(same) < _DEEPEST and depth < _MOST_OPEN:
                same.append(open_blocks)
                depth += 1
                open_blocks += tag in blocks
            else:
                same.append(None)
                yield number
        elif same := opened[name := tag[1:]]:
            if (around := same[-1]) is None:
                yield number
            elif name in blocks or open_blocks <= around:
                depth -= 1
                open_blocks -= name in blocks
            else:
                continue  # the parser ignores the end of a `span` while a block in it is open
            same.pop()
