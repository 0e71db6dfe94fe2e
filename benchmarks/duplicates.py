"""The CPU time of finding duplicates, beside that of indexing; and how many planted ones are found.

python benchmarks/duplicates.py FOLDER

The folder is only read. FOLDER may also be an index file, which leaves out the indexing.
"""

import argparse
import json
import os
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from driver import run

from mcp_fts.model.research_options import THRESHOLD
from mcp_fts.research import minhash
from mcp_fts.store import queries
from mcp_fts.store.database import Database

PLANTED = 1000


def cpu(work: Callable[[], str]) -> tuple[float, str]:
    """Of the processes that the work starts, and theirs in turn. Windows does not count them."""
    before = sum(os.times()[2:4])
    output = work()
    return sum(os.times()[2:4]) - before, output


def recall(index: Path) -> str:
    """Copies with up to 6% of their words changed go among the documents; those above the threshold count."""
    chance, text = random.Random(0), queries.load("research")["text"]
    with Database(index, read_only=True).read() as connection:
        ids = [id_ for (id_,) in connection.execute("SELECT id FROM documents WHERE word_count")]
        copies: dict[int, str] = {}

        def read(id_: int) -> list[str]:
            return [copies[id_] if id_ < 0 else "".join(part for (part,) in connection.execute(text, (id_,)))]

        for id_ in chance.sample(ids, min(PLANTED, len(ids))):
            share, [original] = chance.uniform(0, 0.06), read(id_)
            copy = " ".join(
                f"x{chance.getrandbits(30)}" if chance.random() < share else w for w in original.split()
            )
            if minhash.similarity(minhash.shingles([original]), minhash.shingles([copy])) >= THRESHOLD:
                copies[-id_] = copy
        followers = {follower for follower, _, _ in minhash.followers([*ids, *copies], read, THRESHOLD)}
    # An original that follows another text leads no group, and its copy may be too far from that one.
    due = [id_ for id_ in copies if -id_ not in followers]
    return f"{len(followers.intersection(due)):,} of {len(due):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| measure | value |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        home, indexing = Path(scratch), 0.0
        index = folder if folder.is_file() else home / "index.db"
        if index != folder:
            indexing, _ = cpu(lambda: run(home, "index", folder))
            print(f"| indexing | {indexing:.1f} s |", flush=True)
        for kind in ("near", "identical", "title"):
            seconds, output = cpu(
                lambda k=kind: run(home, "duplicates", "--db", index, "--kind", k, "--json")
            )
            found = json.loads(output)
            share = f", {seconds / indexing:.0%} of indexing" if indexing else ""
            groups = f"{found['total']:,} groups in {found['compared']:,} documents"
            print(f"| {kind}: {groups} | {seconds:.1f} s{share} |")
        print(f"| planted near-duplicates found | {recall(index)} |")


if __name__ == "__main__":
    main()
