"""What semantic search gains, and what it costs.

python benchmarks/semantic.py quality MODEL WORK SET...
python benchmarks/semantic.py cost MODEL INDEX QUERIES

Each SET is as for relevance.py. WORK keeps the embedded indexes, so a second run only searches.
INDEX is a large index that is not in use; it is copied. QUERIES is a text file with one query a line.
"""

import os
import random
import resource
import shutil
import string
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean, median

import numpy as np
from relevance import dcg, indexed, judged

from mcp_fts.config import change_settings, load_settings
from mcp_fts.index import Index
from mcp_fts.model.documents import CHUNK_BITS
from mcp_fts.model.search import SearchRequest
from mcp_fts.semantic import embedding, model
from mcp_fts.store.database import Database
from mcp_fts.store.tables import vectors

MODES = ("keyword", "semantic", "hybrid")
CHUNKS = 100_000
REAL_VECTORS = 200


def gibberish(count: int) -> list[str]:
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(5, 10)))

    return [" ".join(word() for _ in range(chance.randint(1, 4))) for _ in range(count)]


def quality(name: str, work: Path, folder: Path) -> None:
    change_settings(work / folder.name / "home", semantic=True, semantic_model=name)
    with indexed(folder, work) as index:
        assert not (error := index.progress().error), error
        scores = defaultdict(list)
        for query, gains in judged(folder):
            for mode in MODES:
                hits = index.search(SearchRequest(query, passages=0, facets=(), mode=mode)).hits
                found = [gains.get(Path(hit.document.path).name, 0) for hit in hits]
                scores[mode].append(dcg(found) / dcg(sorted(gains.values(), reverse=True)))
        fooled = sum(index.search(SearchRequest(query)).total > 0 for query in gibberish(100))
    figures = ", ".join(f"{mode} {mean(scores[mode]):.3f}" for mode in MODES)
    print(f"{folder.name}: nDCG@10 {figures}; {fooled} of 100 random strings find something")


def grow(index: Index, folder: Path) -> None:
    """Bring an index to `CHUNKS`, by adding some of its own text once more."""
    with closing(Database(index.path)) as database, database.read() as connection:
        lacking = max(0, CHUNKS - vectors.coverage(connection)[1])
        texts = [text for (text,) in connection.execute("SELECT text FROM chunks LIMIT ?", (lacking,))]
    folder.mkdir()
    for start in range(0, len(texts), 10):
        sections = (
            f"# Part {n}\n\n{text[:1900].replace('```', '')}\n\n"
            for n, text in enumerate(texts[start : start + 10])
        )
        (folder / f"{start}.md").write_text("".join(sections), "utf-8")
    index.add(folder)
    index.wait(index.sync([folder]))


def fill(home: Path) -> int:
    """Give each chunk the vector of one of a few real ones, with noise. Embedding all would take hours."""
    settings, chance = load_settings(home), np.random.default_rng(0)
    stored, _ = embedding.fetch_model(settings, None)
    with closing(Database(home / "index.db")) as database, database.write() as connection:
        vectors.set_model(connection, stored, same=False)
        chunks = [
            c for d in vectors.incomplete(connection) for c in vectors.missing(connection, d << CHUNK_BITS)
        ]
        sample = random.Random(0).sample(chunks, REAL_VECTORS)
        real = model.load(settings)[0].passages([text for _, text in sample])
        made = real[chance.integers(len(real), size=len(chunks))]
        made += chance.normal(scale=real.std(axis=0).mean() / 3, size=made.shape)
        vectors.add(connection, [(*c, v) for c, v in zip(chunks, embedding.quantised(made), strict=True)])
    return len(chunks)


def one_off(home: Path, query: str, mode: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "mcp_fts", "search", query, "--mode", mode]
    subprocess.run(command, env=os.environ | {"MCP_FTS_HOME": str(home)}, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(home: Path, queries: list[str]) -> None:
    """In CPU time. The modes take turns, so that a busy moment hits both alike."""
    times = defaultdict(list)
    with Index(settings=load_settings(home)) as index:
        for lap in range(3):
            for query in queries:
                for mode in ("keyword", "hybrid"):
                    began = time.process_time()
                    index.search(SearchRequest(query, mode=mode))
                    times[mode] += [1000 * (time.process_time() - began)] * (lap > 0)
    for name, summary in {"median": median, "mean": mean}.items():
        keyword, hybrid = summary(times["keyword"]), summary(times["hybrid"])
        print(f"{name}: keyword {keyword:.1f} ms, hybrid {hybrid:.1f} ms, ratio {hybrid / keyword:.1f}")
    keyword, hybrid = (one_off(home, queries[0], mode) for mode in ("keyword", "hybrid"))
    print(f"the search command: keyword {keyword:.1f} s, hybrid {hybrid:.1f} s")


def cost(name: str, source: Path, queries: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (home := Path(scratch, "home")).mkdir()
        shutil.copy(source, home / "index.db")
        with Index(settings=load_settings(home)) as index:
            grow(index, Path(scratch, "more"))
        change_settings(home, semantic=True, semantic_model=name)
        print(f"{fill(home):,} chunks")
        compare(home, queries.read_text("utf-8").splitlines())


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["quality", name, work, *sets] if sets:
            for each in sets:
                quality(name, Path(work), Path(each))
        case ["cost", name, source, queries]:
            cost(name, Path(source), Path(queries))
        case _:
            sys.exit(__doc__)
