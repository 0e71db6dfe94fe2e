"""Tells whether a file is what its name says, and is inert: its program will run nothing and fetch nothing.

A name picks the program, and the content then picks what that program does. So each extension has one check,
which accepts only its own format. Where a format's features can be listed, the check lists those that are
allowed. A link or an attachment that waits for a click does not count against a file, unless the link leads
to a program.
"""

import os
import subprocess
import sys

_SECONDS = 30  # clients give up after a minute
_START = "from mcp_fts.research.inert.checks import main; main()"
VERDICT = b"inert"


def is_inert(path: str) -> bool:
    """Whether this file, or iWork package, is shown to be inert. What cannot be looked into is not.

    A process of its own looks, so that a file which hangs or crashes a parser costs only this answer.
    """
    program, variables = sys.executable, {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
        # A venv's python.exe only launches the real one, which a timeout would leave running.
        program, variables["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], sys.executable
    try:
        done = subprocess.run(
            [program, "-P", "-c", _START],
            input=os.fsencode(path),
            capture_output=True,
            env=os.environ | variables,
            timeout=_SECONDS,
            creationflags=flags,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.stdout == VERDICT
