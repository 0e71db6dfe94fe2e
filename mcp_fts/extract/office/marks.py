"""Links and typed note marks, as all office formats have them."""

import re

from mcp_fts.extract.inline import hidden_address

# A note's number may be typed, and lifted off the line instead of being set as a superscript.
MARK = re.compile(r"\d{1,3}\)?")
LEAST_LIFT = 4  # half-points; less only evens out a line


def linked(text: str, address: str) -> str:
    """A link's text, and after it the address that it hides."""
    if not address or not (hidden := hidden_address(address, text)):
        return text
    words = text.rstrip()
    return f"{words} <{hidden}>{text[len(words) :]}"
