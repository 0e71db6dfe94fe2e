"""A paragraph's runs, and how plain text shows what it lacks: struck and raised text, boxes and links."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, cast

from mcp_fts.text.normalise import SUPERSCRIPTS

_RAISED_FIGURES = re.compile(r"[\d\s,()\[\]+*−–-]*")
_ORDINAL = re.compile(r"(?i)st|nd|rd|th|ème|tm|\W*")
_SCHEME = re.compile(r"(?i)(?:https?://(?:www\.)?|mailto:)")
_LOGIN = re.compile(r"//[^/?#]*@")
_SECRET_PARAMETER = re.compile(r"(?i)[?&#][\w-]*(?:token|key|pass\w*|pwd|secret|sig\w*|auth\w*|code)=")
_LONGEST_ADDRESS = 120  # characters; what a longer one has past its site is for tracking


class Struck(NamedTuple):
    text: str


class Address(NamedTuple):
    """Where the link before it leads. It is shown at the end of its line, lest it break a phrase."""

    url: str


Run = str | Struck | Address
Runs = str | Sequence[Run]


def text(runs: Runs) -> str:
    """Return the runs as a paragraph or cell shows them."""
    if isinstance(runs, str):
        return runs
    if set(map(type, runs)) <= {str}:  # as nearly all are
        return "".join(cast("Sequence[str]", runs))
    shown, addresses = "", dict[str, None]()
    for run in _with_struck_text(runs):
        if isinstance(run, Address):
            addresses[run.url] = None
        elif addresses and "\n" in run:
            rest_of_line, _, following = run.partition("\n")
            shown = f"{_with_addresses(shown + rest_of_line, addresses)}\n{following}"
            addresses = {}
        else:
            shown += run
    return _with_addresses(shown, addresses)


def words(runs: Runs) -> str:
    """Return the runs without their addresses."""
    return text(runs if isinstance(runs, str) else [run for run in runs if not isinstance(run, Address)])


def run(text: str, *, is_struck: bool) -> Run:
    return Struck(text) if is_struck else text


def link(shown: str, url: str) -> list[Run]:
    """Return what follows a link's text: its address, unless the text shows that or it leads nowhere."""
    hidden = url and hidden_address(url, shown)
    return [Address(hidden)] if hidden else []


def with_link(runs: Sequence[Run], url: str) -> list[Run]:
    """Return the runs as the text of a link."""
    return [*runs, *link(words(runs), url)] if url else list(runs)


def check_box(is_ticked: bool) -> str:
    return "☒" if is_ticked else "☐"


def _with_struck_text(runs: Sequence[Run]) -> Iterator[str | Address]:
    """Yield the runs with each struck stretch between tildes, and apart from the words beside it."""
    before, is_after_struck = "", False
    for kind, alike in groupby(runs, type):
        if kind is Address:
            yield from (run for run in alike if isinstance(run, Address))
            continue
        joined = "".join([run if isinstance(run, str) else run[0] for run in alike])
        if kind is Struck and joined.strip():
            lead = " " * (joined[0].isspace() or before[-1:].isalnum() or is_after_struck)
            lines = (f"~~{line.strip()}~~" if line.strip() else "" for line in joined.split("\n"))
            joined, is_after_struck = (
                lead + "\n".join(lines) + " " * joined[-1].isspace(),
                not joined[-1].isspace(),
            )
        elif joined:
            joined, is_after_struck = " " * (is_after_struck and joined[0].isalnum()) + joined, False
        before = joined or before
        yield joined


def _with_addresses(line: str, addresses: Collection[str]) -> str:
    return line.rstrip(" ") + "".join(f" <{url}>" for url in addresses) if addresses else line


def raised(text: str) -> str:
    """Return raised text in a form that keeps it apart, so that $740 with note 1 does not read $7401."""
    if _RAISED_FIGURES.fullmatch(text):
        return text.translate(SUPERSCRIPTS)
    return text if _ORDINAL.fullmatch(text) or not text[0].isalnum() else f"^{text}"


def hidden_address(address: str, text: str) -> str | None:
    """Return the address of a link to the web or to a mailbox, unless the link's text shows it."""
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
