"""The queue of jobs and the state of indexing, which all processes share through the file."""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import apsw

from mcp_fts.errors import NotFound
from mcp_fts.model.crawl import Job, JobKind, Progress, Report, Requester
from mcp_fts.store import erasure, queries
from mcp_fts.store.file import locks

_SQL = queries.load("jobs")
_PICKUP_SECONDS = 2  # a new job counts as running for this long, while a process takes the lock for it


def get(connection: apsw.Connection, name: str) -> Any:
    return connection.execute(_SQL["get"], (name,)).get


def put(connection: apsw.Connection, name: str, value: str | int | None) -> None:
    if value is None:
        connection.execute(_SQL["unset"], (name,))
    else:
        connection.execute(_SQL["set"], (name, value))


def count_change(connection: apsw.Connection) -> None:
    connection.execute(_SQL["count_change"], (time.time_ns() // 1_000_000,))


def queue(
    connection: apsw.Connection,
    kind: JobKind,
    paths: Sequence[str] = (),
    collection: str | None = None,
    requester: Requester = "user",
) -> int:
    job = kind, json.dumps([paths, collection]), requester
    twin = connection.execute(_SQL["twin"], job).get
    return int(twin or connection.execute(_SQL["queue"], (*job, time.time())).get)


def to_do(connection: apsw.Connection) -> list[Job]:
    jobs = []
    for job_id, kind, arguments, started, requester in connection.execute(_SQL["to_do"]):
        paths, collection = json.loads(arguments)
        jobs.append(Job(job_id, kind, paths, collection, bool(started), requester))
    return jobs


def start(connection: apsw.Connection, job: int) -> None:
    connection.execute(_SQL["start"], (job,))


def finish(connection: apsw.Connection, job: int, report: Report) -> None:
    connection.execute(_SQL["finish"], {"id": job, "report": json.dumps(asdict(report))})


def report(connection: apsw.Connection, job: int) -> Report | None:
    """None until the job is done."""
    rows = connection.execute(_SQL["report"], (job,)).fetchall()
    if not rows:
        raise NotFound(f"Job {job} is no longer known, as happens when a backup is restored. Ask again.")
    return None if rows[0][0] is None else Report(**json.loads(str(rows[0][0])))


def set_progress(
    connection: apsw.Connection,
    phase: str | None,
    done: int = 0,
    total: int = 0,
    *,
    pages_left: int = 0,
    seconds_left: int | None = None,
) -> None:
    put(connection, "progress", phase and json.dumps([phase, done, total, pages_left, seconds_left]))


def progress(connection: apsw.Connection) -> Progress:
    paused, running, error, watch, changes, waiting, queued = connection.execute(_SQL["progress"]).get

    def has_writer() -> bool:
        """The system frees a dead process's lock, so the lock cannot lie as a stored flag could."""
        return locks.is_held(os.fspath(connection.filename) + locks.WRITER)

    phase, done, total, *left = json.loads(running) if running else ("scanning" if waiting else "", 0, 0)
    pages, seconds = left or (0, None)  # an earlier release stored neither
    watch = watch if watch and has_writer() else None
    now = Progress(
        "idle",
        phase,
        done,
        total,
        error,
        erasure.pending(connection),
        watch,
        pages_left=pages,
        changes=changes,
    )
    if paused:
        return replace(now, state="paused")
    if not (running or waiting):
        return now
    fresh = queued is not None and 0 <= time.time() - queued < _PICKUP_SECONDS
    if fresh or has_writer():
        return replace(now, state="indexing", seconds_left=seconds)
    return replace(now, state="interrupted")
