"""The marks that plain text uses for code, rules, comments and tables of contents."""

import re
from collections.abc import Iterator

RULE = re.compile(r"[ \t]*[-=+|:][-=+|: ]{2,}")  # below a heading, or between the rows of a drawn table
COMMENT = re.compile(r"<!--.*?-->", re.S)  # which Markdown does not show
# They lead the eye to a page's number or an amount. The sign comes first, as `re` finds that quickly.
DOTS = r"[.·…](?:(?<!…) ?(?:[.·] ?){3}|(?<=…) ?…)"
LEADER = re.compile(rf"{DOTS} ?[\divxlc]{{1,5}}(?:, \d+)* *$", re.M)
TAG = r"(?=[\d/-]*[^\W\d])\w[\w/-]*(?<![/-])"  # after its `#`. A mere number is none

_FENCE = re.compile(r"^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})(.*)", re.M)


def code_blocks(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each block of fenced code. A fence that is never closed opens none."""
    if "```" not in text and "~~~" not in text:
        return
    opening = None
    for fence in _FENCE.finditer(text, start):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end()
            opening = None
