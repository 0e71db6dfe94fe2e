"""A text's paragraph in the Title style. It beats the title in the properties, often a template's."""

import re
from collections.abc import Iterable
from itertools import dropwhile, islice, takewhile

STYLE = re.compile(r"title|titel|titre|titolo|t[ií]?tulo", re.I)  # Word drops the í from a style's id
OPENING = 100  # paragraphs; a later one in that style heads a part, such as an annex

_MOST_PARAGRAPHS = 3
_LONGEST = 300  # characters; more is running text in the wrong style
_PROMPT = re.compile(r"\[.*\]")  # a template's, such as "[Document title]"


def among(paragraphs: Iterable[tuple[bool, str]]) -> str:
    """The first paragraphs in a row that have the style. Each comes as whether it does, and its text."""
    written = ((styled, text) for styled, text in islice(paragraphs, OPENING) if text.strip())
    row = takewhile(lambda pair: pair[0], dropwhile(lambda pair: not pair[0], written))
    texts = dict.fromkeys(text for _, text in islice(row, _MOST_PARAGRAPHS))
    title = " ".join(" ".join(texts).split())
    return "" if len(title) > _LONGEST or _PROMPT.fullmatch(title) else title
