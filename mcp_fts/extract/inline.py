"""What a reader writes for things that plain text lacks: raised characters, and the address behind a link."""

import re

from mcp_fts.text.normalise import SUPERSCRIPTS

_RAISED_FIGURES = re.compile(r"[\d\s,()\[\]+*−–-]*")
_ORDINAL = re.compile(r"(?i)st|nd|rd|th|ème|tm|\W*")
_SCHEME = re.compile(r"(?i)(?:https?://(?:www\.)?|mailto:)")
_LOGIN = re.compile(r"//[^/?#]*@")
_SECRET_PARAMETER = re.compile(r"(?i)[?&#][\w-]*(?:token|key|pass\w*|pwd|secret|sig\w*|auth\w*|code)=")
_LINK, _LINK_END = "\23\24"
_ADDRESS = re.compile(f"{_LINK}([^{_LINK_END}\\s]*){_LINK_END}?")
_LONGEST_ADDRESS = 120  # characters; what a longer one has past its site is for tracking


def raised(text: str) -> str:
    """So that $740 with note 1 does not read $7401."""
    if _RAISED_FIGURES.fullmatch(text):
        return text.translate(SUPERSCRIPTS)
    return text if _ORDINAL.fullmatch(text) or not text[0].isalnum() else f"^{text}"


def hidden_address(address: str, text: str) -> str | None:
    """The address of a link to the web or to a mailbox, unless the link's text shows it."""
    if not (address := address.strip()).isprintable():
        address = "".join(filter(str.isprintable, address))
    if not (scheme := _SCHEME.match(address)):
        return None
    address = _LOGIN.sub("//", address, count=1)
    if len(address) > _LONGEST_ADDRESS or _SECRET_PARAMETER.search(address):
        address = re.split("[?#]", address)[0]
    if len(address) > _LONGEST_ADDRESS:
        address = address[: address.find("/", scheme.end()) + 1]
    shown = address[scheme.end() :].partition("?" if address[0] in "mM" else "\0")[0].rstrip("/")
    return None if shown.lower() in text.lower() else address.replace(" ", "%20")


def marked_address(address: str, text: str) -> str:
    """To put after a link's text. `repair.py` moves it to the line's end, lest it break a phrase."""
    hidden = address and hidden_address(address, text)
    return f"{_LINK}{hidden}{_LINK_END}" if hidden else ""


def linked(text: str, address: str) -> str:
    words = text.rstrip()
    return words + marked_address(address, text) + text[len(words) :]


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text).rstrip(" ") if _LINK in text else text


def with_addresses_last(text: str) -> str:
    """Each marked address at the end of its line or cell."""

    def moved(line: str) -> str:
        addresses = "".join(f" <{each}>" for each in dict.fromkeys(_ADDRESS.findall(line)))
        return without_addresses(line) + addresses

    if _LINK not in text:
        return text
    return "\n".join(
        " | ".join(map(moved, it.split(" | "))) if _LINK in it else it for it in text.split("\n")
    )
