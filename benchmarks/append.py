"""What one more message costs a large mailbox, against indexing it first.

uv run benchmarks/append.py FOLDER    (the messages' text is taken from the text files in FOLDER)
"""

import os
import subprocess
import sys
import tempfile
import time
from email.utils import formatdate
from itertools import cycle, islice
from pathlib import Path

MESSAGES = 20_000
CHARACTERS = 2000


def message(number, body):
    date = formatdate(1_500_000_000 + 3600 * number)
    return (
        f"From - Mon Jan  1 00:00:00 2024\nX-Mozilla-Status: 0001\nFrom: office@example.org\nDate: {date}\n"
        f"Subject: Note {number}\nContent-Type: text/plain; charset=utf-8\n\n{body}\n\n"
    )


def bodies(folder):
    for file in sorted(folder.rglob("*.txt")):
        text = file.read_text("utf-8", "replace").replace("\nFrom ", "\n>From ")
        yield from (text[start : start + CHARACTERS] for start in range(0, len(text), CHARACTERS))


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        inbox, index = Path(scratch, "mail", "Inbox"), Path(scratch, "home", "index.db")
        inbox.parent.mkdir()

        def append_and_index(text):
            with inbox.open("a", encoding="utf-8") as file:
                file.write(text)
            began = time.perf_counter()
            command = [sys.executable, "-m", "mcp_fts", "index", inbox.parent]
            subprocess.run(
                command, env=os.environ | {"MCP_FTS_HOME": str(index.parent)}, check=True, capture_output=True
            )
            return time.perf_counter() - began, index.stat().st_size

        texts = enumerate(islice(cycle(bodies(folder)), MESSAGES))
        first, size = append_and_index("".join(message(*each) for each in texts))
        print(f"First indexing: {first:.1f} s, {size / 1e6:.1f} MB")
        for number, (name, body) in enumerate(
            {"known words": "the kernel", "new words": "Zaunpfähle"}.items()
        ):
            seconds, grown = append_and_index(message(MESSAGES + number, body))
            print(f"One more, {name}: {seconds:.2f} s ({seconds / first:.3f}), size {grown / size - 1:+.2%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
