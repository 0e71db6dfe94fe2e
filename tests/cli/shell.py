"""Run the real program, as a user would."""

import json
import os
import subprocess
import sys

PROGRAM = [sys.executable, "-m", "mcp_fts"]


def environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return inherited | {name: str(value) for name, value in variables.items()}


def attempt(*arguments, typed="", cwd=None, **variables):
    command = [*PROGRAM, *map(str, arguments)]
    return subprocess.run(
        command, input=typed, capture_output=True, encoding="utf-8", cwd=cwd, env=environment(**variables)
    )


def run(*arguments, **options):
    done = attempt(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(*arguments, **options):
    done = attempt(*arguments, **options)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


def found(*arguments, **options):
    """The names of the files that a search finds."""
    reply = json.loads(run("search", "--json", *arguments, **options))
    return [os.path.basename(document["path"]) for document in reply["documents"]]


def in_terminal(*arguments):
    """All that the program writes to a terminal."""
    import pty

    ours, theirs = pty.openpty()
    command = [*PROGRAM, *map(str, arguments)]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment(PYTHONUTF8=1)):
        os.close(theirs)
        written = b""
        try:
            while block := os.read(ours, 65536):
                written += block
        except OSError:  # how Linux says that the other side has closed
            pass
    os.close(ours)
    return written.decode()
