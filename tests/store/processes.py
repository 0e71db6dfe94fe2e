"""Other processes on the same index."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

_ROOT = Path(__file__).parents[2]
_PRELUDE = """
import sys
from pathlib import Path
from mcp_fts.store.database import Database
from tests.store.filling import found, put
path = Path(sys.argv[1])
"""


@contextmanager
def running(code, path):
    """A Python process, killed at the end, in which `path` is the index."""
    command = [sys.executable, "-u", "-c", _PRELUDE + dedent(code), str(path)]
    with subprocess.Popen(
        command, cwd=_ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def run(code, path):
    with running(code, path) as child:
        output, _ = child.communicate(timeout=120)
        assert child.returncode == 0
        return output.strip()


def bytes_of(path):
    """The index with its WAL, read by another process: closing the file here would drop our locks on it."""
    code = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
    files = [str(file) for file in (path, path.with_name(path.name + "-wal")) if file.exists()]
    return subprocess.run([sys.executable, "-S", "-c", code, *files], capture_output=True, check=True).stdout


def overwrite(path, offset, length):
    """Damage a file, as a failing disk would."""
    code = (
        f"import sys; f = open(sys.argv[1], 'r+b'); f.seek({offset}); f.write(b'\\xa5' * {length}); f.close()"
    )
    subprocess.run([sys.executable, "-S", "-c", code, str(path)], check=True)
