"""Writes files, documents and chunks, and keeps the FTS5 tables and the word counts equal to them."""

import re
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from types import TracebackType
from typing import NamedTuple, Self

import apsw

from mcp_fts.model.crawl import Analysed, Labels, Recognised
from mcp_fts.model.documents import CHUNK_BITS, Gap, Reason, id_range, last_name
from mcp_fts.store import erasure, queries
from mcp_fts.store.database import Database
from mcp_fts.store.tables import jobs, mails, words
from mcp_fts.text.normalise import normalise, visible
from mcp_fts.text.tokens import identifiers, keep_least, tokens
from mcp_fts.text.wording import day

_SQL = queries.load("documents")
_TRANSACTION_CHARACTERS = 8_000_000
_TRANSACTION_SECONDS = 0.7
_COURTESY_SECONDS = 0.05  # between two transactions, so that another process can queue a job
_EXTENSION = re.compile(r"(?<=[^/\\])\.([a-z0-9_+-]{1,12})$")

# The user's facets of a document, as (field, value). The text is fetched only if a facet looks at it.
FindFacets = Callable[[Callable[[], str]], Iterable[tuple[str, str]]]


class FileState(NamedTuple):
    """The columns of `files` that a reading decides."""

    size: int
    modified_ns: int
    signature: str | None = None
    content_hash: str | None = None
    recipe: str | None = None
    ocr: str | None = None
    stale: str | None = None
    blocked: str | None = None


class Placement(NamedTuple):
    """Where a file lies, and all that follows from it."""

    path: str
    folder_id: int
    labelled: str
    labels: Labels
    facets: FindFacets


class _Metadata(NamedTuple):
    file_name: str  # one line each for the file, the member and the attachments
    title: str  # with a further line for each alias
    author: str
    subject: str
    keywords: str
    path: str


class Writer:
    """A write transaction over documents, which long work renews by calling `commit_if_due`.

    FTS5 writes a segment whenever a rowid falls or another statement opens a savepoint. So its rows are
    held back to the end of the transaction and then written in order, into one segment.
    """

    connection: apsw.Connection

    def __init__(self, database: Database, between: Callable[[], None] = lambda: None) -> None:
        self._database = database
        self._between = between

    def __enter__(self) -> Self:
        self._transaction = ExitStack()
        self.connection = self._transaction.enter_context(self._database.write(small_statements=True))
        self._began = time.monotonic()
        self._characters = 0
        self._old_chunks: list[tuple[int, str, str]] = []
        self._new_chunks: list[tuple[int, str, str]] = []
        self._old_metadata: set[int] = set()
        self._new_metadata: dict[int, _Metadata] = {}
        self._old_mails: list[int] = []
        self._new_mails: list[tuple[int, str, str]] = []
        self._gained: Counter[str] = Counter()
        self._lost: Counter[str] = Counter()
        self._camel_parts: dict[str, str] = {}
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None:
            self._commit()
        else:
            self._transaction.__exit__(kind, error, trace)

    def commit_if_due(self) -> None:
        """Commit if much has gathered. Call it only where the index is whole."""
        if (
            self._characters > _TRANSACTION_CHARACTERS
            or time.monotonic() - self._began > _TRANSACTION_SECONDS
        ):
            self._commit()
            time.sleep(_COURTESY_SECONDS)
            self._between()
            self.__enter__()

    def save_file(self, place: Placement, state: FileState) -> int:
        values = state._asdict() | {
            "path": place.path,
            "folder_id": place.folder_id,
            "labelled": place.labelled,
        }
        return int(self.connection.execute(_SQL["save_file"], values).get)

    def touch_file(self, file: int, modified_ns: int, signature: str | None) -> None:
        values = {
            "id": file,
            "modified_ns": modified_ns,
            "seconds": modified_ns // 10**9,
            "day": day(modified_ns // 10**9),
            "signature": signature,
        }
        self.connection.execute(_SQL["touch_file"], values)

    def block_file(self, file: int, why: str) -> None:
        self.connection.execute(_SQL["block_file"], {"id": file, "why": why})

    def delete_file(self, file: int) -> None:
        self.connection.execute(_SQL["outdate_file"], (file,))  # a mailbox may take several transactions
        for number, (_, document, _) in enumerate(self.documents(file)):
            if number:
                self.commit_if_due()
            self.delete(document)
        self.connection.execute(_SQL["delete_file"], (file,))

    def place_file(self, file: int, place: Placement) -> None:
        """Give a file a new path or new labels, without its text being read or indexed again."""
        for member, document, _ in self.documents(file):
            self._label(document, member, place)
        self.connection.execute(_SQL["place_file"], (place.path, place.folder_id, place.labelled, file))

    def documents(self, file: int) -> list[tuple[str | None, int, int]]:
        """Each document's member name, id and number of chunks."""
        return list(self.connection.execute(_SQL["documents"], (file,)))

    def waiting_for_ocr(self, file: int) -> set[str | None]:
        """The names of those members."""
        return {member for (member,) in self.connection.execute(_SQL["waiting_for_ocr"], (file,))}

    def parts_with_text(self, document: int) -> set[str | None]:
        """The names of those attachments. None is the document's own text."""
        return {name for (name,) in self.connection.execute(_SQL["attachments"], _chunk_range(document))}

    def set_skipped_members(self, file: int, counts: Mapping[str, int]) -> None:
        self.connection.execute(_SQL["delete_skipped_members"], (file,))
        self._add_skipped(file, None, counts)

    def add(self, file: int, state: FileState, place: Placement, document: Analysed, recipe: str) -> None:
        labels, chunks, member = place.labels, document.chunks, document.member
        title = document.title or last_name(member or "") or labels.name
        length = sum(chunk.length for chunk in chunks)
        modified = state.modified_ns // 10**9 if document.modified is None else document.modified
        row = (
            *(file, document.language, _extension(labels.name, document), document.file_type),
            *(document.author or None, labels.collection, labels.version, labels.component, document.topic),
            (state.size if member is None else length) if document.size is None else document.size,
            *(document.created, modified),
            *(int(time.time()), document.pages, length, document.word_count, len(chunks), member, title),
            state.content_hash if member is None else document.content_hash,
            document.member_key and _digest(recipe) + document.member_key,
            *(document.header_date, document.text_date, _name_date(member, labels)),
            *(document.metadata_date, day(modified), any(chunk.ocr for chunk in chunks)),
            *(*document.lines, document.standing),
        )
        self.connection.execute(_SQL["add_document"], row)
        new = self.connection.last_insert_rowid()
        numbered = list(enumerate(chunks, new << CHUNK_BITS))
        self.connection.executemany(_SQL["add_chunk"], [(key, *chunk) for key, chunk in numbered])
        for gap in document.gaps:
            self.connection.execute(_SQL["add_gap"], (new, gap.reason.value, gap.detail, gap.part))
        self._add_skipped(file, new, document.skipped)
        for digest in document.pictures:
            self.connection.execute(_SQL["add_picture"], (new, digest))
        if envelope := document.envelope:
            self._new_mails.append((new, envelope.sender, envelope.recipients))
            mails.add(self.connection, new, place.path, document, envelope)
        self._add_facets(new, place, lambda: "".join(chunk.text[: chunk.length] for chunk in chunks))
        self.connection.executemany(_SQL["add_facet"], [(new, *it) for it in document.properties])
        self.connection.executemany(_SQL["add_occurrence"], [(new, it) for it in document.occurrences])

        names = "\n".join(filter(None, [labels.name, member, *document.attachments]))
        titles = "\n".join([title, *document.aliases])
        columns = (names, titles, document.author, document.subject, document.keywords, labels.folders)
        metadata = self._new_metadata[new] = _Metadata._make(map(normalise, columns))
        self._new_chunks += [(key, chunk.text, chunk.heading) for key, chunk in numbered]
        in_text = document.words.split(" ") if document.words else []
        self._gained.update(in_text)
        in_metadata = _words(metadata)
        self._gained.update(in_metadata.difference(in_text))
        keep_least(self._camel_parts, document.camel_parts.items())
        keep_least(self._camel_parts, identifiers(metadata, in_metadata).items())
        self._characters += length

    def delete(self, document: int) -> None:
        """Not for one that was added in this transaction."""
        chunks = self._chunks(document)
        self._lost.update(_words(self._metadata(document)) | _chunk_words(chunks))
        self._old_chunks += [(key, text, heading) for key, text, heading, _ in chunks]
        self._old_metadata.add(document)
        self._old_mails.append(document)
        self._new_metadata.pop(document, None)
        self.connection.execute(_SQL["delete_document"], _chunk_range(document) | {"id": document})

    def _label(self, document: int, member: str | None, place: Placement) -> None:
        labels, old = place.labels, self._metadata(document)
        old_name, newline, others = old.file_name.partition("\n")
        name = normalise(labels.name)
        untitled = member is None and old.title.partition("\n")[0] == old_name
        new = old._replace(
            file_name=name + newline + others,
            title=name + old.title.removeprefix(old_name) if untitled else old.title,
            path=normalise(labels.folders),
        )
        values = (labels.collection, labels.version, labels.component, _name_date(member, labels))
        self.connection.execute(
            _SQL["label_document"], (*values, labels.name if untitled else None, document)
        )
        mails.move(self.connection, document, place.path, member)
        self.connection.execute(_SQL["delete_facets"], (document,))
        self._add_facets(
            document, place, lambda: "".join(text[:length] for _, text, _, length in self._chunks(document))
        )
        if new != old:
            in_text = _chunk_words(self._chunks(document))
            self._lost.update(_words(old) - in_text)
            self._gained.update(_words(new) - in_text)
            keep_least(self._camel_parts, identifiers(new, _words(new)).items())
            self._old_metadata.add(document)
            self._new_metadata[document] = new

    def _add_skipped(self, file: int, document: int | None, counts: Mapping[str, int]) -> None:
        for rule, count in counts.items():
            self.connection.execute(_SQL["add_skipped_parts"], (file, document, rule, count))

    def _add_facets(self, document: int, place: Placement, stored_text: Callable[[], str]) -> None:
        for field, value in place.facets(lambda: visible(stored_text())):
            self.connection.execute(_SQL["add_facet"], (document, field, value))

    def _chunks(self, document: int) -> list[tuple[int, str, str, int]]:
        chunks = list(self.connection.execute(_SQL["chunks"], _chunk_range(document)))
        self._characters += sum(length for *_, length in chunks)
        return chunks

    def _metadata(self, document: int) -> _Metadata:
        return self._new_metadata.get(document) or _Metadata._make(
            self.connection.execute(_SQL["metadata"], (document,)).get
        )

    def _commit(self) -> None:
        with self._transaction:
            jobs.count_change(self.connection)
            run = self.connection.executemany
            run(_SQL["unindex_chunk"], sorted(self._old_chunks))
            run(_SQL["index_chunk"], self._new_chunks)
            run(_SQL["delete_metadata"], [(document,) for document in sorted(self._old_metadata)])
            run(_SQL["add_metadata"], [(key, *row) for key, row in sorted(self._new_metadata.items())])
            run(_SQL["delete_correspondents"], [(document,) for document in sorted(self._old_mails)])
            run(_SQL["add_correspondents"], self._new_mails)
            if self._old_metadata:
                erasure.request(self.connection, erasure.ROUTINE_SECONDS)
            self._gained.subtract(self._lost)
            if self._gained:
                words.count(self.connection, self._gained, self._camel_parts)


def unkeyed_range(connection: apsw.Connection) -> tuple[int, int] | None:
    """The ids of the first and the last word that wait for their keys."""
    first, last = connection.execute(_SQL["unkeyed_range"]).get
    return None if first is None else (first, last)


def member_keys(
    connection: apsw.Connection, path: str, recipe: str, engine: str | None
) -> dict[str, list[str]]:
    """The names of a file's members that a reading may keep, by key. `engine` is that of its OCR."""
    names: dict[str, list[str]] = {}
    values = {"path": path, "recipe": _digest(recipe), "engine": engine}
    for key, member in connection.execute(_SQL["member_keys"], values):
        names.setdefault(key, []).append(member)
    return names


def recognised(connection: apsw.Connection, path: str) -> dict[str | None, Recognised]:
    """Return what OCR has made of each document of a file, by member."""
    found: dict[str | None, Recognised] = {}
    for member, detail, part in connection.execute(_SQL["illegible"], (path,)):
        own = found.setdefault(member, Recognised([], []))
        if detail:
            own.gaps.append(Gap(Reason.ILLEGIBLE, detail, part))
    for member, attachment, page, label, text in connection.execute(_SQL["recognised"], (path,)):
        found[member].texts.append((attachment, page, label, text))
    return found


def _name_date(member: str | None, labels: Labels) -> str | None:
    from mcp_fts.document import dating  # compiling its patterns would slow a scan that writes nothing

    return dating.of_path(member or f"{labels.folders}/{labels.name}")


def _digest(recipe: str) -> str:
    return f"{zlib.crc32(recipe.encode()):08x}"


def _chunk_range(document: int) -> dict[str, int]:
    first, last = id_range(document)
    return {"first": first, "last": last}


def _words(texts: Iterable[str]) -> set[str]:
    return set(tokens("\n".join(texts)))


def _chunk_words(chunks: Iterable[tuple[int, str, str, int]]) -> set[str]:
    found: set[str] = set()
    for _, text, heading, _ in chunks:
        found.update(tokens(f"{text}\n{heading}"))
    return found


def _extension(file_name: str, document: Analysed) -> str | None:
    """Return a file's extension, or that of a member of an archive. A record's name has none."""
    member = document.member or ""
    own = _EXTENSION.search((member.rpartition("/")[0] if document.is_record else member).lower())
    if own:
        return own[1]
    found = _EXTENSION.search(file_name.lower())
    return found[1] if found else None
