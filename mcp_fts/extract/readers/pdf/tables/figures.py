"""What kind of figure a cell's text is."""

import re
from functools import lru_cache
from typing import Literal

from mcp_fts.extract.readers.pdf.glyphs import MOVED, SUPERSCRIPTS

Kind = Literal["amount", "date", "number"]

_SIGN = "[-+−–\1-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\ufffd\ufffe]"  # also one that could not be read
_CURRENCY = r"(?:[€$£¥]|EUR|Euro|USD|CHF|GBP)"
_DIGITS = r"\d+(?:[.,'’ \xa0\u202f]\d{3})*"
_BEFORE = rf"\(?(?:{_SIGN} ?)?"
_AFTER = rf"(?: ?(?:{_SIGN}|[SH*)]|[CD][Rr]))?"
_KINDS = re.compile(
    r"(?P<date>\d\d?\.\d\d?\.(?:\d\d|\d{4})?|\d{1,4}[/-]\d\d?[/-]\d{2,4}"
    r"|\d\d?\.? [A-Z][a-zä]{2,8}\.? \d{2,4}|[A-Z][a-z]{2,8}\.? \d\d?, \d{4})"
    rf"|(?P<amount>{_BEFORE}(?:{_CURRENCY}\s?{_SIGN}?{_DIGITS}(?:[.,]\d+)?"
    rf"|{_DIGITS}(?:(?:[.,](?:\d+|[-–]))?{_SIGN}?\s?{_CURRENCY}|[.,]\d\d)){_AFTER})"
    rf"|(?P<number>{_BEFORE}\d[\d.,:/ -]*(?:\s?(?:%|[^\W\d]{{1,3}}\.?))?\)?)"
)
_YEAR = re.compile(r"(?:\d\d?[./])?(?:19|20)\d\d")
_LONGEST = 30  # characters


@lru_cache(4096)
def kind(text: str) -> Kind | None:
    found = _KINDS.fullmatch(text.rstrip(SUPERSCRIPTS + MOVED)) if len(text) <= _LONGEST else None
    return None if not found else "date" if found["date"] else "amount" if found["amount"] else "number"


def is_period(text: str) -> bool:
    """Such as may name a column."""
    return bool(_YEAR.fullmatch(text))
