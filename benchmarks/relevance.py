"""Ranking quality: nDCG@10 on judged collections, and what each part of the ranking adds.

python benchmarks/relevance.py [--parts] SET...

Each SET is a folder in the BEIR layout, gzipped: corpus.jsonl.gz, queries.jsonl.gz and qrels.tsv.gz.
"""

import argparse
import gzip
import json
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from mcp_fts.config import load_settings
from mcp_fts.index import Index
from mcp_fts.model.search import SearchRequest
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.terms import Tier


def forms_down_to(loosest: Tier) -> dict[str, object]:
    forms = Lexicon.forms
    return {
        "expand.lexicon.Lexicon.forms": lambda lexicon, word, tier: forms(lexicon, word, min(tier, loosest))
    }


# How to take each part out of `mcp_fts.search`.
WITHOUT: dict[str, dict[str, object]] = {
    "all word forms": forms_down_to(Tier.EXACT),
    "stems and compounds": forms_down_to(Tier.LEMMA),
    "compounds that hold a word": forms_down_to(Tier.STEM),
    "the halves of a query's compounds": {"expand.lexicon.Lexicon.halves": lambda *_: ()},
    "stop words": {"expand.plan.stop_words_of": lambda _: frozenset()},
    "feedback": {"rank.feedback.FEEDBACK": 0},
    "proximity": {"rank.score.PROXIMITY": 0},
    "whole document": {"rank.score.DOCUMENT": 0},
    "heading and title": {
        "rank.score.HEADING": 0,
        "rank.score.DEFINITION": 0,
        "rank.score.Scorer.metadata": lambda *_: {},
    },
    "all but the first pass": {"rank.rescore.KEYWORD_WINDOW": 1, "rank.rescore.PROSE_WINDOW": 1},
}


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--parts", action="store_true", help="also measure without each part in turn")
    options = parser.parse_args()
    print("| |", " | ".join(folder.name for folder in options.sets), "|")
    print("|---" * (len(options.sets) + 1) + "|")
    with tempfile.TemporaryDirectory() as work, ExitStack() as opened:
        indexes = {folder: opened.enter_context(indexed(folder, Path(work))) for folder in options.sets}
        whole = {folder: ndcg(index, folder) for folder, index in indexes.items()}
        print("| mcp-fts |", " | ".join(f"{score:.3f}" for score in whole.values()), "|", flush=True)
        for part, changes in WITHOUT.items() if options.parts else ():
            with ExitStack() as changed:
                for name, value in changes.items():
                    changed.enter_context(patch(f"mcp_fts.search.{name}", value))
                losses = [ndcg(index, folder) - whole[folder] for folder, index in indexes.items()]
            print(f"| without {part} |", " | ".join(f"{loss:+.3f}" for loss in losses), "|", flush=True)


if __name__ == "__main__":
    main()
