"""The signs of a letter or a bill, on whose first page the most prominent words are mostly the sender's."""

import re
from collections.abc import Sequence

from mcp_fts.extract.readers.pdf.pages import Page

ADDRESS = re.compile(
    r"\b\d{5} +[A-ZÄÖÜ][a-zäöü]|\b[A-Z]{2} \d{5}\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|\b(?:A|CH)-\d{4} "
    r"|(?i:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|postfach) \d|\d \w+ (?:Street|Road|Avenue|Lane)\b"
)
COMPANY = re.compile(r"\b(?:g?GmbH|mbH|AG|KG|OHG|GbR|SE|eG|e\. ?V|Ltd|Limited|Inc|LLC|LLP|plc)\b")

_LETTER = re.compile(
    r"^(?:Sehr geehrte|Guten Tag|Dear |(?:Liebe[rs]?|Hallo) .{,40}[,!]$)|\bIBAN\b"
    r"|(?i:\b(?:rechnungs|kunden|invoice |customer |account )-?(?:n[or]\b|num|dat)|\bsubtotal\b)",
    re.M,
)
_LETTER_PAGES = 2  # a document so short that gives an address is taken for a letter


def is_letter(pages: Sequence[Page]) -> bool:
    text = pages[0].text if pages else ""
    return bool(_LETTER.search(text) or (len(pages) <= _LETTER_PAGES and ADDRESS.search(text)))
