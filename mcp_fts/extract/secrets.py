"""Secrets that show in a file's content, whatever its name."""

import re

from mcp_fts.extract.formats import TABLE, extension

# The line that opens a key, then the key itself: a manual that only shows the line holds no secret.
_PRIVATE_KEY = re.compile(
    r"(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
    r"((?:\s++[\w-]++: .{0,100}\n){0,5}(?:(?:[\s>#]|\\[rn])*+[A-Za-z0-9+/=]{40,}+)++"
    r"(?:[\sA-Za-z0-9+/=>#\\]{0,100}(?=-----END))?)"
)
_AGE_KEY = re.compile(r"(AGE-SECRET-KEY-1)([0-9A-Z]{50,})")
_KEY_FILES = (b"PuTTY-User-Key-File-", b"AGE-SECRET-KEY-1", b"$ANSIBLE_VAULT;")
_PEM_FILES = (b"-----BEGIN ", b"Bag Attributes", b'{"', b"{\n", b"{\r")  # cloud accounts use JSON
# Columns in the first row of a table, as browsers, password managers and people make them.
_FIRST_ROW = re.compile(rb"(?:sep=.\s+)?([^\r\n]*)")
_SECRET_COLUMN = re.compile(
    rb"(?:login[ _])?(?:passwor[dt]|kennwort|passphrase|secret[ _](?:access[ _])?key)"
)
_ACCOUNT_COLUMN = re.compile(
    rb"user|benutzer|login|name|mail|url|site|seite|host|account|konto|service|dienst|key"
)


def is_secret(name: str, head: bytes) -> bool:
    """Whether a file's first bytes show it to be a key or a list of passwords."""
    suffix = extension(name)
    if suffix == "key":  # Keynote's files are ZIP files
        return not head.startswith(b"PK")
    head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").lstrip()  # UTF-16 too
    if head.startswith(_PEM_FILES):
        return bool(_PRIVATE_KEY.search(head.decode("latin-1")))
    is_table = suffix in TABLE.extensions.split()
    return head.startswith(_KEY_FILES) or (is_table and _lists_passwords(head.lower()))


def _lists_passwords(head: bytes) -> bool:
    """A Kennwort is also a donation's reference: only one beside an account is a password."""
    cells = [cell.strip(b' "') for cell in re.split(rb"[,;\t|]", _FIRST_ROW.findall(head)[0])]
    others = [cell for cell in cells if not _SECRET_COLUMN.fullmatch(cell)]
    return others != cells and any(map(_ACCOUNT_COLUMN.search, others))


def without_keys(text: str) -> str:
    """A document's text, less any private key that was pasted into it. Its lines keep their numbers."""
    for sign, pattern in (("PRIVATE KEY", _PRIVATE_KEY), ("AGE-SECRET", _AGE_KEY)):
        if sign in text:
            text = pattern.sub(lambda key: f"{key[1]} [not indexed] " + "\n" * key[2].count("\n"), text)
    return text
