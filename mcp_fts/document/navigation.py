"""Tells a table of contents or an index from the text that it points to."""

import re

from mcp_fts.text import sentences
from mcp_fts.text.markup import LEADER

_PAGE_LIST = re.compile(r", \d{1,4}(?: ?f{1,2}\.)?$(?<!, (?:19|20)\d\d)", re.M)
_ANCHOR = re.compile(r"\]\(#[^()\s]*\)$", re.M)
_NAME = re.compile(
    r"(?i)(?:\w+ )?(?:index|(?:table of )?contents|inhalt|(?:inhalts|stichwort)verzeichnis|(?:sach)?register)"
)
_CONTENTS_LINE = re.compile(r"(?im)^(?:(?:table of )?contents|inhalt(?:sverzeichnis)?)$")
_NUMBERED = re.compile(r"(?m)^\d+\.[\d.]* ")
_OPENING = 200  # characters
_LEAST_ENTRIES = 4


def is_navigation(text: str, heading: tuple[str, ...], *, paged: bool, has_rows: bool = False) -> bool:
    if (lines := text.count("\n") - text.count("\n\n")) < _LEAST_ENTRIES:
        return False
    is_named = heading and (_NAME.fullmatch(heading[-1]) or _NAME.fullmatch(heading[0]))
    if is_named and len(sentences.END.findall(text)) * 10 <= lines and not has_rows:
        return True
    if "1." in text and _CONTENTS_LINE.search(text, 0, _OPENING) and len(_NUMBERED.findall(text)) > lines / 2:
        return True
    entries = len(LEADER.findall(text)) if "...." in text or ". . . ." in text else 0
    entries += len(_PAGE_LIST.findall(text)) if paged else 0
    entries += len(_ANCHOR.findall(text)) if "](#" in text else 0
    return entries >= max(_LEAST_ENTRIES, lines / 3) or (".. toctree::" in text and lines > len(text) / 40)
