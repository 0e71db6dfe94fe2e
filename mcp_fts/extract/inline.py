"""What a reader writes for things that plain text lacks: raised characters, and the address behind a link."""

import re

from mcp_fts.text.normalise import SUPERSCRIPTS

_RAISED_FIGURES = re.compile(r"[\d\s,()\[\]+*−–-]*")
_ORDINAL = re.compile(r"(?i)st|nd|rd|th|er?|re|ème|o|tm|\W*")
_SCHEME = re.compile(r"(?i)(?:https?://(?:www\.)?|mailto:)")
_LONGEST_ADDRESS = 120  # characters; what a longer one has past its site is for tracking


def raised(text: str) -> str:
    """So that $740 with note 1 does not read $7401."""
    if _RAISED_FIGURES.fullmatch(text):
        return text.translate(SUPERSCRIPTS)
    return text if _ORDINAL.fullmatch(text) or not text[0].isalnum() else f"^{text}"


def hidden_address(address: str, text: str) -> str | None:
    """The address of a link to the web or to a mailbox, unless the link's text shows it."""
    if not (scheme := _SCHEME.match(address := "".join(filter(str.isprintable, address.strip())))):
        return None
    if len(address) > _LONGEST_ADDRESS:
        address = address.partition("?")[0]
    if len(address) > _LONGEST_ADDRESS:
        address = address[: address.find("/", scheme.end()) + 1]
    shown = address[scheme.end() :].partition("?" if address[0] in "mM" else "\0")[0].rstrip("/")
    return None if shown.lower() in text.lower() else address.replace(" ", "%20")
