"""Maildir++, which keeps every mail folder but the inbox under a name with a dot, such as `.Sent`."""

from collections.abc import Callable

_MARKER = "maildirfolder"
SIGNS = ("cur", "new", _MARKER)  # the names that make a mail folder of the one that holds them


def is_subfolder(parent: str, name: str, exists: Callable[[str], bool]) -> bool:
    """Whether a folder with a dot is one of a Maildir. `exists` gets paths that are relative to `parent`.

    A copy may lack the empty folders. A Maildir that is itself hidden, such as `~/.maildir`, does not count.
    """
    has_mail = exists(f"{name}/cur") or exists(f"{name}/new")
    return has_mail and (exists(f"{name}/{_MARKER}") or exists("cur") or parent.lower() == "maildir")
