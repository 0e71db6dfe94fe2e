"""What all archives share: which members are read, under which limits, and by what names."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import PurePosixPath

from mcp_fts.document import mail_folders
from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.companions import companion_of
from mcp_fts.extract.containers import maildir, package_folder
from mcp_fts.extract.faults import parsing, too_large
from mcp_fts.extract.members import KEY_LENGTH, Names
from mcp_fts.extract.readers.nested.attachments import guarded
from mcp_fts.extract.skip import member_rule
from mcp_fts.extract.source import MB, Source
from mcp_fts.model.skips import HIDDEN


@dataclass(frozen=True, slots=True)
class Entry:
    """A member as its archive lists it."""

    name: str
    size: int
    modified: datetime | None
    read: Callable[[], bytes]
    rule: str | None = None  # that skips it for its kind, such as a link
    encrypted: bool = False


def wanted(entries: Sequence[Entry], source: Source) -> list[Entry]:
    """Those that no rule skips, with each package folder as one."""
    kept, hidden = [], _hidden(entries)
    for entry in _with_packages(entries):
        if rule := _rule(entry, source, hidden):
            source.members.skip(entry.name, rule)
        else:
            kept.append(entry)
    return kept


def documents(entries: Sequence[Entry], source: Source) -> Iterator[Document]:
    names = Names(source.members)
    companion = _companions(entries, source)
    for entry in entries:
        read = partial(_documents, entry, source, names, partial(companion, entry.name))
        for document in guarded(entry.name, read):
            if document.member is None:
                document.size, document.modified = entry.size, entry.modified
            whole = f"{entry.name}/{document.member}" if document.member else entry.name
            if unique := names.unique(whole, document.member_key):
                document.member = unique
                yield document


def _companions(entries: Sequence[Entry], source: Source) -> Callable[[str], bytes | None]:
    """Return a function that gives the content of a member's companion, if that can be read."""
    by_name = {entry.name: entry for entry in entries if entry.size <= source.settings.max_text_mb * MB}

    @lru_cache(1)
    def content(name: str) -> bytes | None:
        try:
            with parsing():
                return by_name[name].read() if name in by_name else None
        except Unreadable:  # which is reported where it is read for itself
            return None

    return lambda name: content(str(path)) if (path := companion_of(PurePosixPath(name))) else None


def _documents(
    entry: Entry, source: Source, names: Names, companion: Callable[[], bytes | None]
) -> Iterator[Document]:
    if entry.size > source.settings.max_file_mb * MB and not entry.encrypted:
        raise too_large("The file", "max_file_mb", source.settings.max_file_mb)
    data = entry.read()
    content_hash = hashlib.sha256(data).hexdigest()
    key = content_hash[:KEY_LENGTH] + re.sub(r"\D", "", str(entry.modified))
    source.heartbeat()
    if names.keep(key, entry.name):
        return
    for document in source.nested(entry.name, data, companion):
        document.content_hash = document.content_hash or content_hash
        if document.member is None:  # a member of an inner archive or mailbox has its own
            document.member_key = key
        if envelope := document.envelope:
            document.standing = mail_folders.standing(
                document.standing, entry.name, in_mailbox=document.is_record, delivered=envelope.delivered
            )
        yield document


def _rule(entry: Entry, source: Source, hidden: set[str]) -> str | None:
    if rule := member_rule(entry.name, source.settings):
        return rule
    return entry.rule if hidden.isdisjoint(_lineage(entry.name)) else HIDDEN


def _hidden(entries: Sequence[Entry]) -> set[str]:
    """Return the paths of the files and folders whose names start with a dot, but for a Maildir's folders."""
    present = {path for entry in entries for path in _lineage(entry.name)}

    def is_hidden(path: str) -> bool:
        parent, slash, name = path.rpartition("/")
        if not (name.startswith(".") and name.strip(".")):
            return False
        return not maildir.is_subfolder(
            parent.rpartition("/")[2], name, lambda inner: parent + slash + inner in present
        )

    return set(filter(is_hidden, present))


def _lineage(name: str) -> Iterator[str]:
    """Yield `a` and `a/b` for `a/b`."""
    return accumulate(name.split("/"), "{}/{}".format)


def _with_packages(entries: Sequence[Entry]) -> Iterator[Entry]:
    """In the archive's order, since going back in a compressed tar file means unpacking it again."""
    parts: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        for folder in _possible_packages(entry.name):
            if not entry.rule and package_folder.is_part(part := entry.name[len(folder) + 1 :]):
                parts[folder][part] = entry
    packages = {folder for folder, found in parts.items() if package_folder.is_document(found)}
    for entry in entries:
        package = next(filter(packages.__contains__, _possible_packages(entry.name)), None)
        if package is None:
            yield entry
        elif package in parts:
            yield _package(package, parts.pop(package))


def _possible_packages(name: str) -> Iterator[str]:
    folders = name.split("/")[:-1]
    return ("/".join(folders[: n + 1]) for n, each in enumerate(folders) if package_folder.has_ending(each))


def _package(name: str, parts: dict[str, Entry]) -> Entry:
    return Entry(
        name,
        sum(entry.size for entry in parts.values()),
        max((entry.modified for entry in parts.values() if entry.modified), default=None),
        lambda: package_folder.packed((part, entry.read()) for part, entry in parts.items()),
        encrypted=any(entry.encrypted for entry in parts.values()),
    )
