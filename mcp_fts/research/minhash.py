"""Groups near-identical texts, in time that grows with the texts and not with their pairs.

A text is the set of its runs of three words, so layout, case and punctuation do not count. Its sketch is the
smallest hashes of those (MinHash). Only texts whose sketches mostly agree are compared in full.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mcp_fts import cancel
from mcp_fts.search.match.postings import run_starts
from mcp_fts.text.tokens import pieces

Hashes = NDArray[np.uint64]

SKETCH = 64  # hashes
SLACK = (
    0.16  # below the overlap that the threshold needs: over 2.5 standard deviations of a sketch's estimate
)
_PER_HASH = 24  # leaders; more share only a letterhead, and near-duplicates meet under their rarer hashes
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads each bit upwards
_VERIFIED = 3  # leaders that one text is compared with

# Signs that are not ASCII, and that two formats of one text may differ in.
_SIGNS = "„“”‚‘’«»‹›–—‐‑−…•·▪◦\u200b"


def shingles(texts: Iterable[str]) -> Hashes:
    """Distinct and in order."""
    hashed = array("Q")
    for text in texts:
        if not text.isascii():
            for sign in _SIGNS:
                text = text.replace(sign, " ")
        hashed.extend(map(crc32, pieces(text.lower())))
    if 0 < len(hashed) < 3:
        hashed.extend([0] * (3 - len(hashed)))
    words = np.asarray(hashed)
    runs: Hashes = ((words[:-2] * _MIXER ^ words[1:-1]) * _MIXER ^ words[2:]) * _MIXER
    runs.sort()
    return runs[run_starts(runs.view(np.int64))]


def similarity(first: Hashes, second: Hashes) -> float:
    """Dice's coefficient: the share of the two that is common to both."""
    return 2 * len(np.intersect1d(first, second, assume_unique=True)) / (len(first) + len(second))


def followers(
    documents: Sequence[int], read: Callable[[int], Iterable[str]], threshold: float
) -> Iterator[tuple[int, int, float]]:
    """Each document that is near an earlier one that leads, with that leader and their similarity.

    So every member of a group is near its first, and no chain of small changes joins unlike texts.
    """
    whole = lru_cache(maxsize=2 * _VERIFIED)(lambda document: shingles(read(document)))
    sizes, sketches = {}, {}
    firsts: dict[int, int] = {}  # by the hash of a text's shingles
    twins: defaultdict[int, list[int]] = defaultdict(list)  # those that follow wherever the first goes
    for document in documents:
        cancel.check()
        if not len(found := shingles(read(document))):
            continue
        if (first := firsts.setdefault(hash(found.tobytes()), document)) != document:
            twins[first].append(document)
        else:
            sizes[document], sketches[document] = len(found), array("Q", found[:SKETCH].tobytes())
    least = threshold / (2 - threshold)  # of the larger set, the share that the smaller must cover
    is_repeated = _repeats(list(sketches.values()))
    leaders: defaultdict[int, list[int]] = defaultdict(list)
    for document, sketch in sketches.items():
        cancel.check()
        size, own = sizes[document], set(sketch)
        repeated = list(filter(is_repeated, sketch))
        smallest, largest = least * size - 1e-9, (size + 1e-9) / least
        estimates = [
            (len(own.intersection(sketches[leader])) / max(len(sketch), len(sketches[leader])), -leader)
            for leader in set().union(*(leaders[each] for each in repeated))
            if smallest <= sizes[leader] <= largest
        ]
        likeliest = [-leader for share, leader in sorted(estimates, reverse=True) if share >= least - SLACK]
        for leader in likeliest[:_VERIFIED]:
            if (found_similarity := similarity(whole(document), whole(leader))) >= threshold:
                yield from ((each, leader, found_similarity) for each in (document, *twins[document]))
                break
        else:
            yield from ((twin, document, 1.0) for twin in twins[document])
            for each in repeated:
                if len(leaders[each]) < _PER_HASH:
                    leaders[each].append(document)


def _repeats(sketches: Sequence[Sequence[int]]) -> Callable[[int], bool]:
    """Whether a hash may be in two sketches. Most are not, and listing them would take much memory."""
    seen = bytearray(size := 8 * SKETCH * len(sketches) + 1)
    for sketch in sketches:
        cancel.check()
        for each in sketch:
            seen[each % size] = 2 if seen[each % size] else 1
    return lambda each: seen[each % size] == 2
