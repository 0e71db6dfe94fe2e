"""Writes what came of reading a file into the index."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from mcp_fts import extract
from mcp_fts.crawl import rules
from mcp_fts.crawl.context import Context, Work
from mcp_fts.crawl.labels import one_line
from mcp_fts.crawl.moves import Moves
from mcp_fts.crawl.tasks import Piece
from mcp_fts.model.crawl import Analysed, Skip, StoredFile
from mcp_fts.model.documents import Gap, Reason
from mcp_fts.store import folders, memory
from mcp_fts.store.documents import FileState, Writer


class Next(Enum):
    """What a file needs after a piece of it was recorded."""

    NOTHING = auto()
    OCR = auto()
    READING = auto()  # it was only hashed, and the file that it equals has been claimed by a twin


@dataclass
class _Open:
    """A file whose documents are being replaced, one by one, so that a mailbox is never missing."""

    before: StoredFile | None
    old: dict[str | None, list[int]] = field(default_factory=dict)  # by member: those yet to be replaced
    with_text: set[int] = field(default_factory=set)  # of the old ones
    reasons: set[Reason] = field(default_factory=set)  # of the new ones' gaps
    written: int = 0


class Recorder:
    def __init__(self, context: Context, moves: Moves) -> None:
        self._context = context
        self._moves = moves
        self._open: dict[str, _Open] = {}

    def record(self, writer: Writer, work: Work, piece: Piece, *, last: bool) -> Next:
        path = work.found.path
        file = self._open.pop(path, None) or self._begin(writer, path)
        if piece.known:
            return self._recognise(writer, work, file.before, piece.content_hash)
        if not last:
            # Without a recipe, a file that a kill leaves half written is read again.
            self._replace(
                writer, work, file, FileState(work.found.size, work.found.modified_ns), piece.documents
            )
            self._open[path] = file
            return Next.NOTHING
        if not (piece.documents or piece.failure or file.written):
            self._skip(writer, work, file.before)
            return Next.NOTHING
        return self._finish(writer, work, file, piece)

    def abandon(self, path: str) -> None:
        """Its reading starts over, or will not go on."""
        self._open.pop(path, None)

    def delete(self, writer: Writer, files: Iterable[StoredFile]) -> None:
        for file in files:
            writer.delete_file(file.id)
            for report in self._context.reports(file.path):
                report.removed += 1
            writer.breathe()

    def _begin(self, writer: Writer, path: str) -> _Open:
        file = _Open(folders.files(writer.connection, path).get(path))
        for member, document, chunks in writer.documents(file.before.id) if file.before else ():
            file.old.setdefault(member, []).append(document)
            if chunks:
                file.with_text.add(document)
        return file

    def _recognise(
        self, writer: Writer, work: Work, before: StoredFile | None, content_hash: str | None
    ) -> Next:
        found, same = work.found, before
        if not (
            same and same.content_hash == content_hash and self._context.is_current(same.recipe, found.name)
        ):
            if not (same := self._moves.origin(found, content_hash)):
                return Next.READING
            if before:
                writer.delete_file(before.id)
            writer.place_file(same.id, self._context.place(found.path))
            self._count(work, same)
        writer.touch_file(same.id, found.modified_ns)
        return Next.OCR if self._context.wants_ocr(same.ocr) else Next.NOTHING

    def _finish(self, writer: Writer, work: Work, file: _Open, piece: Piece) -> Next:
        context, found, failure = self._context, work.found, piece.failure
        documents = list(piece.documents)
        why = one_line(failure.detail) if failure else None
        # A file that has turned into a scan is not unreadable, and its old text is no longer true.
        keep_text = bool(failure and failure.reason != Reason.NEEDS_OCR and file.with_text)
        if file.before and why and keep_text and piece.blocked and not (documents or file.written):
            writer.block_file(file.before.id, why)
            return Next.NOTHING
        if failure and why:
            file.reasons.add(failure.reason)
            partly = bool(documents or file.written)
            if partly or not keep_text:
                gap = Gap(failure.reason, why, "the rest of the file" if partly else None)
                documents.append(Analysed(extract.file_type(found.name), gaps=[gap]))

        file.reasons.update(gap.reason for document in documents for gap in document.gaps)
        ocr = context.ocr_engine if work.ocr else "" if Reason.NEEDS_OCR in file.reasons else None
        state = FileState(
            found.size,
            found.modified_ns,
            None if keep_text or piece.blocked else piece.content_hash,
            context.recipe(found.name, limited=Reason.TOO_LARGE in file.reasons),
            ocr,
            stale=why if keep_text else None,
            blocked=why if piece.blocked else None,
        )
        leftovers = file.old.keys() - {document.member for document in documents}
        if leftovers and not keep_text:
            for number, member in enumerate(leftovers):
                if number == 1:  # a mailbox that has shrunk may take several transactions
                    writer.save_file(context.place(found.path), FileState(found.size, found.modified_ns))
                elif number:
                    writer.breathe()
                self._delete_member(writer, file, member)
        self._replace(writer, work, file, state, documents)
        return Next.OCR if context.wants_ocr(ocr) else Next.NOTHING

    def _replace(
        self, writer: Writer, work: Work, file: _Open, state: FileState, new: list[Analysed]
    ) -> None:
        place = self._context.place(work.found.path)
        file_id = writer.save_file(place, state)
        for document in new:
            if document.member is None:
                self._keep_version(writer, file, state, document)
            self._delete_member(writer, file, document.member)
            writer.add(file_id, state, place, document)
            file.reasons.update(gap.reason for gap in document.gaps)
        file.written += len(new)
        self._count(work, file.before)

    def _keep_version(self, writer: Writer, file: _Open, state: FileState, new: Analysed) -> None:
        for old in file.with_text.intersection(file.old.get(None, ())):
            if memory.wants_versions(self._context.database.path, self._context.settings):
                text = "".join(chunk.text[: chunk.length] for chunk in new.chunks)
                memory.keep_version(writer.connection, old, state.content_hash, text)

    def _delete_member(self, writer: Writer, file: _Open, member: str | None) -> None:
        for document in file.old.pop(member, ()):
            writer.delete(document)
            file.with_text.discard(document)

    def _skip(self, writer: Writer, work: Work, before: StoredFile | None) -> None:
        found = work.found
        self.delete(writer, [before] if before else [])
        skip = Skip(rules.CONTENT, found.size, found.modified_ns, self._context.recipe(found.name))
        folders.set_skips(writer.connection, {found.path: skip})

    def _count(self, work: Work, before: StoredFile | None) -> None:
        if not work.counted:
            work.counted = True
            for report in self._context.reports(work.found.path):
                if before:
                    report.changed += 1
                else:
                    report.added += 1
