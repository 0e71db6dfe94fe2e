"""Which long document a query means: the one that has its rare words in its name, title or folder.

Among the thousands of chunks of some long documents, one always matches a question well by chance. So the
best chunk says little about which document is meant, and the name says much.
"""

import math
from collections import defaultdict

import apsw
from pyroaring import BitMap

from mcp_fts.search.expand.lexicon import NAME_COLUMNS
from mcp_fts.search.match.postings import in_metadata
from mcp_fts.search.rank.score import Scorer, idf
from mcp_fts.store import doc_values
from mcp_fts.store.bitmaps import to_ids

IDENTITY = 0.7  # of the best score, for a word that names one long document alone
SHORT, LONG = 20, 200  # chunks. From one to the other, a document's name comes to count in full
_GIVEN_COLUMNS = "{file_name path}"


def identities(connection: apsw.Connection, scorer: Scorer, documents: BitMap) -> dict[int, float]:
    """Return what each long document earns by its name, as a share of the best score that any text earns."""
    terms = [
        term for term, it in scorer.terms.items() if not (term.implied or term.field) and it.postings.named
    ]
    named = BitMap().union(*(scorer.terms[term].postings.named for term in terms)) & documents
    if not named:
        return {}
    sizes = long_documents(connection, named)
    long = BitMap(sizes)
    total = scorer.index_size.documents
    weights: dict[int, float] = defaultdict(float)
    for term in terms:
        postings = scorer.terms[term].postings
        if not postings.named.intersect(long):
            continue
        in_names = in_metadata(connection, term, NAME_COLUMNS)
        if not in_names.intersect(long):
            continue
        by_owner = in_metadata(connection, term, _GIVEN_COLUMNS)
        for document in in_names & long:
            # A title may be a cover's line such as "Annual report", so its words must be rare in text too.
            holders = in_names if document in by_owner else postings.written
            weights[document] += idf(len(holders), total) / idf(1, total)
    return {document: IDENTITY * _longness(sizes[document]) * it for document, it in weights.items()}


def long_documents(connection: apsw.Connection, documents: BitMap) -> dict[int, int]:
    """Return those of the documents that are not short, each with its number of chunks."""
    [counts] = doc_values.numbers(connection, ["chunk_count"], documents)
    is_long = counts > SHORT
    return dict(zip(to_ids(documents)[is_long].tolist(), counts[is_long].tolist(), strict=True))


def _longness(chunks: int) -> float:
    return min(math.log(chunks / SHORT) / math.log(LONG / SHORT), 1)
