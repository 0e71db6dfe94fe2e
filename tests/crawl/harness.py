"""A home folder, a folder of documents and a crawler, with short ways to look into the index."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from mcp_fts.config import CurrentSettings, load_settings
from mcp_fts.crawl.crawler import Crawler
from mcp_fts.crawl.explain import explain
from mcp_fts.index import Index
from mcp_fts.store import maintenance
from mcp_fts.store.backup import backups
from mcp_fts.store.database import Database
from tests.extract import samples
from tests.support import write

# Deliberately without a `__main__` guard.
_SCRIPT = """
import sys, time
from pathlib import Path
from mcp_fts.config import CurrentSettings, load_settings
from mcp_fts.crawl.crawler import Crawler
from mcp_fts.store.database import Database

home = Path(sys.argv[1])
crawler = Crawler(Database(home / "index.db"), CurrentSettings(home))
"""

_CONTENTS = """
SELECT files.path, member, title, collection, version, component, topic, file_size, modified_date,
       documents.content_hash, stale, file_name, metadata.path,
       (SELECT group_concat(text, '|') FROM chunks WHERE id >> 16 = documents.id),
       (SELECT group_concat(value) FROM custom_facets WHERE document_id = documents.id)
FROM files JOIN (SELECT * FROM documents) AS documents ON file_id = files.id
JOIN (SELECT rowid AS id, file_name, path FROM metadata) AS metadata ON metadata.id = documents.id
ORDER BY 1, 2
"""


class Site:
    def __init__(self, home, docs):
        self.home, self.docs = home, docs
        self.database = Database(home / "index.db")
        self.crawler = Crawler(self.database, CurrentSettings(home))
        self._processes = []

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()
        self.crawler.stop()
        self.database.close()

    def configure(self, text):
        (self.home / "config.toml").write_text(text, "utf-8")

    def index(self, files=None):
        write(self.docs, files or {})
        self.crawler.add(self.docs)
        return self.sync()

    def remove(self, name, requester="user"):
        paths = self.crawler.select(self.docs / name, None, requester)
        return self.finish(self.crawler.queue("remove", paths, requester))

    def explain(self, path):
        return " ".join(explain(self.database, load_settings(self.home), str(path)))

    def back_up(self, name="backup.db"):
        return Path(backups.create(self.database, self.home / "backups" / name).path)

    def restore(self, file, requester="user"):
        with Index(self.database.path, load_settings(self.home)) as index:
            return index.restore(file, requester)

    def sync(self, *paths, **options):
        return self.finish(self.crawler.sync(paths, **options))

    def finish(self, job):
        report = self.crawler.wait(job, timeout=120)
        assert report, "the job never ended"
        return report

    def spawn(self, code, **options):
        """Another process, which runs `code` with a `crawler` of its own."""
        script = self.home.parent / f"script{len(self._processes)}.py"
        script.write_text(_SCRIPT + code)
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        environment["__PYVENV_LAUNCHER__"] = sys.executable  # so that it is no launcher that gets killed
        command = [sys._base_executable if sys.platform == "win32" else sys.executable, script, self.home]
        self._processes.append(
            subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, **options)
        )
        return self._processes[-1]

    def rows(self, sql, *values):
        with self.database.read() as connection:
            return connection.execute(sql, values).fetchall()

    def column(self, sql, *values):
        return [row[0] for row in self.rows(sql, *values)]

    def name(self, path):
        return Path(os.path.relpath(path, self.docs)).as_posix()

    def by_name(self, sql, *values):
        """A query's second column by its first, which is a path."""
        return {self.name(path): value for path, value in self.rows(sql, *values)}

    def files(self):
        return sorted(map(self.name, self.column("SELECT path FROM files")))

    def field(self, column):
        return self.by_name(f"SELECT path, {column} FROM files JOIN documents ON file_id = files.id")

    def skipped(self):
        return self.by_name("SELECT path, rule FROM skipped")

    def gaps(self):
        return self.by_name(
            "SELECT path, reason || ': ' || detail FROM gaps "
            "JOIN documents ON documents.id = document_id JOIN files ON files.id = file_id"
        )

    def find(self, word):
        """The files that hold a word in their text or metadata; `column:word` is one of the metadata."""
        in_text = "" if ":" in word else "UNION SELECT rowid >> 16 FROM content(?1)"
        sql = f"""SELECT DISTINCT path FROM files JOIN documents ON file_id = files.id
                  WHERE documents.id IN (SELECT rowid FROM metadata(?1) {in_text})"""
        return sorted(map(self.name, self.column(sql, word)))

    def contents(self):
        """All that must not depend on how the index came about."""
        assert maintenance.check(self.database) == []
        words = self.rows("SELECT word, documents, keyed FROM words ORDER BY word")
        parts = self.rows("SELECT rule, sum(count) FROM skipped_parts GROUP BY rule")
        return self.rows(_CONTENTS), words, self.skipped() | dict(parts)

    def fresh_contents(self):
        """Those of a new index of the same folder, under the same settings."""
        other = self.home.parent / f"fresh{time.monotonic_ns()}"
        write(other, {path.name: path.read_bytes() for path in self.home.glob("config.toml")})
        fresh = Site(other, self.docs)
        try:
            fresh.index()
            return fresh.contents()
        finally:
            fresh.close()

    def holds_bytes(self, text):
        # Asked of another process: closing the file here would drop this one's SQLite locks.
        code = "import sys; sys.exit(any(sys.argv[1].encode() in open(f, 'rb').read() for f in sys.argv[2:]))"
        files = [path for path in self.home.glob("index.db*") if path.suffix != ".lock"]
        return subprocess.run([sys.executable, "-S", "-c", code, text, *files]).returncode == 1


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result


def drop_privileges():
    """For `preexec_fn`. Root may read and write anything, unless it gives that up for what it starts."""
    for capability in (1, 2):  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH
        ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def sheet(word, **options):
    return samples.printed(f"Invoice for the {word}", (640, 120), 40, **options)


def scanned(*words, **options):
    """Return a PDF with a scanned page for each word."""
    return samples.pdf(*(samples.scan(sheet(word)) for word in words), **options)


def mailbox(bodies, first=0):
    return "".join(
        f"From office@example.org Mon Jan  1 00:00:00 2024\n"
        f"From: office@example.org\nSubject: Note {number}\n"
        f"Date: Mon, 1 Jan 2024 10:00:00 +0000\n\n{body}\n\n"
        for number, body in enumerate(bodies, first)
    )
