"""What mail programs note on a mail that they keep: its labels, and that it is unsent, spam or deleted."""

import re
from collections.abc import Callable, Iterator

from mcp_fts.document.mail_folders import Purpose, gravest, purpose
from mcp_fts.model.documents import Standing

_LABEL = re.compile(r'\s*"((?:[^"\\]|\\.|"")*)"|([^,]+)')
_ESCAPED = re.compile(r'\\(.)|"(")')
# Nearly every mail has been opened, and a search for that word must not find them all.
_NO_LABEL = re.compile(r"opened|geöffnet|imap_.*", re.I)
_APPLE_FLAGS = re.compile(rb"<key>flags</key>\s*<integer>(\d{1,20})<")
_APPLE_BITS: dict[Standing, int] = {"trash": 1 << 1, "draft": 1 << 6, "spam": 1 << 24}


def labels(header: str) -> list[str]:
    """Return the labels in X-Gmail-Labels. Some are in quotes, or start with a backslash."""
    found = (_ESCAPED.sub(r"\1\2", quoted) or bare for quoted, bare in _LABEL.findall(header))
    names = (name.strip().removeprefix("\\") for name in found)
    return [name for name in names if name and not _NO_LABEL.fullmatch(name)]


def standing(header: Callable[[str], str], tags: list[str], *, delivered: bool) -> Standing | None:
    """Return the standing that a mail's labels and its other headers state."""
    found: list[Purpose | None] = [purpose(tag) for tag in tags]
    # On a mail that came in, a label such as Entwurf is the user's own, and speaks of its subject.
    if header("Delivered-To"):
        found = [it for it in found if it != "draft"]
    status = header("X-Status")
    if "D" in status:
        found.append("trash")
    # Some programs send a draft with these headers still in it.
    is_marked_unsent = "T" in status or header("X-Unsent") == "1" or header("X-Mozilla-Draft-Info")
    if is_marked_unsent and not delivered and "sent" not in found:
        found.append("draft")
    return gravest(found)


def apple_flags(notes: bytes) -> Iterator[Standing]:
    """Yield what the property list at the end of an EMLX file states."""
    if found := _APPLE_FLAGS.search(notes):
        yield from (name for name, bit in _APPLE_BITS.items() if int(found[1]) & bit)
