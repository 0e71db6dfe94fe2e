"""Writes what came of reading a file into the index."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from mcp_fts import extract
from mcp_fts.crawl.changes.moves import Moves
from mcp_fts.crawl.context import Context, Work
from mcp_fts.crawl.workers.protocol import Reading
from mcp_fts.model import skips
from mcp_fts.model.crawl import Analysed, Skip, StoredFile
from mcp_fts.model.documents import Gap, Reason
from mcp_fts.store import erasure, pictures
from mcp_fts.store.tables import folders, versions
from mcp_fts.store.tables.documents import FileState, Writer
from mcp_fts.text.normalise import one_line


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
    kept: dict[int, set[bytes]] = field(default_factory=dict)  # their pictures with a text, in chunks or not
    reasons: set[Reason] = field(default_factory=set)  # of the new ones' gaps
    written: int = 0


class Recorder:
    def __init__(self, context: Context, moves: Moves) -> None:
        self._context = context
        self._moves = moves
        self._open: dict[str, _Open] = {}

    def record(self, writer: Writer, work: Work, reading: Reading, *, last: bool) -> Next:
        path = work.found.path
        file = self._open.pop(path, None) or self._begin(writer, path)
        if reading.known:
            return self._recognise(writer, work, file.before, reading.content_hash)
        if not last:
            self._replace(writer, work, file, _unfinished(work), reading.documents)
            self._open[path] = file
            return Next.NOTHING
        if not (reading.documents or reading.unchanged or reading.failure or file.written):
            self._skip(writer, work, file.before, private=bool(reading.private))
            return Next.NOTHING
        return self._finish(writer, work, file, reading)

    def abandon(self, path: str) -> None:
        """Drop a half-written file, whose reading starts over, or will not go on."""
        self._open.pop(path, None)

    def delete(self, writer: Writer, files: Iterable[StoredFile], *, private: bool = False) -> None:
        """The text of `private` files is erased at once, as a removal's is."""
        for file in files:
            writer.delete_file(file.id)
            if private:
                erasure.request(writer.connection, with_history=True)
            for report in self._context.reports(file.path):
                report.removed += 1
            writer.commit_if_due()

    def _begin(self, writer: Writer, path: str) -> _Open:
        file = _Open(folders.files(writer.connection, path).get(path))
        if file.before:
            file.kept = pictures.kept_of_file(writer.connection, file.before.id)
            for member, document, chunks in writer.documents(file.before.id):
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
        writer.touch_file(same.id, found.modified_ns, found.signature)
        work.indexed, work.recognised_hash = (
            True,
            self._context.recognised_hash(same._replace(path=found.path)),
        )
        return Next.OCR if self._context.wants_ocr(same.ocr) else Next.NOTHING

    def _finish(self, writer: Writer, work: Work, file: _Open, reading: Reading) -> Next:
        context, found, failure = self._context, work.found, reading.failure
        documents = list(reading.documents)
        why = one_line(failure.detail) if failure else None
        keep_text = _keeps_text(work, file, reading)
        partly = bool(documents or reading.unchanged or file.written) or (keep_text and _has_members(file))
        if file.before and why and keep_text and reading.blocked and not (documents or file.written):
            writer.block_file(file.before.id, why)
            return Next.NOTHING
        if failure and why:
            file.reasons.add(failure.reason)
            if partly or not keep_text:
                gap = Gap(failure.reason, why, "the rest of the file" if partly else None)
                documents.append(Analysed(extract.file_type(found.name), gaps=[gap]))

        file.reasons.update(gap.reason for document in documents for gap in document.gaps)
        state = FileState(
            found.size,
            found.modified_ns,
            found.signature,
            None if keep_text or reading.blocked else reading.content_hash,
            context.recipe(found.name, limited=Reason.TOO_LARGE in file.reasons),
            self._ocr_state(writer, work, file, reading),
            stale=why if keep_text else None,
            blocked=why if reading.blocked else None,
        )
        leftovers = file.old.keys() - {document.member for document in documents} - set(reading.unchanged)
        if file.before and leftovers and not keep_text:
            private, locked = set(reading.private), (failure and failure.reason) == Reason.PASSWORD
            for number, member in enumerate(leftovers):
                if number == 1:  # a mailbox that has shrunk may take several transactions
                    writer.save_file(context.place(found.path), _unfinished(work))
                elif number:
                    writer.commit_if_due()
                had_text = any(old in file.with_text or old in file.kept for old in file.old[member])
                self._delete_member(writer, file, member)
                if had_text and (locked or not private.isdisjoint(_tails(member or ""))):
                    _erase_now(writer, file.before.id)
        file_id = self._replace(writer, work, file, state, documents)
        if reading.skipped or (file.before and not keep_text):
            writer.set_skipped_members(file_id, reading.skipped)
        return Next.OCR if context.wants_ocr(state.ocr) else Next.NOTHING

    def _ocr_state(self, writer: Writer, work: Work, file: _Open, reading: Reading) -> str | None:
        """For the column `ocr`, which also speaks for the members that were not read this time."""
        engine = self._context.ocr_engine if work.ocr or reading.engines else None
        if work.ocr and reading.engines <= {engine}:
            return engine
        if earlier := reading.engines - {engine, None}:  # its text stands in
            return earlier.pop()
        if Reason.NEEDS_OCR in file.reasons:
            return ""
        if file.before and work.recognised_hash and work.recognised_hash == reading.content_hash:
            return file.before.ocr
        if not (file.before and reading.unchanged):
            return engine
        waiting = not writer.waiting_for_ocr(file.before.id).isdisjoint(reading.unchanged)
        return "" if waiting else file.before.ocr or engine

    def _replace(self, writer: Writer, work: Work, file: _Open, state: FileState, new: list[Analysed]) -> int:
        place, recipe = self._context.place(work.found.path), self._context.recipe(work.found.name)
        file_id = writer.save_file(place, state)
        for document in new:
            if document.member is None:
                self._keep_version(writer, file, state, document)
            if self._hides_text(writer, file, document):
                _erase_now(writer, file_id)
            self._delete_member(writer, file, document.member)
            writer.add(file_id, state, place, document, recipe)
            file.reasons.update(gap.reason for gap in document.gaps)
        file.written += len(new)
        work.indexed = True
        self._count(work, file.before)
        return file_id

    def _hides_text(self, writer: Writer, file: _Open, new: Analysed) -> bool:
        """Whether a password or private rule now keeps out text that a document or its attachment had."""
        if not (_is_locked(new) or skips.PRIVATE.intersection(new.skipped)):
            return False
        if any(file.kept.get(old, set()).difference(new.pictures) for old in file.old.get(new.member, ())):
            return True
        parts = {chunk.attachment for chunk in new.chunks}
        old = file.with_text.intersection(file.old.get(new.member, ()))
        return any(writer.parts_with_text(document) - parts for document in old)

    def _keep_version(self, writer: Writer, file: _Open, state: FileState, new: Analysed) -> None:
        for old in file.with_text.intersection(file.old.get(None, ())):
            if versions.wants_versions(self._context.database.path, self._context.settings):
                text = "".join(chunk.text[: chunk.length] for chunk in new.chunks)
                versions.keep_version(writer.connection, old, state.content_hash, text)

    def _delete_member(self, writer: Writer, file: _Open, member: str | None) -> None:
        for document in file.old.pop(member, ()):
            writer.delete(document)
            file.with_text.discard(document)

    def _skip(self, writer: Writer, work: Work, before: StoredFile | None, *, private: bool) -> None:
        found = work.found
        self.delete(writer, [before] if before else [], private=private)
        skip = Skip(
            skips.CONTENT, found.size, found.modified_ns, self._context.recipe(found.name), found.signature
        )
        folders.set_skips(writer.connection, {found.path: skip})

    def _count(self, work: Work, before: StoredFile | None) -> None:
        if not work.counted:
            work.counted = True
            for report in self._context.reports(work.found.path):
                if before:
                    report.changed += 1
                else:
                    report.added += 1


def _unfinished(work: Work) -> FileState:
    """Without a recipe, a file that a kill leaves half written is taken up again."""
    return FileState(work.found.size, work.found.modified_ns)


def _keeps_text(work: Work, file: _Open, reading: Reading) -> bool:
    """Whether the old text of a file whose reading failed may still be true."""
    if not (reading.failure and file.before and file.with_text) or reading.failure.reason == Reason.PASSWORD:
        return False
    only_ocr_failed = work.ocr and file.before.signature == work.found.signature
    return reading.blocked or only_ocr_failed or (reading.lost and _has_members(file))


def _has_members(file: _Open) -> bool:
    return any(member is not None for member in file.old)


def _is_locked(document: Analysed) -> bool:
    return any(gap.reason == Reason.PASSWORD for gap in document.gaps)


def _tails(member: str) -> set[str]:
    """The names that it may have in the archives that hold it."""
    parts = member.split("/")
    return {"/".join(parts[start:]) for start in range(len(parts))}


def _erase_now(writer: Writer, file: int) -> None:
    versions.drop_versions(writer.connection, file)
    erasure.request(writer.connection, with_history=True)
