"""What a mail's folder and file name say of its standing. They change when it is moved."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import dropwhile, takewhile
from typing import Literal

from mcp_fts.model.documents import SET_BACK, Standing

Purpose = Standing | Literal["sent"]

_NAMES: dict[Purpose, str] = {
    "draft": "drafts?|entw(?:ü|ue)rfe|entwurf",
    "spam": "spam|spamverdacht|bulk mail|junk(?:[ -](?:e-?)?mail)?",
    "trash": "trash|bin|papierkorb|deleted(?: items| messages)?|gelöscht(?:e elemente|e objekte)?",
    "sent": "sent(?:[ -](?:items|messages|mail))?|gesendet(?:e elemente|e objekte)?",
}
_NUMBERED = r"(?:-\d)?"  # as Thunderbird names the file of a folder that it has made anew
_ROOTS = ("inbox", "[gmail]", "[google mail]")  # below which some servers keep their own folders
_MAILBOX_ENDING = re.compile(r"\.(?:mbox|mbx|sbd)(?:\.\w{2,3})?$", re.I)
_PARENT_ENDINGS = (".sbd", ".mbox")  # of a mail folder that holds others, in Thunderbird and Apple Mail
_MAILDIR_FLAGS = re.compile(r"[:;!\uf022\uf03a]2,([A-Za-z]*)$")  # Windows and its shares allow no colon
_IMAP_UTF7 = re.compile(r"&([A-Za-z0-9+,]+)-")


def purpose(name: str) -> Purpose | None:
    """Return what a mail program uses the folder or label of this name for, if it is one of its own."""
    spelled = _IMAP_UTF7.sub(
        lambda it: f"+{it[1].replace(',', '/')}-".encode().decode("utf-7", "replace"), name
    )
    spelled = unicodedata.normalize("NFC", spelled).lower()
    return next(
        (it for it, names in _NAMES.items() if re.fullmatch(f"(?:{names}){_NUMBERED}", spelled)), None
    )


def gravest(found: Iterable[Purpose | None]) -> Standing | None:
    """Return the standing to show of several: a deleted draft is above all unsent."""
    present = set(found)
    return next((it for it in SET_BACK if it in present), None)


def standing(own: Standing | None, path: str, *, in_mailbox: bool, delivered: bool) -> Standing | None:
    """Return the standing of a mail that states `own`, and is the file at `path` or lies in that mailbox."""
    names = re.split(r"[/\\]", path)
    found = _MAILDIR_FLAGS.search(names[-1])
    flags = found[1] if found else ""
    folder = _folder_purpose(names, in_mailbox=in_mailbox)
    if folder == "draft" and delivered:
        folder = None
    if own == "draft" and folder == "sent":  # the sender's copy may keep a draft's headers
        own = None
    return gravest([own, folder, "draft" if "D" in flags else None, "trash" if "T" in flags else None])


def _folder_purpose(names: list[str], *, in_mailbox: bool) -> Purpose | None:
    if not (levels := _mail_folder(names, in_mailbox=in_mailbox)):
        # An ordinary folder may hold the drafts of a contract, or programs, and mails about them.
        parent = names[-2] if len(names) > 1 and not in_mailbox else ""
        return None if purpose(parent) == "draft" or parent.lower() == "bin" else purpose(parent)
    top, *below = list(dropwhile(lambda name: name.lower() in _ROOTS, levels)) or levels
    found = purpose(top)
    return found if found == "trash" or not below else None  # a deleted folder moves into the trash


def _mail_folder(names: list[str], *, in_mailbox: bool) -> list[str]:
    """Return a mail's folder from the top down, as its mail program shows it. A loose file has none."""
    *above, name = names
    if in_mailbox and name != "mbox":
        above.append(name)
    elif len(above) > 1 and above[-1] in ("cur", "new"):
        return above[-2].removeprefix(".").split(".")
    elif name.endswith(".emlx"):  # it lies some levels below its folder
        above = list(dropwhile(lambda it: not it.endswith(".mbox"), reversed(above)))[::-1]
    elif not in_mailbox:
        return []
    parents = list(takewhile(lambda it: it.endswith(_PARENT_ENDINGS), reversed(above[:-1])))
    return [_MAILBOX_ENDING.sub("", it) for it in (*reversed(parents), *above[-1:])]
