"""Worker processes, started as needed and watched for hanging and swelling.

They are plain subprocesses: `multiprocessing` would import the parent's main script again in each.
"""

import heapq
import itertools
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from mcp_fts import cancel
from mcp_fts.config import Settings
from mcp_fts.crawl.workers import protocol
from mcp_fts.errors import FtsError
from mcp_fts.model.documents import Gap, Reason

_IDLE_SECONDS = 10  # then a worker ends, and gives its memory back
_WATCH_SECONDS = 0.1
_PATIENCE_SECONDS = 0.5  # tasks wait this long for a busy worker before another one is started
_BACKLOG = 50  # or, with this many tasks for each worker, not at all
_QUIET_SECONDS = 0.5  # without a sign of life for so long, a worker may be waiting for a program
_INBOX_BYTES = 16_000_000
_UNHEARD = object()  # the ticket of a reply that is dropped

Priority = tuple[int, int]  # the lowest goes first
Answer = Callable[[Any], object]  # to a worker's question; a thread of the pool calls it


class Inbox:
    """Replies on their way to the writer. When it is full, workers wait: that bounds memory."""

    def __init__(self) -> None:
        self._replies: list[tuple[Any, bool, bytes]] = []
        self._size = 0
        self._wanted = 1  # replies, by the last call of `wait`
        self._closed = False
        self._changed = threading.Condition()

    def put(self, ticket: Any, last: bool, reply: bytes) -> None:
        if ticket is _UNHEARD:
            return
        with self._changed:
            self._changed.wait_for(lambda: self._size < _INBOX_BYTES or self._closed)
            self._replies.append((ticket, last, reply))
            self._size += len(reply)
            if self._has_enough():  # waking the writer for each file costs as much as storing its chunks
                self._changed.notify_all()

    def wait(self, count: int, seconds: float) -> bool:
        """Until so many replies are there or the inbox is half full. False if the time ran out first."""
        with self._changed:
            self._wanted = count
            return self._changed.wait_for(self._has_enough, seconds)

    def _has_enough(self) -> bool:
        return len(self._replies) >= self._wanted or self._size > _INBOX_BYTES // 2

    def take(self) -> list[tuple[Any, bool, bytes]]:
        """Each reply's ticket, whether it is its task's last, and the reply, still pickled."""
        with self._changed:
            replies, self._replies, self._size = self._replies, [], 0
            self._changed.notify_all()
        return replies

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


class _Process:
    def __init__(self, settings: Settings) -> None:
        self.reading = False  # as against being idle, or waiting for room in the inbox
        self.quiet = 0.0  # seconds without a sign of life
        self.stopped: protocol.Lost | None = None
        theirs, self._lifeline = os.pipe()
        options: dict[str, Any] = {"process_group": 0, "pass_fds": [theirs]}
        program, variables = sys.executable, {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        if sys.platform == "win32":
            options = {"creationflags": subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW}
            # A venv's python.exe only launches the real one. `multiprocessing` passes it by in the same way.
            program, variables["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], sys.executable
        try:
            self._popen = subprocess.Popen(
                [
                    program,
                    "-P",
                    "-c",
                    "from mcp_fts.crawl.workers.process import main; main()",
                    str(theirs),
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | variables,
                **options,
            )
        except OSError:
            os.close(self._lifeline)
            raise
        finally:
            os.close(theirs)
        assert self._popen.stdin
        assert self._popen.stdout
        self.requests, self.replies = self._popen.stdin, self._popen.stdout
        with suppress(OSError):  # if it is dead already, its first task finds that out
            protocol.send(self.requests, protocol.TASK, settings)

    def family(self, *, children: bool = True) -> list[Any]:
        """The worker and what it started, such as an OCR program."""
        import psutil

        with suppress(psutil.Error):
            if self._popen.poll() is None:
                process = psutil.Process(self._popen.pid)
                return [process, *(process.children(recursive=True) if children else ())]
        return []

    def megabytes(self) -> float:
        import psutil

        # Finding children means looking at every process, and a worker that waits for one is quiet.
        family = self.family(children=self.quiet > _QUIET_SECONDS)
        with suppress(psutil.Error):
            return float(sum(process.memory_info().rss for process in family)) / 2**20
        return 0

    def kill(self) -> None:
        if sys.platform == "win32":
            import psutil

            for process in self.family():
                with suppress(psutil.Error):
                    process.kill()
        elif self._popen.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._popen.pid, 9)

    def close(self) -> int:
        self.kill()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()
        os.close(self._lifeline)
        return self._popen.wait()


class Pool:
    """Up to `size` workers, each served by a thread. Every task ends in one reply that is marked as last."""

    def __init__(self, size: int, settings: Settings, inbox: Inbox) -> None:
        self._size = size
        self._settings = settings
        self._inbox = inbox
        self._queue: list[tuple[Priority, int, Any, object, Answer]] = []
        self._order = itertools.count()
        self._changed = threading.Condition()
        self._threads: set[threading.Thread] = set()
        self._processes: set[_Process] = set()
        self._watchdog: threading.Thread | None = None
        self._idle = 0
        self._closed = False

    def submit(
        self, ticket: Any, task: object, priority: Priority = (0, 0), answer: Answer = lambda _: None
    ) -> None:
        with self._changed:
            heapq.heappush(self._queue, (priority, next(self._order), ticket, task, answer))
            self._changed.notify()
            if len(self._queue) > _BACKLOG * len(self._threads):
                self._grow()

    def prepare(self, task: object) -> None:
        """Unless a worker is running, start one with a task whose reply nobody needs."""
        if not self._threads:
            self.submit(_UNHEARD, task)

    def promote(self, ticket: Any, priority: Priority) -> None:
        """Give a task a new priority, if it still waits."""
        with self._changed:
            self._queue = [(priority, *it[1:]) if it[2] is ticket else it for it in self._queue]
            heapq.heapify(self._queue)

    def resize(self, size: int) -> None:
        """Surplus workers end as soon as they have no task."""
        with self._changed:
            self._size = size
            if len(self._threads) > size:
                self._changed.notify_all()

    def megabytes(self) -> float:
        with self._changed:
            processes = list(self._processes)
        return sum(process.megabytes() for process in processes)

    def is_full(self) -> bool:
        """Whether a new task would have to wait for others."""
        return len(self._threads) >= self._size and self._idle <= len(self._queue)

    def close(self) -> None:
        self._inbox.close()
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            threads = list(self._threads)
            for process in self._processes:
                process.kill()
        for thread in threads:
            thread.join(5)  # a process stuck in a dead share cannot even be killed

    def _grow(self) -> None:
        if len(self._threads) < self._size and not self._closed:
            thread = threading.Thread(target=self._serve, name="mcp-fts worker", daemon=True)
            self._threads.add(thread)
            thread.start()
            if not self._watchdog:
                self._watchdog = threading.Thread(target=self._watch, name="mcp-fts watchdog", daemon=True)
                self._watchdog.start()

    def _next(self) -> tuple[Any, object, Answer] | None:
        def must_end() -> bool:
            return self._closed or len(self._threads) > self._size

        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._queue or must_end(), _IDLE_SECONDS)
            self._idle -= 1
            if self._queue and not must_end():
                return heapq.heappop(self._queue)[2:]
            self._threads.remove(threading.current_thread())
            self._changed.notify()  # it may have been woken for a task
            return None

    def _serve(self) -> None:
        process = None
        while job := self._next():
            ticket, task, answer = job
            try:
                process = process or self._start()
            except OSError as error:
                self._inbox.put(ticket, True, pickle.dumps(error))
                continue
            try:
                self._converse(process, ticket, task, answer)
            except FtsError as error:  # the index could not answer its question
                self._end(process)
                self._inbox.put(ticket, True, pickle.dumps(error))
                process = None
            except (EOFError, OSError):
                detail = f"Its reader crashed (exit code {self._end(process)}). Saving it anew may help."
                lost = process.stopped or protocol.Lost(Gap(Reason.DAMAGED, detail), retry=True)
                self._inbox.put(ticket, True, pickle.dumps(lost))
                process = None
        if process:
            self._end(process)

    def _start(self) -> _Process:
        process = _Process(self._settings)
        with self._changed:
            self._processes.add(process)
            if self._closed:
                process.kill()
        return process

    def _end(self, process: _Process) -> int:
        with self._changed:
            self._processes.remove(process)
        return process.close()

    def _converse(self, process: _Process, ticket: Any, task: object, answer: Answer) -> None:
        protocol.send(process.requests, protocol.TASK, task)
        kind = None
        while kind != protocol.LAST:
            process.quiet, process.reading = (
                0,
                isinstance(task, protocol.Read | protocol.Draw),
            )  # the limits are for files
            kind, reply = protocol.receive(process.replies)
            if kind == protocol.QUESTION:
                protocol.send(process.requests, protocol.TASK, answer(pickle.loads(reply)))
            elif kind != protocol.HEARTBEAT:
                process.reading = False
                self._inbox.put(ticket, kind == protocol.LAST, reply)

    def _watch(self) -> None:
        """Time is counted in rounds, not read from a clock, so that a laptop's sleep is no hang."""
        waited = 0.0
        while True:
            time.sleep(_WATCH_SECONDS)
            with self._changed:
                if not self._threads:
                    self._watchdog = None
                    return
                waited = waited + _WATCH_SECONDS if self._queue else 0
                if waited > _PATIENCE_SECONDS:
                    self._grow()
                processes = list(self._processes)
            for process in processes:
                self._inspect(process)

    def _inspect(self, process: _Process) -> None:
        if not process.reading:
            return
        quiet = process.quiet
        process.quiet += _WATCH_SECONDS
        seconds, megabytes = self._settings.max_read_seconds, self._settings.max_memory_mb
        if quiet > seconds:
            detail = (
                f"Reading it made no progress for {seconds} seconds. Raise `max_read_seconds` to wait longer."
            )
            process.stopped = protocol.Lost(Gap(Reason.TOO_LARGE, detail), retry=False)
        elif quiet and process.megabytes() > megabytes:
            detail = f"Reading it took over {megabytes} MB of memory. Raise `max_memory_mb` to allow more."
            process.stopped = protocol.Lost(Gap(Reason.TOO_LARGE, detail), retry=True)
        if process.stopped:
            process.kill()


def run_once(settings: Settings, task: object) -> Any:
    """The reply to one task, from a worker of its own."""
    with closing(Pool(1, settings, inbox := Inbox())) as pool:
        pool.submit(None, task)
        while not inbox.wait(1, _WATCH_SECONDS):
            cancel.check()
        return pickle.loads(inbox.take()[0][2])
