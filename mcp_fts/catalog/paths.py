"""From a path, as a person or a model gives it, to an indexed file. No file is ever opened."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import apsw

from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.files import real_path
from mcp_fts.model.filter_fields import ALIASES, PROPERTY
from mcp_fts.store import queries
from mcp_fts.store.tables import folders
from mcp_fts.text.normalise import normalise
from mcp_fts.text.tokens import tokens
from mcp_fts.text.wording import bullets

_SQL = queries.load("excerpt")
_CANDIDATES = 10
_NAME_WORDS = 50
# What file managers, browsers and people call a copy, or the place for one.
_COPY = re.compile(
    r"(?i)(?<![^\W_])(?:cop(?:y|ies)|kopien?|backups?|sicherung|downloads|old|alt|te?mp|bak)(?![^\W_])"
    r"|\(\d{1,2}\)"
)
_LONGEST_PATH = 32_767  # Windows' limit, the highest of any system
_ABSOLUTE = re.compile(r"/|[a-z]:/")
_FILE_URL = re.compile(r"file://(?:localhost)?(?:/(?=[A-Za-z]:))?")
_LINK = re.compile(r"!?\[\[(?P<name>[^|#^]+).*\]\]")
_EXTENSION = re.compile(r"\.\w+(?=/)")


def find_file(connection: apsw.Connection, given: str) -> tuple[str, str | None]:
    """The file's path in the index, and the member if `given` goes on into an archive."""
    if not given.strip() or len(given) > _LONGEST_PATH:
        raise InvalidRequest("Give a document's path as `search` shows it, or its file name.")
    given = given.encode(errors="replace").decode()
    for path in (given, tidied := tidy(given)):
        if connection.execute(_SQL["file"], (path,)).fetchall():
            return path, None

    wanted, resolved = comparable(tidied), comparable(_resolved(tidied))
    ends = [extension.end() for extension in _EXTENSION.finditer(wanted)][-_CANDIDATES:]
    readings = [(wanted, None), (resolved, None), *((wanted[:end], wanted[end + 1 :]) for end in ends)]
    # A file with no word in its name, or with no document, is found only among all.
    spellings = [tidied.replace("\\", "/"), *(file for file, _ in readings)]  # FTS5 has its own lower case
    for paths in (_named_like(connection, spellings), _all(connection)):
        known = {path: comparable(path) for path in paths}
        for file, member in readings:
            if found := _matching(known, file):
                return _only(found, given, "files", "path"), member

    if notes := _notes_named(connection, known, given):
        return _only(notes, given, "notes", "path"), None
    if not wanted or any(_end_of_folder(key, wanted) for key in known.values()):
        raise NotFound(f"{given} is a folder. To list its documents, search with a `file_path` filter.")
    if namesakes := _matching(known, wanted.rpartition("/")[2]):
        raise NotFound(f"{given} is not in the index. These have the same name:{listed(namesakes)}")
    raise NotFound(f"{given} is not in the index. Search for its name, and use the path of the hit.")


def find_folder(connection: apsw.Connection, given: str) -> str | None:
    """The indexed folder that an absolute path names, in whatever letter case or Unicode form."""
    found = folders_named(connection, given) if _ABSOLUTE.match(comparable(tidy(given))) else []
    return _only(found, given, "folders", "path") if found else None


def folders_named(connection: apsw.Connection, given: str) -> list[str]:
    """The indexed folders that have this path or, if it is relative, end in it."""
    wanted = {comparable(tidied := tidy(given)), comparable(_resolved(tidied))}
    added = [folder.path for folder in folders.added(connection)]
    found = set()
    # "." stands for a file in each added folder, which may have none.
    for path in (*(folders.prefix(folder) + "." for folder in added), *_all(connection)):
        key, separator = comparable(path), folders.separator(path)
        for end in filter(None, (_end_of_folder(key, each) for each in wanted)):
            found.add(separator.join(path.split(separator)[: key.count("/", 0, end) + 1]))
    return sorted(each for each in found if any(folders.is_within(each, top) for top in added))


def find_member(members: Sequence[str], given: str, path: str) -> str:
    if given in members:
        return given
    if found := _matching({member: comparable(member) for member in members}, comparable(given)):
        return _only(found, given, f"members of {path}", "member")
    if not members:
        raise NotFound(f"{path} has no members. Leave out `member`; a mail's attachments come with it.")
    raise NotFound(
        f"{path} has no member {given} in the index, which leaves out secrets, hidden and excluded files, "
        f"and what is no document. It has:{listed(members)}"
    )


def copy_marks(path: str) -> int:
    return len(_COPY.findall(path))


def comparable(path: str) -> str:
    """The same for paths that differ only in letter case, composition of accents or kind of slash."""
    return unicodedata.normalize("NFC", path).lower().replace("\\", "/").rstrip("/")


def listed(names: Sequence[str]) -> str:
    return "".join(f"\n{line}" for line in bullets(names, _CANDIDATES))


def tidy(given: str) -> str:
    path = given.strip().strip("\"'`")
    if scheme := _FILE_URL.match(path):
        path = unquote(path[scheme.end() :])
    return os.path.normpath(os.path.expanduser(path.replace("\0", " ")))


def _notes_named(connection: apsw.Connection, known: dict[str, str], given: str) -> list[str]:
    """Return the notes that a link's text names: by the file's name without its extension, or by an alias."""
    name = comparable(link["name"] if (link := _LINK.fullmatch(given.strip())) else given).strip()
    # Logseq writes a slash in a page's name as three underscores, and other signs as a URL has them.
    notes = {
        path: unquote(key.removesuffix(".md")).replace("___", "/")
        for path, key in known.items()
        if key.endswith(".md")
    }
    aliases = connection.execute(_SQL["aliases"], (PROPERTY + ALIASES,))
    return _matching(notes, name) or sorted({path for path, alias in aliases if comparable(alias) == name})


def _all(connection: apsw.Connection) -> Iterator[str]:
    for (path,) in connection.execute(_SQL["paths"]):
        yield path


def _named_like(connection: apsw.Connection, paths: Sequence[str]) -> Iterator[str]:
    """The files whose names start with the words of one of these names."""
    names = {" ".join(tokens(normalise(path.rpartition("/")[2]))[:_NAME_WORDS]) for path in paths}
    query = " OR ".join(f'file_name: ^"{name}"' for name in names)
    for (path,) in connection.execute(_SQL["named"], (query,)):
        yield path


def _resolved(path: str) -> str:
    """Without symlinks, as the index has it. Not a network share: resolving its name would call that host."""
    key = comparable(path)
    return path if key.startswith(("//", "/??/")) or not _ABSOLUTE.match(key) else real_path(path)


def _matching(known: dict[str, str], wanted: str) -> list[str]:
    """The names that equal `wanted` or else, if it is relative, end in it."""
    equal = [name for name, key in known.items() if key == wanted]
    if equal or _ABSOLUTE.match(wanted):
        return equal
    tail = "/" + wanted
    return [name for name, key in known.items() if key.endswith(tail)]


def _end_of_folder(key: str, wanted: str) -> int:
    """Where a path leaves the wanted folder. 0 if it is not in it."""
    if _ABSOLUTE.match(wanted):
        return len(wanted) * key.startswith(wanted + "/")
    start = key.find(f"/{wanted}/")
    return start + 1 + len(wanted) if start >= 0 else 0


def _only(found: Sequence[str], given: str, things: str, argument: str) -> str:
    if len(found) > 1:
        raise InvalidRequest(f"{given} fits {len(found)} {things}. Give one as `{argument}`:{listed(found)}")
    return found[0]
