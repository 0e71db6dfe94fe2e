"""A worker process: it takes tasks from its standard input and answers on what was its standard output."""

import faulthandler
import gc
import hashlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

from mcp_fts import extract
from mcp_fts.config import Settings
from mcp_fts.crawl.disk import access, companions
from mcp_fts.crawl.workers import protocol
from mcp_fts.crawl.workers.pictures import IndexedPictures, Recalled
from mcp_fts.errors import FtsError, Unreadable
from mcp_fts.extract.source import MB
from mcp_fts.model.documents import Gap, Reason

_PIECE_CHARACTERS = 1_000_000
_PIECE_SECONDS = 1
_HEARTBEAT_SECONDS = 0.2
_HASH_BLOCK = 1 << 20
_OBJECTS_PER_COLLECTION = 50_000  # readers make many objects and few cycles


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):  # whatever a library prints or reads must stay out of the pipes
        os.dup2(nowhere, stream)
    if sys.platform != "win32":  # there, the parent sets the priority
        os.nice(10)
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    messages = _messages(requests)
    if sys.platform == "linux":
        _die_with(lifeline=int(sys.argv[1]))
    else:
        messages = _read_ahead(messages)
    worker = _Worker(messages, replies, nowhere)
    with suppress(BrokenPipeError):
        for task in messages:
            worker.do(task)
    _exit()


def _messages(requests: IO[bytes]) -> Iterator[Any]:
    """The pipe closes when the parent ends, however it ends."""
    with suppress(EOFError, OSError):
        while True:
            yield pickle.loads(protocol.receive(requests)[1])
    _exit()


def _read_ahead(messages: Iterator[Any]) -> Iterator[Any]:
    """A thread waits at the pipe, and so sees it close in the middle of a task."""
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        for message in messages:
            inbox.put(message)

    threading.Thread(target=listen, daemon=True).start()
    return iter(inbox.get, None)


def _die_with(lifeline: int) -> None:
    """Have the kernel end this process group when the pipe closes, even if a reader never frees the GIL."""
    if sys.platform == "linux":
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _exit() -> NoReturn:
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # takes a running OCR program along
    os._exit(0)


class _Worker:
    def __init__(self, messages: Iterator[Any], replies: IO[bytes], nowhere: int) -> None:
        self._settings: Settings = next(messages)
        self._messages = messages
        self._replies = replies
        self._nowhere = nowhere
        self._last_sent = 0.0

    def do(self, task: object) -> None:
        try:
            reply = self._reply(task)
        except FtsError as error:
            reply = error
        self._send(protocol.LAST, reply)

    def _reply(self, task: object) -> object:
        """Each kind of task imports its own libraries: a worker gets tasks of one kind."""
        match task:
            case protocol.Read():
                return self._reading(task)
            case protocol.MakeKeys():
                from mcp_fts.text.morphology.keys import key_rows, warm_up

                if not task.words:
                    warm_up()
                return key_rows(task.words)
            case protocol.Draw():
                from mcp_fts.extract.page_image import boxed, render

                if self._hash(task.path) != task.content_hash:
                    return None
                if isinstance(task, protocol.DrawBoxed):
                    return boxed(Path(task.path), task.page, task.text, task.parts)
                return render(Path(task.path), task.page)
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
        from mcp_fts.semantic import embedding

        if isinstance(task, protocol.FetchModel):
            return embedding.fetch_model(self._settings, task.stored)
        assert isinstance(task, protocol.Embed)
        return embedding.embed(self._settings, task.texts, task.source)

    def _reading(self, task: protocol.Read) -> protocol.Reading:
        self._carry_on()
        reading, members = protocol.Reading(), extract.Members(task.members)
        pictures, began = IndexedPictures(task, self._ask, self._tell), time.monotonic()
        try:
            if isinstance(task, protocol.Recognise):
                self._recognise(task, members, pictures)
            else:
                self._read(task, reading, members, pictures)
        except Recalled:
            reading.recalled = True
        except Unreadable as error:
            reading.failure = error.gap
        except BrokenPipeError:
            raise
        except MemoryError:
            reading.failure = Gap(Reason.TOO_LARGE, "There was not enough memory to read it.")
        except Exception as error:  # a reader's fault costs this one file
            if isinstance(error, OSError) and error.errno:
                reading.vanished = not os.path.lexists(task.path)
                reading.failure, reading.blocked = access.explain(error), True
            else:
                detail = f"Its reader failed ({type(error).__name__}). Saving it anew may help."
                reading.failure = Gap(Reason.DAMAGED, detail)
        seems_damaged = reading.failure and reading.failure.reason == Reason.DAMAGED and not reading.blocked
        if seems_damaged and task.indexed and access.is_being_written(task.path):
            reading.failure, reading.blocked = access.BEING_WRITTEN, True
        reading.unchanged, reading.skipped, reading.private = (
            members.unchanged,
            members.skipped,
            members.private,
        )
        reading.engines, reading.seconds = pictures.engines, time.monotonic() - began
        return reading

    def _recognise(self, task: protocol.Read, members: extract.Members, pictures: IndexedPictures) -> None:
        for _ in extract.read(
            Path(task.path),
            self._settings,
            ocr=True,
            heartbeat=self._heartbeat,
            members=members,
            pictures=pictures,
        ):
            self._heartbeat()

    def _read(
        self,
        task: protocol.Read,
        reading: protocol.Reading,
        members: extract.Members,
        pictures: IndexedPictures,
    ) -> None:
        reading.content_hash = self._hash(task.path)  # first, so that it never vouches for newer content
        if reading.content_hash in task.known:
            reading.known = True
            return
        from mcp_fts.crawl.workers.analyse import analyse
        from mcp_fts.crawl.workers.recognised import carry_over

        recognised = task.recognised if reading.content_hash == task.recognised_hash else {}
        characters, since = 0, time.monotonic()
        companion = partial(companions.content, task.companion, self._settings)
        for document in extract.read(
            Path(task.path),
            self._settings,
            ocr=False,
            heartbeat=self._heartbeat,
            members=members,
            companion=companion,
            pictures=pictures,
        ):
            # Sent only when another follows, so that a file of one document is replaced in one step.
            if reading.documents and (
                characters > _PIECE_CHARACTERS or time.monotonic() - since > _PIECE_SECONDS
            ):
                self._tell(reading)
                reading.documents, characters, since = [], 0, time.monotonic()
            self._heartbeat()
            if document.member in recognised:
                carry_over(document, recognised[document.member])
            digests = pictures.settle(document)
            reading.documents.append(analyse(document, self._settings.chunk_size))
            reading.documents[-1].pictures = digests
            characters += sum(chunk.length for chunk in reading.documents[-1].chunks)

    def _hash(self, path: str) -> str | None:
        with extract.open_file(path, self._settings) as file:
            if file.seek(0, os.SEEK_END) > self._settings.max_file_mb * MB:
                return None
            file.seek(0)
            digest = hashlib.sha256()
            while block := file.read(_HASH_BLOCK):
                digest.update(block)
                self._heartbeat()
        return digest.hexdigest()

    def _heartbeat(self) -> None:
        if time.monotonic() - self._last_sent > _HEARTBEAT_SECONDS:
            self._send(protocol.HEARTBEAT, None)
            self._carry_on()

    def _ask(self, question: object) -> Any:
        self._send(protocol.QUESTION, question)
        answer = next(self._messages)
        self._carry_on()
        return answer

    def _tell(self, part: object) -> None:
        self._send(protocol.PART, part)
        self._carry_on()

    def _send(self, kind: bytes, message: object) -> None:
        if sys.platform != "linux":
            faulthandler.cancel_dump_traceback_later()  # waiting for the parent is no hang
        protocol.send(self._replies, kind, message)

    def _carry_on(self) -> None:
        self._last_sent = time.monotonic()
        if sys.platform != "linux":
            # The parent ends a hung worker. If it has died meanwhile, this timer does, without the GIL.
            seconds = self._settings.max_read_seconds + 10
            faulthandler.dump_traceback_later(seconds, exit=True, file=self._nowhere)
