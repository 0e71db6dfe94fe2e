"""Ranking quality: nDCG@10 on judged collections, and what each part of the ranking adds.

Each SET is a folder in the BEIR layout, gzipped: corpus.jsonl.gz, queries.jsonl.gz and qrels.tsv.gz.
"""

import gzip
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

from mcp_fts.config import load_settings
from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest


def rows(path: Path) -> list[str]:
    with gzip.open(f"{path}.gz", "rt", encoding="utf-8") as file:
        return list(file)


@contextmanager
def indexed(folder: Path, work: Path) -> Iterator[Index]:
    """An index of the set, with a Markdown file for each document, named by its place in the corpus."""
    documents = work / folder.name / "documents"
    if not documents.exists():
        documents.mkdir(parents=True)
        for number, row in enumerate(map(json.loads, rows(folder / "corpus.jsonl"))):
            heading = f"# {row['title']}\n\n" if row["title"] else ""
            (documents / f"d{number}.md").write_text(heading + row["text"], "utf-8")
    with Index(settings=load_settings(work / folder.name / "home")) as index:
        index.add(documents)
        index.wait(index.sync())
        yield index


def judged(folder: Path) -> Iterator[tuple[str, dict[str, int]]]:
    """Each query, with the gains of its relevant files."""
    names = {json.loads(row)["_id"]: f"d{n}.md" for n, row in enumerate(rows(folder / "corpus.jsonl"))}
    gains: dict[str, dict[str, int]] = defaultdict(dict)
    for query, document, gain in map(str.split, rows(folder / "qrels.tsv")[1:]):
        gains[query][names.get(document, document)] = int(gain)
    for row in map(json.loads, rows(folder / "queries.jsonl")):
        yield row["text"], gains[row["_id"]]


def dcg(gains: list[int]) -> float:
    return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:10]))


def ndcg(index: Index, folder: Path) -> float:
    scores = []
    for query, gains in judged(folder):
        hits = index.search(SearchRequest(query, passages=0, facets=())).hits
        found = [gains.get(Path(hit.document.path).name, 0) for hit in hits]
        scores.append(dcg(found) / dcg(sorted(gains.values(), reverse=True)))
    return mean(scores)
